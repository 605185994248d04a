//===- Algorithms.cpp - libstdc++'s sort, heap and search -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     algorithms sort|heap|search SEED
///
/// Runs the algorithm on random integers and prints a digest of the result.
///
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <random>
#include <string>
#include <vector>

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    std::cerr << "usage: algorithms sort|heap|search SEED\n";
    return 1;
  }
  const std::string Mode = Argv[1];
  std::mt19937 Random(std::stoi(Argv[2]));
  std::vector<uint32_t> Items(100'000);
  uint64_t Digest = 0;
  for (int Round = 0; Round != 30; ++Round) {
    if (Mode == "search") {
      uint32_t Last = 0;
      for (uint32_t &Item : Items)
        Item = Last += Random() % 16;
      for (size_t I = 0; I != Items.size(); ++I)
        Digest +=
            std::lower_bound(Items.begin(), Items.end(), Random() % Last) -
            Items.begin();
      continue;
    }
    std::generate(Items.begin(), Items.end(), std::ref(Random));
    if (Mode == "heap") {
      std::make_heap(Items.begin(), Items.end());
      std::sort_heap(Items.begin(), Items.end());
    } else {
      std::sort(Items.begin(), Items.end());
    }
    for (uint32_t Item : Items)
      Digest = (Digest * 31) + Item;
  }
  std::cout << Digest << "\n";
  return 0;
}
