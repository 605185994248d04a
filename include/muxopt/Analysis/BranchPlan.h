//===- BranchPlan.h - Which branches to flatten ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_BRANCHPLAN_H
#define MUXOPT_ANALYSIS_BRANCHPLAN_H

#include "muxopt/Analysis/BranchMuxes.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include <vector>

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace muxopt {

class ReadableInfo;

/// If \p New is `Old + Y` or the like, returns `Y`. A mux of the two on \p Cond
/// then becomes `Old + (Cond ? Y : 0)` in a tight loop, so that a running total
/// waits for one operation and not two.
llvm::Value *getSelectableStep(const llvm::Value *New, const llvm::Value *Old,
                               const llvm::Value *Cond);

/// Prices and decides each mux of a BranchMuxes, innermost first. A mux that is
/// worth flattening takes all those inside it along.
class BranchPlan {
public:
  struct Entry {
    MuxCosts Costs;
    /// On the branch that the mux removes.
    Evidence Test;
    /// On the merged test that is left, if the mux has two targets.
    Evidence Merged;
    Decision Result{Form::Branch, ""};
  };

  BranchPlan(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// Keeps a branch wherever \p IsAllowed, asked once for each rewrite, says
  /// no.
  void limit(llvm::function_ref<bool()> IsAllowed);

  const Entry &operator[](unsigned Mux) const { return Entries[Mux]; }
  bool isFlat(unsigned Mux) const {
    return Entries[Mux].Result.Choice == Form::Flat;
  }

  /// Why a jump remains at the end of \p BB even with all its muxes flat.
  llvm::StringRef getBlocker(const llvm::BasicBlock &BB) const;

  /// Visits the decision on each branch and switch of \p F.
  void forEachVerdict(const llvm::Function &F,
                      llvm::function_ref<void(const Verdict &)> Visit) const;

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  /// What a mux brings to the arm that holds it, those inside it included.
  struct Total {
    double Work = 0, GuardWork = 0;
    /// Cycles that it loses by being flat.
    double ExcessCycles = 0;
    bool RedirectsStore = false;
    /// The source asks for one of its branches.
    bool Pinned = false;
    /// It merges calls, other than copies and fills.
    bool MergesCalls = false;
    /// It has a load for which isFieldLoad() holds, and the part of GuardWork
    /// that is for those which a reference would prove.
    bool LoadsField = false;
    double FieldGuardWork = 0;
    /// Something else in it keeps LLVM from making selects of it.
    bool NeedsBranchInLLVM = false;

    /// Adds all but the work and the cycles.
    void addGuards(const Total &Other);
  };

  Evidence getTest(const llvm::BasicBlock &BB, unsigned Before) const;
  Total priceArm(const BranchMux &Mux, const BranchMux::Arm &Arm,
                 bool IsGuess) const;
  void priceMerges(const BranchMux &Mux, Entry &E, bool HasGuard) const;
  Evidence mergeTests(unsigned Index);
  void plan(unsigned Index);

  const BranchMuxes &Muxes;
  const ReadableInfo &Readable;
  const llvm::LoopInfo &LI;
  const llvm::TargetTransformInfo &TTI;
  CriticalPaths &Paths;
  MuxAdvisor &Advisor;
  std::vector<Entry> Entries;
  std::vector<Total> Totals;
};

using BranchPlanAnalysis = FunctionAnalysis<BranchPlan>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_BRANCHPLAN_H
