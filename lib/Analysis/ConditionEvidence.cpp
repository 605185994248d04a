//===- ConditionEvidence.cpp - The best evidence on a condition -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/ConditionEvidence.h"
#include "muxopt/Analysis/ConditionKinds.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"
#include <numeric>

using namespace llvm;
using namespace muxopt;

Evidence muxopt::getEvidence(const Instruction &Site, const LoopInfo &LI) {
  SmallVector<uint32_t, 2> Weights;
  extractBranchWeights(Site, Weights);
  const double Total = std::accumulate(Weights.begin(), Weights.end(), 0.0);
  const double Prob = Total > 0 ? Weights.front() / Total : 0.5;
  const Hint H = getHint(Site);
  if (H != Hint::None && hasMark(Site, Mark::Adapted))
    return {Prob, H == Hint::Predictable ? 0 : 0.5, Evidence::UserHint,
            "is in a loop that chooses as it runs"};
  if (H == Hint::Predictable)
    return {Prob, 0, Evidence::UserHint, "is hinted predictable"};
  if (H != Hint::None)
    return {Prob,
            0.5,
            Evidence::UserHint,
            "is hinted unpredictable",
            false,
            H == Hint::Required};

  if (std::optional<Outcome> Odds = getOutcome(Site))
    return Evidence::measured(Odds->Prob, Odds->Miss);
  if (Total == 0)
    return guessEvidence(Site, LI);
  const double Minority = 1 - (*max_element(Weights) / Total);
  if (hasBranchWeightOrigin(Site) ||
      (!Site.getFunction()->hasProfileData() && isa<SelectInst>(Site)))
    return {Prob, Minority, Evidence::UserHint, "has stated odds"};
  // Counts give the bias. Whether the minority is missed is still a guess.
  Evidence Guess = guessEvidence(Site, LI);
  double Randomness = std::max(param::WeightedRandomness, 2 * Guess.Miss);
  return {Prob, Minority * (Guess.Miss == 0 ? 0 : Randomness),
          Evidence::Weights, "has branch weights"};
}
