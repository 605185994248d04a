//===- Regions.h - Runs of branches that never vary -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_REGIONS_H
#define MUXOPT_ANALYSIS_REGIONS_H

#include "muxopt/Analysis/Folding.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class DominatorTree;
class Function;
class LoopInfo;
class PostDominatorTree;
} // namespace llvm

namespace muxopt {

class MemoryOrder;
class ReadableInfo;

/// A path through several branches that is sure to be taken if some loads have
/// their usual values. All of those can be read at its start.
struct SteadyPath {
  /// The first block dominates the last, and the last post-dominates the first.
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  llvm::SmallVector<Assumption> Guards;
  /// The branches on the path, and the instructions between its ends.
  unsigned NumBranches = 0, Size = 0;
};

struct PathAnalyses {
  const llvm::DominatorTree &DT;
  const llvm::PostDominatorTree &PDT;
  const llvm::LoopInfo &LI;
  const ReadableInfo &Readable;
  MemoryOrder &Order;
};

/// Finds paths that share no block but their ends, in reverse post-order.
/// \p GetUsual gives the steady value of a load, or null.
std::vector<SteadyPath> findSteadyPaths(
    llvm::Function &F, const PathAnalyses &Known,
    llvm::function_ref<llvm::Constant *(llvm::Instruction &)> GetUsual,
    llvm::function_ref<bool(const SteadyPath &)> IsWorthwhile);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_REGIONS_H
