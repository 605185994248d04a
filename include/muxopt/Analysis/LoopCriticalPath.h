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
class BranchInst;
class DominatorTree;
class Instruction;
class LoadInst;
class Loop;
class LoopInfo;
class PHINode;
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

/// Whether \p Phi, in the header of \p L, only ever takes small steps. One that
/// does not, as in a search or the descent of a tree, may jump anywhere.
bool isCursor(const llvm::PHINode &Phi, const llvm::Loop &L);

/// Whether the address of \p Load may jump on the outcome of a mux in an
/// earlier iteration of \p L.
bool isSteered(const llvm::LoadInst &Load, const llvm::Loop &L);

/// Estimates the cycles that one iteration of a loop takes because of values
/// that it needs from the iteration before, in registers or at fixed addresses.
/// A loop inside it is taken to run once.
class LoopCriticalPath {
public:
  /// \p Blocks are those of a loop or of an irreducible cycle, the header
  /// first.
  LoopCriticalPath(llvm::ArrayRef<llvm::BasicBlock *> Blocks,
                   const llvm::DominatorTree &DT,
                   const llvm::TargetTransformInfo &TTI);

  /// Cycles for an iteration if \p Merges wait for \p Cond and then \p Delay
  /// more.
  double getFlatCycles(llvm::ArrayRef<Merge> Merges, const llvm::Value *Cond,
                       double Delay) const;
  /// Cycles for an iteration if the condition is guessed right, and is true
  /// with probability \p Prob.
  double getBranchCycles(llvm::ArrayRef<Merge> Merges, double Prob) const;
  /// How much later than behind a branch the flat \p Merges are ready, if they
  /// feed \p Cond in a later iteration. Unlike the two above, this does not ask
  /// whether that chain is the loop's longest.
  double getRecurrenceCycles(llvm::ArrayRef<Merge> Merges,
                             const llvm::Value *Cond, double Delay,
                             double Prob) const;
  /// What the arms of \p Br store for a later load, as outputs of its mux. The
  /// side that keeps the old contents has the store itself for a value.
  llvm::SmallVector<Merge> getStoredMerges(const llvm::BranchInst &Br) const;

  /// The operations in the loop.
  double getLoopWork() const { return Work; }
  /// Whether training saw a load of it miss the nearer caches.
  bool hasFarLoad() const { return HasFarLoad; }

private:
  struct Node {
    double Latency;
    /// Phis cost the mean of their inputs, anything else the slowest.
    bool IsPhi;
    llvm::SmallVector<unsigned, 2> Inputs;
  };
  using Times = llvm::SmallVector<double, 64>;
  /// When the two sides of \p M are ready.
  std::pair<double, double> getSides(const Merge &M, const Times &Ready) const;
  double getFlatTime(const Merge &M, const llvm::Value *Cond, double Delay,
                     const Times &Ready) const;
  double getBranchTime(const Merge &M, double Prob, const Times &Ready) const;
  /// Leaves in \p Ready when each node was ready in the last iteration.
  double simulate(llvm::ArrayRef<Merge> Merges,
                  llvm::function_ref<double(const Merge &)> GetTime,
                  Times &Ready) const;

  /// Node 0 stands for everything outside the loop. What is carried follows:
  /// the cells of memory, and then the header's phis.
  std::vector<Node> Nodes;
  unsigned NumCarried = 0;
  llvm::DenseMap<const llvm::Value *, unsigned> Numbers;
  /// For each store to a cell, the node of the contents that it replaces.
  llvm::DenseMap<const llvm::Value *, unsigned> Replaced;
  /// When each node is ready with every mux in its present form.
  Times Present;
  double Work = 0;
  bool HasFarLoad = false;
};

/// The critical paths of a function's loops, each worked out on first use.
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
  /// That of the innermost cycle around \p BB, unless it is too large.
  const LoopCriticalPath *getCycle(const llvm::BasicBlock &BB);

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  const llvm::LoopInfo &LI;
  /// By header.
  llvm::DenseMap<const llvm::BasicBlock *, std::unique_ptr<LoopCriticalPath>>
      Tight, Cycles;
};

using CriticalPathAnalysis = FunctionAnalysis<CriticalPaths>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_LOOPCRITICALPATH_H
