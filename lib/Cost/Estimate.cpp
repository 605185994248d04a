//===- Estimate.cpp - The cycles that each form of a mux takes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Estimate.h"
#include "muxopt/Cost/Parameters.h"
#include <algorithm>
#include <cmath>

using namespace muxopt;

double Estimate::getExcessCycles(Form Actual) const {
  const double Extra = FlatCycles - BranchCycles;
  return std::max(0.0, Actual == Form::Flat ? Extra : -Extra);
}

double muxopt::getJumpWork(const MuxCosts &Costs) {
  return Costs.FrontendBound ? param::FrontendBoundJumpWork : param::JumpWork;
}

Estimate muxopt::estimate(const MuxCosts &Costs, const Evidence &E,
                          const Machine &Target, Form Current) {
  assert(Costs.NumSuccessors >= 2 && Target.Width > 0 &&
         "not a mux, or not a machine");
  const double Width =
      Costs.FrontendBound ? param::FrontendBoundWidth : Target.Width;
  const double Work = Costs.TrueWork + Costs.FalseWork;
  const double Needed =
      Costs.NumSuccessors > 2
          ? Work / Costs.NumSuccessors
          : (E.Prob * Costs.TrueWork) + ((1 - E.Prob) * Costs.FalseWork);
  const double Jumps = std::log2(Costs.NumSuccessors) * getJumpWork(Costs);
  double Chain = Costs.ChainCycles, Miss = E.Miss;
  if (E.Source == Evidence::Profile && Current == Form::Branch) {
    // Outside tight loops, what would wait for the select is not known.
    if (!Costs.InTightLoop && !Costs.FrontendBound)
      Chain = std::max(Chain, param::UnknownChainCycles);
    // Tests are rarely independent, so the merged one keeps more of the misses.
    if (Costs.KeepsJump)
      Miss *= param::MergedGainShare;
  }
  // A miss is found only when the condition is ready, so it also pays for the
  // chain that a right prediction would have skipped.
  double MissCycles = Target.MissPenalty + param::RefillCycles + Chain;
  // Most of what a larger loop is charged is a guard, which comes after that.
  if (!Costs.InTightLoop && Costs.GuardWork > 0)
    MissCycles -= std::min<double>(Costs.ChainCycles, param::LoadCycles);
  return {((Needed + Jumps) / Width) - Costs.NestedCycles + (Miss * MissCycles),
          ((Work + Costs.MergeWork + Costs.GuardWork) / Width) + Chain};
}
