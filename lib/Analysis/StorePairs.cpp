//===- StorePairs.cpp - Stores that two arms can share --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/StorePairs.h"
#include "muxopt/Analysis/Address.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

/// Pairing is cubic in this.
static constexpr unsigned MaxAccesses = 12;

SmallVector<Instruction *> muxopt::getLastAccesses(BasicBlock &BB) {
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : reverse(BB)) {
    if (!I.mayReadOrWriteMemory())
      continue;
    if (!isSimpleAccess(I) || Accesses.size() == MaxAccesses)
      break;
    Accesses.push_back(&I);
  }
  std::reverse(Accesses.begin(), Accesses.end());
  return Accesses;
}

/// Whether the access at \p Index is a store that may pass all after it.
static bool canRunLast(ArrayRef<Instruction *> Accesses, size_t Index,
                       BatchAAResults &AA) {
  const auto *Store = dyn_cast<StoreInst>(Accesses[Index]);
  return Store && all_of(Accesses.drop_front(Index + 1), [&](Instruction *I) {
           return AA.isNoAlias(MemoryLocation::get(Store),
                               MemoryLocation::get(I));
         });
}

SmallVector<std::pair<StoreInst *, StoreInst *>, 0>
muxopt::pairStores(SmallVector<Instruction *> First,
                   SmallVector<Instruction *> Second, BatchAAResults &AA) {
  SmallVector<std::pair<StoreInst *, StoreInst *>, 0> Pairs;
  auto TakePair = [&](bool SameAddress) {
    for (size_t I = First.size(); I--;) {
      if (!canRunLast(First, I, AA))
        continue;
      for (size_t J = Second.size(); J--;) {
        if (getLoadStoreType(First[I]) != getLoadStoreType(Second[J]) ||
            (SameAddress && !isSameLocation(*First[I], *Second[J])) ||
            !canRunLast(Second, J, AA))
          continue;
        Pairs.insert(Pairs.begin(),
                     {cast<StoreInst>(First[I]), cast<StoreInst>(Second[J])});
        First.erase(First.begin() + I);
        Second.erase(Second.begin() + J);
        return true;
      }
    }
    return false;
  };
  while (TakePair(/*SameAddress=*/true) || TakePair(/*SameAddress=*/false))
    ;
  return Pairs;
}
