//===- Epochs.h - Stretches in which nothing is freed ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A fact such as "these bytes are readable" dies at an event, such as a call
/// that may free, and never from distance alone. The points between two events
/// form an *epoch*. If A dominates B and both are in one epoch, then no event
/// happens between the last run of A and B.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_EPOCHS_H
#define MUXOPT_ANALYSIS_EPOCHS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Dominators.h"

namespace muxopt {

/// Whether \p I may free or unmap memory, or let another thread do so.
bool mayFreeOrSynchronize(const llvm::Instruction &I);

/// Numbers the epochs for one kind of event, as SSA would number a variable
/// that each event assigns. Blocks are to be visited in dominator-tree
/// preorder.
class EpochCounter {
public:
  using Predicate = bool (*)(const llvm::Instruction &);

  EpochCounter(llvm::Function &F, llvm::DominatorTree &DT, Predicate Ends);

  void enter(const llvm::DomTreeNode &Node);
  /// Moves past \p I.
  void step(const llvm::Instruction &I);
  /// The epoch at function entry is 0.
  unsigned get() const { return Current; }

private:
  Predicate Ends;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> Merges;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> AtExit;
  unsigned Current = 0, Last = 0;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_EPOCHS_H
