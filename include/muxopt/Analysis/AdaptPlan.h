//===- AdaptPlan.h - Which loops choose as they run -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_ADAPTPLAN_H
#define MUXOPT_ANALYSIS_ADAPTPLAN_H

#include "muxopt/Cost/Adaptation.h"
#include "muxopt/IR/Pass.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class Loop;
class SCEV;
} // namespace llvm

namespace muxopt {

/// A loop that is to get a copy in which some muxes have their other form.
struct AdaptiveLoop {
  llvm::Loop *L;
  /// The form that those muxes have in the loop itself.
  Form Guess;
  /// Their branches and selects. The source jumps or chooses on each one's
  /// condition, so that it is no secret.
  llvm::SmallSetVector<llvm::Instruction *, 4> Sites = {};
  /// One site for each condition that a probe records.
  llvm::SmallVector<llvm::Instruction *, 4> Recorded = {};
  /// How often the loop goes round, if that is known on entry and the latch is
  /// its only way out.
  const llvm::SCEV *Backedges = nullptr;
  Stake Total = {};
  Schedule Times = {};
};

/// Picks the small loops in which the form that BranchPlan and SelectPlans give
/// a mux would lose badly on some data.
class AdaptPlan {
public:
  AdaptPlan(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  llvm::ArrayRef<AdaptiveLoop> loops() const { return Loops; }

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  llvm::SmallVector<AdaptiveLoop, 0> Loops;
};

using AdaptPlanAnalysis = FunctionAnalysis<AdaptPlan>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_ADAPTPLAN_H
