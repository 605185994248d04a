//===- SelectPlan.h - Which selects become branches -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_SELECTPLAN_H
#define MUXOPT_ANALYSIS_SELECTPLAN_H

#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Analysis/SelectMuxes.h"
#include "llvm/ADT/SetVector.h"

namespace muxopt {

/// The muxes of one block that are to become branches.
struct SelectPlan {
  SelectPlan(llvm::BasicBlock &BB, MemoryOrder &Order) : Muxes(BB, Order) {}

  SelectMuxes Muxes;
  /// The selects that they are made of.
  llvm::SmallPtrSet<const llvm::SelectInst *, 8> Chosen;
  /// The evidence on each condition.
  llvm::DenseMap<const llvm::Value *, Evidence> Tests;

  /// To be called after a change to Chosen.
  void regroup() {
    Muxes.group([&](llvm::SelectInst &S) { return Chosen.contains(&S); });
  }
  /// The costs of each mux. Those of an outer one take the inner to be flat.
  std::vector<MuxCosts> price(llvm::FunctionAnalysisManager &FAM) const;
};

/// Decides each select of a function that has no Mark::StaysFlat.
class SelectPlans {
public:
  SelectPlans(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// One for each block in which some select becomes a branch.
  llvm::MutableArrayRef<SelectPlan> plans() { return Plans; }
  llvm::ArrayRef<Verdict> verdicts() const { return Verdicts; }

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  void planBlock(llvm::ArrayRef<llvm::SelectInst *> Selects,
                 llvm::FunctionAnalysisManager &FAM);

  std::vector<SelectPlan> Plans;
  std::vector<Verdict> Verdicts;
};

using SelectPlanAnalysis = FunctionAnalysis<SelectPlans>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_SELECTPLAN_H
