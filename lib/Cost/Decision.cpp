//===- Decision.cpp - Which form a mux gets -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Decision.h"
#include "muxopt/Cost/Parameters.h"
#include <optional>

using namespace llvm;
using namespace muxopt;

/// Odds reach the IR as whole weights, so "1 in 100" may be a little more.
static bool isPredictable(double Miss, const Machine &Target) {
  constexpr double Rounding = 0.0001;
  return Miss <= Target.PredictableMiss + Rounding;
}

bool muxopt::mayPreferBranch(const Evidence &E) {
  return E.Miss < param::UnpredictableMiss;
}

bool muxopt::isHintedUnpredictable(const Evidence &E) {
  return E.Source == Evidence::UserHint && !mayPreferBranch(E);
}

bool muxopt::isHintedPredictable(const Evidence &E, const Machine &Target) {
  return E.Source == Evidence::UserHint && isPredictable(E.Miss, Target);
}

static std::optional<Decision> followHint(const MuxCosts &Costs,
                                          const Evidence &E,
                                          const Machine &Target, Form Current) {
  if (isHintedUnpredictable(E))
    return Costs.TrueWork + Costs.FalseWork <= param::MaxHintedWork ||
                   Current == Form::Flat
               ? Decision{Form::Flat, "a jump would often be missed"}
               : Decision{Form::Branch, "its arms hold too much work"};
  if (isHintedPredictable(E, Target) ||
      (E.Source == Evidence::Weights &&
       isPredictable(std::min(E.Prob, 1 - E.Prob), Target)))
    return Decision{Form::Branch, "a jump would hardly ever be missed"};
  return std::nullopt;
}

static std::optional<Decision>
limitRiskOfGuess(const MuxCosts &Costs, const Evidence &E, Form Current) {
  const double Work = Costs.TrueWork + Costs.FalseWork;
  if (E.isGuess() && Current == Form::Branch) {
    if (Costs.RedirectsStore)
      return Decision{Form::Branch, "a store is not redirected on a guess"};
    if (Work > param::MaxGuessedWork)
      return Decision{Form::Branch, "its arms hold too much work for a guess"};
    // Flattening even the smallest muxes slows Verilator models by 3 to 4%.
    if (Costs.FrontendBound)
      return Decision{Form::Branch,
                      "code this large cannot afford work on a guess"};
    // The first test of `a && b` is usually a check that nearly always passes,
    // and merging makes the jump wait for both.
    if (Costs.KeepsJump && (Costs.GuardWork > 0 || !Costs.InTightLoop))
      return Decision{Form::Branch, "tests are not merged on a guess"};
  }
  // Such a mux loses less than a cycle by being flat, and may gain a whole
  // miss.
  const bool IsSmall = !Costs.KeepsJump &&
                       Work + Costs.MergeWork <= param::SmallMuxWork &&
                       Costs.ChainCycles < param::NegligibleChainCycles &&
                       Costs.NestedCycles < 1;
  if (IsSmall && E.Source == Evidence::Heuristic && !E.HighConfidence &&
      !Costs.FrontendBound)
    return Decision{Form::Flat, "it is small and holds up no loop"};
  return std::nullopt;
}

StringRef muxopt::getReasonByCost(const MuxCosts &Costs, Form Choice) {
  if (Choice == Form::Flat)
    return "a jump would cost more than the work it saves";
  return Costs.ChainCycles >= param::NegligibleChainCycles
             ? "a select would hold up the loop"
             : "a jump skips work that is not needed";
}

bool muxopt::isFieldMux(const MuxCosts &Costs, const Evidence &E) {
  return Costs.LoadsField && E.Source == Evidence::Heuristic &&
         Costs.TrueWork + Costs.FalseWork <= param::MaxFieldMuxWork;
}

Decision muxopt::decide(const MuxCosts &Costs, const Evidence &E,
                        const Machine &Target, Form Current) {
  if (isFieldMux(Costs, E)) {
    Current = Form::Flat;
    if (Costs.ChainCycles < param::NegligibleChainCycles)
      return {Form::Flat, "it only reads a field and holds up no loop",
              estimate(Costs, E, Target, Current)};
  }
  const Estimate Cycles = estimate(Costs, E, Target, Current);
  std::optional<Decision> Override = followHint(Costs, E, Target, Current);
  if (!Override)
    Override = limitRiskOfGuess(Costs, E, Current);
  if (Override)
    return {Override->Choice, Override->Reason, Cycles};
  const bool IsFlat =
      Cycles.FlatCycles < Cycles.BranchCycles ||
      (Cycles.FlatCycles == Cycles.BranchCycles && !E.HighConfidence);
  const Form Choice = IsFlat ? Form::Flat : Form::Branch;
  return {Choice, getReasonByCost(Costs, Choice), Cycles};
}
