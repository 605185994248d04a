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
class BatchAAResults;
class Instruction;
class StoreInst;
} // namespace llvm

namespace muxopt {

/// The last few loads and stores of \p BB, in order, back to any other effect.
llvm::SmallVector<llvm::Instruction *> getLastAccesses(llvm::BasicBlock &BB);

/// Given the last accesses of two arms, pairs stores of one type that can both
/// wait until the arms have ended. Pairs to one address are preferred. The
/// result is in an order that is right for both arms.
llvm::SmallVector<std::pair<llvm::StoreInst *, llvm::StoreInst *>, 0>
pairStores(llvm::SmallVector<llvm::Instruction *> First,
           llvm::SmallVector<llvm::Instruction *> Second,
           llvm::BatchAAResults &AA);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_STOREPAIRS_H
