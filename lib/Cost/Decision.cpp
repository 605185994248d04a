//===- Decision.cpp - Which form a mux gets -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Decision.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/STLExtras.h"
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

/// The rules that keep a branch, whatever its estimate.
static std::optional<Decision> limitRiskOfGuess(const MuxCosts &Costs,
                                                const Evidence &E) {
  // Only a spread tells what would be lost if the guess were wrong.
  if (Costs.RedirectsStore && E.Spread.empty())
    return Decision{Form::Branch, "a store is not redirected on a guess"};
  if (Costs.TrueWork + Costs.FalseWork > param::MaxGuessedWork)
    return Decision{Form::Branch, "its arms hold too much work for a guess"};
  // Flattening even the smallest muxes slows Verilator models by 3 to 4%.
  if (Costs.FrontendBound)
    return Decision{Form::Branch,
                    "code this large cannot afford work on a guess"};
  // The first test of `a && b` is usually a check that nearly always passes,
  // and merging makes the jump wait for both.
  if (Costs.KeepsJump && (Costs.GuardWork > 0 || !Costs.InTightLoop))
    return Decision{Form::Branch, "tests are not merged on a guess"};
  return std::nullopt;
}

/// Whether leaving \p Current gains much more, at the miss rates where it
/// gains, than it loses at the others.
static bool isClearGain(const MuxCosts &Costs, const Evidence &E,
                        const Machine &Target, Form Current) {
  const Form Other = Current == Form::Flat ? Form::Branch : Form::Flat;
  const double Mean = sum_of(E.Spread) / static_cast<double>(E.Spread.size());
  double Gain = 0, Loss = 0;
  for (double Miss : E.Spread) {
    Evidence Case = E;
    Case.Miss = Mean == 0 ? E.Miss : Miss * E.Miss / Mean;
    const Estimate Cycles = estimate(Costs, Case, Target, Current);
    Gain += Cycles.getExcessCycles(Current);
    Loss += Cycles.getExcessCycles(Other);
  }
  return Gain > Loss * (Other == Form::Flat ? param::FlatLossWeight
                                            : param::BranchLossWeight);
}

/// Whether a mux loses little by being flat, while it may gain a whole miss.
static bool isSmall(MuxCosts Costs, const Evidence &E, const Machine &Target,
                    Form Current) {
  if (E.Source != Evidence::Heuristic || E.HighConfidence ||
      Costs.FrontendBound || Costs.KeepsJump ||
      Costs.TrueWork + Costs.FalseWork + Costs.MergeWork >
          param::SmallMuxWork ||
      Costs.ChainCycles >= param::NegligibleChainCycles ||
      Costs.NestedCycles >= 1)
    return false;
  if (Current == Form::Flat)
    return true;
  // A reference needs no guards, and a pointer should agree with it. In a tight
  // loop, where a cycle is much of the time, only one load an arm is excused.
  if (Costs.InTightLoop && !E.Spread.empty()) {
    Costs.GuardWork = static_cast<float>(
        std::max(0.0, Costs.GuardWork - (2 * param::LoadGuardWork)));
    return isClearGain(Costs, E, Target, Current);
  }
  Costs.GuardWork = 0;
  return estimate(Costs, E, Target, Current).getExcessCycles(Form::Flat) <
         param::MaxSmallMuxLoss;
}

/// Adds to a branch's costs what may wait for a select unseen: a loop that is
/// not tight, or the loads after a store whose address is selected. Estimate.h
/// does the like for a measured branch.
static MuxCosts addUnknownChain(MuxCosts Costs, const Evidence &E,
                                Form Current) {
  if (E.isGuess() && Current == Form::Branch && !Costs.FrontendBound &&
      (Costs.RedirectsStore || (Costs.NearLoops && !Costs.InTightLoop)))
    Costs.ChainCycles = std::max(Costs.ChainCycles,
                                 static_cast<float>(param::UnknownChainCycles));
  return Costs;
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
  const MuxCosts Feared = addUnknownChain(Costs, E, Current);
  const Estimate Cycles = estimate(Feared, E, Target, Current);
  std::optional<Decision> Override = followHint(Costs, E, Target, Current);
  if (!Override && E.isGuess() && Current == Form::Branch)
    Override = limitRiskOfGuess(Costs, E);
  if (Override)
    return {Override->Choice, Override->Reason, Cycles};
  if (isSmall(Feared, E, Target, Current))
    return {Form::Flat, "it is small and holds up no loop", Cycles};
  const bool IsFlat =
      Cycles.FlatCycles < Cycles.BranchCycles ||
      (Cycles.FlatCycles == Cycles.BranchCycles && !E.HighConfidence);
  const Form Choice = IsFlat ? Form::Flat : Form::Branch;
  if (Choice != Current && !E.Spread.empty() &&
      !isClearGain(Feared, E, Target, Current))
    return {Current, "the other form would not clearly gain", Cycles};
  return {Choice, getReasonByCost(Costs, Choice), Cycles};
}
