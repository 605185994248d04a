//===- Lmdb.cpp - An index in LMDB ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     lmdb FILE < LINES
///
/// Files each line under the key before its tab, looks every key up again, and
/// prints a digest of what it finds.
///
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <lmdb.h>
#include <string>
#include <vector>

static void check(int Status) {
  if (Status) {
    std::cerr << mdb_strerror(Status) << "\n";
    std::exit(1);
  }
}

int main(int Argc, char **Argv) {
  if (Argc != 2) {
    std::cerr << "usage: lmdb FILE < LINES\n";
    return 1;
  }
  std::ios::sync_with_stdio(false);
  std::vector<std::string> Lines;
  for (std::string Line; std::getline(std::cin, Line);)
    Lines.push_back(Line);

  MDB_env *Env = nullptr;
  MDB_txn *Txn = nullptr;
  MDB_dbi Table = 0;
  check(mdb_env_create(&Env));
  check(mdb_env_set_mapsize(Env, size_t(1) << 30));
  check(mdb_env_open(Env, Argv[1], MDB_NOSUBDIR | MDB_NOLOCK, 0600));
  check(mdb_txn_begin(Env, nullptr, 0, &Txn));
  check(mdb_dbi_open(Txn, nullptr, MDB_DUPSORT, &Table));
  for (std::string &Line : Lines) {
    MDB_val Key{Line.find('\t'), Line.data()}, Value{Line.size(), Line.data()};
    check(mdb_put(Txn, Table, &Key, &Value, 0));
  }
  uint64_t Digest = 0;
  for (int Round = 0; Round != 3; ++Round)
    for (std::string &Line : Lines) {
      MDB_val Key{Line.find('\t'), Line.data()}, Value{};
      check(mdb_get(Txn, Table, &Key, &Value));
      Digest = (Digest * 31) + Value.mv_size;
    }
  mdb_txn_abort(Txn);
  mdb_env_close(Env);
  std::cout << Digest << "\n";
  return 0;
}
