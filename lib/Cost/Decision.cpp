//===- Decision.cpp - The one choice between branch and flat --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The measurements behind the constants are those of docs/benchmarks.md.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Decision.h"
#include <algorithm>
#include <cmath>

using namespace llvm;
using namespace muxopt;

/// A miss costs more than the scheduling model's restart: the window has to
/// refill. The mux kernel loses 25 cycles a miss where the model says 16.
static constexpr double RefillCycles = 9;
/// Operations a cycle when code is fetched from beyond the first-level cache,
/// as in Verilator models, where a miss is worth about 50 instructions.
static constexpr double FrontendBoundWidth = 2;
/// A jump costs a fetch slot and a predictor entry. FrontendBound code has too
/// few of both.
static constexpr double JumpWork = 1, FrontendBoundJumpWork = 2.5;

/// Outside tight loops, what waits for a select is not known. And measured
/// tests are rarely independent, so merging them removes fewer misses than it
/// should. Without these two, lz4 lost 3% to rewrites that seemed just
/// worthwhile.
static constexpr double UnknownChainCycles = 1.5;
static constexpr double MergedGainShare = 0.5;

/// A hint that the condition is missed at least this often asks for no jump.
static constexpr double StatedUnpredictable = 0.3;
/// LLVM's own threshold for a predictable branch is 99%.
static constexpr double StatedPredictable = 0.0101;
/// No hint is worth more work than this: it is several misses' worth.
static constexpr double MaxHintedWork = 256;

/// A mux of this much work loses less than a cycle by being flat.
static constexpr double SmallWork = 12;
/// A chain this short hides in the slack of a loop.
static constexpr double NegligibleChain = 0.5;
/// The most work that is done early on a guess.
static constexpr double MaxGuessedWork = 24;

bool Evidence::isHintedUnpredictable() const {
  return Source == UserHint && Miss >= StatedUnpredictable;
}

bool Evidence::isHintedPredictable() const {
  return Source == UserHint && Miss <= StatedPredictable;
}

double Decision::getExcessCycles(Form Actual) const {
  double Extra = FlatCycles - BranchCycles;
  return std::max(0.0, Actual == Form::Flat ? Extra : -Extra);
}

double muxopt::getJumpWork(const MuxCosts &Costs) {
  return Costs.FrontendBound ? FrontendBoundJumpWork : JumpWork;
}

double muxopt::getMissCycles(const Machine &Target) {
  return Target.MissPenalty + RefillCycles;
}

bool muxopt::mayPreferBranch(const Evidence &E) {
  return E.Miss < StatedUnpredictable;
}

Decision muxopt::decide(const MuxCosts &Costs, const Evidence &E,
                        const Machine &Target, Form Current) {
  const double Width = Costs.FrontendBound ? FrontendBoundWidth : Target.Width;
  const double Work = Costs.TrueWork + Costs.FalseWork;
  const double Needed =
      Costs.NumSuccessors > 2
          ? Work / Costs.NumSuccessors
          : (E.Prob * Costs.TrueWork) + ((1 - E.Prob) * Costs.FalseWork);
  const double Jumps =
      std::log2(std::max<double>(Costs.NumSuccessors, 2)) * getJumpWork(Costs);
  double Chain = Costs.ChainCycles, Miss = E.Miss;
  if (E.Source == Evidence::Profile && Current == Form::Branch) {
    if (!Costs.InTightLoop && !Costs.FrontendBound)
      Chain = std::max(Chain, UnknownChainCycles);
    if (Costs.KeepsJump)
      Miss *= MergedGainShare;
  }
  // A miss is found only when the condition is ready, so it pays for the chain
  // that a right guess would have skipped.
  const double BranchCycles = ((Needed + Jumps) / Width) - Costs.NestedCycles +
                              (Miss * (getMissCycles(Target) + Chain));
  const double FlatCycles =
      ((Work + Costs.MergeWork + Costs.GuardWork) / Width) + Chain;
  auto Choose = [&](Form Choice, StringRef Reason) {
    return Decision{Choice, Reason, BranchCycles, FlatCycles};
  };

  if (E.isHintedUnpredictable())
    return Work <= MaxHintedWork || Current == Form::Flat
               ? Choose(Form::Flat, "a jump would often be missed")
               : Choose(Form::Branch, "its arms hold too much work");
  if (E.isHintedPredictable() ||
      (E.Source == Evidence::Weights &&
       std::min(E.Prob, 1 - E.Prob) <= StatedPredictable))
    return Choose(Form::Branch, "a jump would hardly ever be missed");

  // On weak evidence, take the form that loses least if the guess is wrong.
  if (E.isWeak() && Current == Form::Branch) {
    if (Costs.RedirectsStore)
      return Choose(Form::Branch, "a store is not redirected on a guess");
    if (Work > MaxGuessedWork)
      return Choose(Form::Branch, "its arms hold too much work for a guess");
    // Flattening even the smallest muxes slows Verilator models by 3 to 4%.
    if (Costs.FrontendBound)
      return Choose(Form::Branch,
                    "code this large cannot afford work on a guess");
    // The first test of `a && b` is usually a check that nearly always passes,
    // and merging makes the jump wait for both.
    if (Costs.KeepsJump && (Costs.GuardWork > 0 || !Costs.InTightLoop))
      return Choose(Form::Branch, "tests are not merged on a guess");
  }
  bool Small = !Costs.KeepsJump && Work + Costs.MergeWork <= SmallWork &&
               Costs.ChainCycles < NegligibleChain && Costs.NestedCycles < 1;
  if (Small && E.Source == Evidence::Heuristic && !E.HighConfidence &&
      !Costs.FrontendBound)
    return Choose(Form::Flat, "it is small and holds up no loop");

  if (FlatCycles < BranchCycles ||
      (FlatCycles == BranchCycles && !E.HighConfidence))
    return Choose(Form::Flat, "a jump would cost more than the work it saves");
  return Choose(Form::Branch, Costs.ChainCycles >= NegligibleChain
                                  ? "a select would hold up the loop"
                                  : "a jump skips work that is not needed");
}
