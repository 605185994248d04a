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
#include "muxopt/Analysis/MuxAdvisor.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

static constexpr unsigned MaxRounds = 3;

std::vector<MuxCosts> muxopt::priceSelects(const SelectMuxes &Muxes,
                                           ArrayRef<Evidence> Tests,
                                           MuxAdvisor &Advisor) {
  const BasicBlock &BB = *Muxes.slots().front().Inst->getParent();
  std::vector<MuxCosts> Costs(Muxes.muxes().size(),
                              Advisor.getContextCosts(BB));
  auto AddWork = [&](unsigned Arm, double Work) {
    if (Arm == SelectMuxes::Root || Arm == SelectMuxes::Dead)
      return;
    MuxCosts &C = Costs[SelectMuxes::getMux(Arm)];
    (SelectMuxes::getSide(Arm) ? C.FalseWork : C.TrueWork) +=
        static_cast<float>(Work);
  };
  for (const SelectMuxes::Slot &S : Muxes.slots()) {
    if (S.Mux || S.Implied)
      Costs[S.Mux.value_or(SelectMuxes::getMux(S.Arm))].MergeWork +=
          static_cast<float>(MuxAdvisor::getMergeWork(S.Inst->getType()));
    else if (S.Arm != SelectMuxes::Root)
      AddWork(S.Arm, getWork(*S.Inst, Advisor.getTTI()));
  }
  for (unsigned Index : reverse(seq<unsigned>(Costs.size()))) {
    const SelectMux &Mux = Muxes.muxes()[Index];
    MuxCosts &C = Costs[Index];
    // The flat form loads each held value.
    C.MergeWork += static_cast<float>(Mux.SilentStores[0].size() +
                                      Mux.SilentStores[1].size());
    // Both sides store each fixed one, so the store is no saving.
    C.FalseWork -= static_cast<float>(Mux.ConstantStores[0].size());
    C.TrueWork -= static_cast<float>(Mux.ConstantStores[1].size());
    SmallVector<Merge> Merges;
    for (const SelectInst *Select : Mux.Members)
      Merges.push_back(
          {Select, Select->getTrueValue(), Select->getFalseValue()});
    C.ChainCycles = static_cast<float>(Advisor.getChainCycles(
        BB, Merges, Mux.Cond, Tests[Index].Prob, /*GuardsLoad=*/false));
    AddWork(Mux.Parent, C.TrueWork + C.FalseWork + C.MergeWork);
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

std::optional<SelectPlan> muxopt::planSelects(ArrayRef<SelectInst *> Selects,
                                              MemoryOrder &Order,
                                              MuxAdvisor &Advisor) {
  DenseMap<const Value *, Evidence> Known;
  for (const SelectInst *Select : Selects) {
    Evidence E = Advisor.getEvidence(*Select);
    auto [It, IsNew] = Known.try_emplace(Select->getCondition(), E);
    if (!IsNew && isBetter(E, It->second))
      It->second = E;
  }
  DenseSet<const SelectInst *> Candidates;
  for (const SelectInst *Select : Selects) {
    const Evidence &E = Known[Select->getCondition()];
    if (StringRef Reason = Advisor.getReasonToStayFlat(*Select, E);
        Reason.empty())
      Candidates.insert(Select);
    else
      Advisor.explain(*Select, Form::Flat, {Form::Flat, Reason}, E);
  }
  if (Candidates.empty())
    return std::nullopt;

  SelectPlan Plan{SelectMuxes(*Selects.front()->getParent(), Order), {}};
  auto Regroup = [&] {
    Plan.Muxes.group([&](SelectInst &S) { return Candidates.contains(&S); });
    Plan.Tests.clear();
    for (const SelectMux &Mux : Plan.Muxes.muxes())
      Plan.Tests.push_back(Known[Mux.Cond]);
  };
  SmallVector<std::pair<const SelectInst *, Decision>> Accepted;
  Regroup();
  for (unsigned Round = 1; Round <= MaxRounds; ++Round) {
    Accepted.clear();
    std::vector<MuxCosts> Costs = priceSelects(Plan.Muxes, Plan.Tests, Advisor);
    for (auto [Mux, C, E] : zip_equal(Plan.Muxes.muxes(), Costs, Plan.Tests)) {
      SmallVector<SelectInst *> All = Mux.getSelects();
      Decision D = Advisor.decide(C, E, Form::Flat);
      if (D.Choice == Form::Branch) {
        Accepted.emplace_back(All.front(), D);
        continue;
      }
      Advisor.explain(*All.front(), Form::Flat, D, E);
      for (const SelectInst *Select : All)
        Candidates.erase(Select);
    }
    if (Accepted.size() == Costs.size())
      break;
    Regroup();
  }

  for (auto &[Select, D] : Accepted)
    Advisor.explain(*Select, Form::Flat, D, Known[Select->getCondition()]);
  size_t NumChosen = Candidates.size();
  for (const SelectInst *Select : Selects)
    if (Candidates.contains(Select) && !MuxAdvisor::mayRewrite())
      Candidates.erase(Select);
  if (Candidates.size() != NumChosen)
    Regroup();
  if (Plan.Muxes.muxes().empty())
    return std::nullopt;
  return Plan;
}
