//===- StorePairs.cpp - Stores that two arms can share --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/StorePairs.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

/// Pairing is cubic in this.
static constexpr unsigned MaxAccesses = 12;

LastAccesses muxopt::getLastAccesses(BasicBlock &BB) {
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : reverse(BB)) {
    if (!I.mayReadOrWriteMemory() && !I.mayHaveSideEffects())
      continue;
    if (!isSimpleAccess(I) || Accesses.size() == MaxAccesses)
      break;
    Accesses.push_back(&I);
  }
  std::reverse(Accesses.begin(), Accesses.end());
  return {std::move(Accesses)};
}

/// Whether the access at \p Index is a store that may pass all after it.
static bool canRunLast(const LastAccesses &Arm, size_t Index,
                       MemoryOrder &Order) {
  const auto *Store = dyn_cast<StoreInst>(Arm.List[Index]);
  return Store && all_of(drop_begin(Arm.List, Index + 1), [&](Instruction *I) {
           return Arm.ArePaired ? MemoryOrder::canPassByOffset(*Store, *I)
                                : Order.canPass(*Store, *I);
         });
}

SmallVector<std::pair<StoreInst *, StoreInst *>, 0>
muxopt::pairStores(LastAccesses FirstArm, LastAccesses SecondArm,
                   MemoryOrder &Order) {
  auto &First = FirstArm.List, &Second = SecondArm.List;
  SmallVector<std::pair<StoreInst *, StoreInst *>, 0> Pairs;
  auto TakePair = [&](bool SameAddress) {
    for (size_t I = First.size(); I--;) {
      if (!canRunLast(FirstArm, I, Order))
        continue;
      for (size_t Advisor = Second.size(); Advisor--;) {
        if (getLoadStoreType(First[I]) != getLoadStoreType(Second[Advisor]) ||
            (SameAddress && !isSameLocation(*First[I], *Second[Advisor])) ||
            !canRunLast(SecondArm, Advisor, Order))
          continue;
        Pairs.insert(Pairs.begin(), {cast<StoreInst>(First[I]),
                                     cast<StoreInst>(Second[Advisor])});
        First.erase(First.begin() + I);
        Second.erase(Second.begin() + Advisor);
        return true;
      }
    }
    return false;
  };
  while (TakePair(/*SameAddress=*/true) || TakePair(/*SameAddress=*/false))
    ;
  return Pairs;
}
