//===- LoopCriticalPath.h - Loop-carried chains ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_LOOPCRITICALPATH_H
#define MUXOPT_ANALYSIS_LOOPCRITICALPATH_H

#include "muxopt/IR/Pass.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace llvm {
class Instruction;
class Loop;
class LoopInfo;
class TargetTransformInfo;
class Value;
} // namespace llvm

namespace muxopt {

/// A select or phi as one output of a mux.
struct Merge {
  const llvm::Instruction *Result;
  const llvm::Value *IfTrue, *IfFalse;
};

/// Whether \p L is a small innermost loop. In others the critical path is
/// rarely the limit, and each query about it takes time in proportion to the
/// loop.
bool isTightLoop(const llvm::Loop &L);

/// Estimates the cycles that one iteration of a loop takes because of values
/// that it needs from the iteration before.
class LoopCriticalPath {
public:
  LoopCriticalPath(llvm::Loop &L, const llvm::LoopInfo &LI,
                   const llvm::TargetTransformInfo &TTI);

  /// Cycles for an iteration if \p Merges wait for \p Cond and then \p Delay
  /// more.
  double getFlatCycles(llvm::ArrayRef<Merge> Merges, const llvm::Value *Cond,
                       double Delay) const;
  /// Cycles for an iteration if the condition is guessed right, and is true
  /// with probability \p Prob.
  double getBranchCycles(llvm::ArrayRef<Merge> Merges, double Prob) const;
  /// The operations in the loop.
  double getLoopWork() const { return Work; }

private:
  struct Node {
    double Latency;
    /// Phis cost the mean of their inputs, anything else the slowest.
    bool IsPhi;
    llvm::SmallVector<unsigned, 2> Inputs;
  };
  template <typename Fn>
  double simulate(llvm::ArrayRef<Merge> Merges, Fn MergeTime) const;

  /// Node 0 stands for everything outside the loop. The header's phis follow.
  std::vector<Node> Nodes;
  unsigned NumCarried = 0;
  llvm::DenseMap<const llvm::Value *, unsigned> Numbers;
  double Work = 0;
};

/// The critical paths of a function's tight loops, each worked out on first
/// use.
class CriticalPaths {
public:
  CriticalPaths(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// That of the loop around \p BB, if it is tight.
  const LoopCriticalPath *get(const llvm::BasicBlock &BB);

  /// Cycles that the flat form of a mux in \p BB adds to an iteration of its
  /// loop. \p HasGuard says that work in an arm would wait for the condition.
  double getAddedCycles(const llvm::BasicBlock &BB,
                        llvm::ArrayRef<Merge> Merges, const llvm::Value *Cond,
                        double Prob, bool HasGuard);

  void print(llvm::raw_ostream &OS, llvm::Function &F);

private:
  const llvm::LoopInfo &LI;
  const llvm::TargetTransformInfo &TTI;
  llvm::DenseMap<const llvm::Loop *, std::unique_ptr<LoopCriticalPath>> Paths;
};

using CriticalPathAnalysis = FunctionAnalysis<CriticalPaths>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_LOOPCRITICALPATH_H
