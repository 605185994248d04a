//===- Segments.h - Code whose every effect is known ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_SEGMENTS_H
#define MUXOPT_ANALYSIS_IDLE_SEGMENTS_H

#include "muxopt/Analysis/Idle/Footprints.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <vector>

namespace llvm {
class BasicBlock;
class DominatorTree;
class PostDominatorTree;
} // namespace llvm

namespace muxopt {

/// Code with one way in and one way out, and no Footprint::Barrier.
struct Segment {
  /// Every instruction that is not ignorable, in an order that puts each
  /// definition before its uses, back edges aside. Control enters at the first.
  std::vector<llvm::Instruction *> Body;
  /// The instruction that follows the segment.
  llvm::Instruction *End = nullptr;
  /// It may run several times in one call of its function.
  bool IsInCycle = true;

  /// Loops are never taken apart. For each block that is not entered once at
  /// most, or that leads from such a block to where paths join again, this is
  /// the branch in front of them all.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::Instruction *> LoopEntries;
  /// The same for the joins themselves, whose phis go with the loop.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::Instruction *> LoopExits;

  /// The blocks that some path through the segment avoids.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Avoidable;

  /// The branches on which a block is directly control dependent.
  llvm::ArrayRef<llvm::Instruction *>
  getControllers(const llvm::BasicBlock *BB) const {
    auto It = Controllers.find(BB);
    return It == Controllers.end() ? llvm::ArrayRef<llvm::Instruction *>()
                                   : It->second;
  }
  llvm::DenseMap<const llvm::BasicBlock *,
                 llvm::SmallVector<llvm::Instruction *, 1>>
      Controllers;
};

/// The segments of \p F that have at least \p MinSize instructions. One that
/// defines a value comes before those that use it.
std::vector<Segment> findSegments(llvm::Function &F, const Footprints &Prints,
                                  const llvm::DominatorTree &DT,
                                  const llvm::PostDominatorTree &PDT,
                                  unsigned MinSize);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_SEGMENTS_H
