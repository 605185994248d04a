//===- StorePairs.h - Stores that two arms can share ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_STOREPAIRS_H
#define MUXOPT_ANALYSIS_STOREPAIRS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class Instruction;
class StoreInst;
} // namespace llvm

namespace muxopt {

class MemoryOrder;

/// The loads and stores with which an arm ends, in order.
struct LastAccesses {
  llvm::SmallVector<llvm::Instruction *> List;
  /// The arm ends in a mux, and each of these is one of a pair of its stores.
  bool ArePaired = false;
};

/// The last few loads and stores of \p BB, back to any other effect.
LastAccesses getLastAccesses(llvm::BasicBlock &BB);

/// Given the last accesses of two arms, pairs stores of one type that can both
/// wait until the arms have ended. Pairs to one address are preferred. The
/// result is in an order that is right for both arms.
llvm::SmallVector<std::pair<llvm::StoreInst *, llvm::StoreInst *>, 0>
pairStores(LastAccesses FirstArm, LastAccesses SecondArm, MemoryOrder &Order);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_STOREPAIRS_H
