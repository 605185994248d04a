//===- LoopCriticalPath.h - Loop-carried chains ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_LOOPCRITICALPATH_H
#define MUXOPT_ANALYSIS_LOOPCRITICALPATH_H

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

/// The number of simple operations that \p I is worth.
double getWork(const llvm::Instruction &I,
               const llvm::TargetTransformInfo &TTI);

/// A select or phi as one output of a mux.
struct Merge {
  const llvm::Instruction *Result;
  const llvm::Value *IfTrue, *IfFalse;
};

/// The most loads in a row that wait for \p V, each for its address. Only near
/// users are searched, so this is a lower bound: it can show that \p V is
/// chased, but never that it is not.
unsigned countDependentLoads(const llvm::Value *V);

/// Estimates the cycles that one round of a loop takes because of values that
/// each round needs from the one before.
class LoopCriticalPath {
public:
  /// Only small innermost loops are studied. In others the chain is rarely the
  /// limit, and each query costs time in proportion to the loop.
  static bool canStudy(const llvm::Loop &L);

  LoopCriticalPath(llvm::Loop &L, const llvm::LoopInfo &LI,
                   const llvm::TargetTransformInfo &TTI);

  /// Cycles for a round if \p Merges wait for \p Cond and then \p Delay more.
  double getFlatCycles(llvm::ArrayRef<Merge> Merges, const llvm::Value *Cond,
                       double Delay) const;
  /// Cycles for a round if the condition is guessed right, and is true with
  /// probability \p Prob.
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

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_LOOPCRITICALPATH_H
