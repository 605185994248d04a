//===- SelectPlan.cpp - Which selects become branches ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a branch can skip depends on which other selects become branches, so
/// the selects are grouped and decided again until no more drop out.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/SelectPlan.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/ConditionEvidence.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Work.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

static constexpr unsigned MaxPasses = 3;

std::vector<MuxCosts> SelectPlan::price(FunctionAnalysisManager &FAM) const {
  BasicBlock &BB = *Muxes.slots().front().Inst->getParent();
  Function &F = *BB.getParent();
  const auto &TTI = FAM.getResult<TargetIRAnalysis>(F);
  auto &Paths = FAM.getResult<CriticalPathAnalysis>(F);
  std::vector<MuxCosts> Costs(
      Muxes.muxes().size(),
      FAM.getResult<MuxAdvisorAnalysis>(F).getContextCosts(BB));
  auto AddWork = [&](unsigned Arm, double Work, bool LoadsField) {
    if (Arm == SelectMuxes::Root || Arm == SelectMuxes::Dead)
      return;
    MuxCosts &C = Costs[SelectMuxes::getMux(Arm)];
    (SelectMuxes::getSide(Arm) ? C.FalseWork : C.TrueWork) +=
        static_cast<float>(Work);
    C.LoadsField |= LoadsField;
  };
  for (const SelectMuxes::Slot &S : Muxes.slots()) {
    if (S.Mux || S.Implied)
      Costs[S.Mux.value_or(SelectMuxes::getMux(S.Arm))].MergeWork +=
          static_cast<float>(getMergeWork(S.Inst->getType()));
    else if (S.Arm != SelectMuxes::Root)
      AddWork(S.Arm, getWork(*S.Inst, TTI), isFieldLoad(*S.Inst));
  }
  for (unsigned Index : reverse(seq<unsigned>(Costs.size()))) {
    const SelectMux &Mux = Muxes.muxes()[Index];
    MuxCosts &C = Costs[Index];
    // The flat form loads the old value for each silent store.
    C.MergeWork += static_cast<float>(Mux.SilentStores[0].size() +
                                      Mux.SilentStores[1].size());
    // Both sides have a copy of each constant store, so it is no saving.
    C.FalseWork -= static_cast<float>(Mux.ConstantStores[0].size());
    C.TrueWork -= static_cast<float>(Mux.ConstantStores[1].size());
    SmallVector<Merge> Merges;
    for (const SelectInst *Select : Mux.Members)
      Merges.push_back(
          {Select, Select->getTrueValue(), Select->getFalseValue()});
    C.ChainCycles = static_cast<float>(Paths.getAddedCycles(
        BB, Merges, Mux.Cond, Tests.at(Mux.Cond).Prob, /*HasGuard=*/false));
    AddWork(Mux.Parent, C.TrueWork + C.FalseWork + C.MergeWork, C.LoadsField);
  }
  return Costs;
}

/// Selects on one condition share the best evidence that any of them has.
static bool isBetter(const Evidence &New, const Evidence &Old) {
  if (New.Source != Old.Source)
    return New.Source > Old.Source;
  return New.Source == Evidence::UserHint ? New.Miss > Old.Miss
                                          : New.Miss < Old.Miss;
}

void SelectPlans::planBlock(ArrayRef<SelectInst *> Selects,
                            FunctionAnalysisManager &FAM) {
  BasicBlock &BB = *Selects.front()->getParent();
  Function &F = *BB.getParent();
  const auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &Advisor = FAM.getResult<MuxAdvisorAnalysis>(F);
  DenseMap<const Value *, Evidence> Tests;
  for (const SelectInst *Select : Selects) {
    Evidence E =
        getEvidence(*Select, LI, Advisor.getContextCosts(BB).FrontendBound);
    auto [It, IsNew] = Tests.try_emplace(Select->getCondition(), E);
    if (!IsNew && isBetter(E, It->second))
      It->second = E;
  }
  SmallPtrSet<const SelectInst *, 8> Candidates;
  for (const SelectInst *Select : Selects) {
    const Evidence &E = Tests[Select->getCondition()];
    if (StringRef Reason = Advisor.getReasonToStayFlat(*Select, E);
        Reason.empty())
      Candidates.insert(Select);
    else
      Verdicts.push_back({Select, Form::Flat, {Form::Flat, Reason}, E});
  }
  if (Candidates.empty())
    return;

  SelectPlan Plan(BB, FAM.getResult<MemoryOrderAnalysis>(F));
  Plan.Chosen = std::move(Candidates);
  Plan.Tests = std::move(Tests);
  SmallVector<Verdict> Accepted;
  Plan.regroup();
  for (unsigned Pass = 0; Pass != MaxPasses; ++Pass) {
    Accepted.clear();
    const std::vector<MuxCosts> Costs = Plan.price(FAM);
    for (auto [Mux, C] : zip_equal(Plan.Muxes.muxes(), Costs)) {
      const Evidence &E = Plan.Tests[Mux.Cond];
      SmallVector<SelectInst *> All = Mux.getSelects();
      const Verdict V{All.front(), Form::Flat, Advisor.decide(C, E, Form::Flat),
                      E};
      if (V.Result.Choice == Form::Branch) {
        Accepted.push_back(V);
        continue;
      }
      Verdicts.push_back(V);
      for (const SelectInst *Select : All)
        Plan.Chosen.erase(Select);
    }
    if (Accepted.size() == Costs.size())
      break;
    Plan.regroup();
  }
  append_range(Verdicts, Accepted);
  if (!Plan.Muxes.muxes().empty())
    Plans.push_back(std::move(Plan));
}

SelectPlans::SelectPlans(Function &F, FunctionAnalysisManager &FAM) {
  for (BasicBlock &BB : F) {
    SmallVector<SelectInst *> Selects;
    for (Instruction &I : BB)
      if (auto *Select = dyn_cast<SelectInst>(&I);
          Select && Select->getCondition()->getType()->isIntegerTy() &&
          !isa<Constant>(Select->getCondition()) &&
          !hasMark(I, Mark::StaysFlat))
        Selects.push_back(Select);
    if (!Selects.empty())
      planBlock(Selects, FAM);
  }
}

void SelectPlans::print(raw_ostream &OS, Function &) const {
  for (const Verdict &V : Verdicts)
    V.print(OS);
}
