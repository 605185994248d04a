//===- ConditionEvidence.cpp - The best evidence on a condition -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/ConditionEvidence.h"
#include "muxopt/Analysis/ConditionFeatures.h"
#include "muxopt/Cost/Priors.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"
#include <numeric>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static Evidence negateIf(bool Negate, Evidence E) {
  if (Negate)
    E.Prob = 1 - E.Prob;
  return E;
}

/// The guess for `X && Y`. Each test is missed only when the other lets it
/// decide.
static Evidence joinGuesses(const Evidence &X, const Evidence &Y) {
  const double FromX = X.Miss * Y.Prob, FromY = Y.Miss * X.Prob;
  Evidence Both = FromX < FromY ? Y : X;
  Both.Prob = X.Prob * Y.Prob;
  Both.Miss = FromX + FromY;
  Both.Why = "joins several tests";
  Both.HighConfidence = false;
  return Both;
}

static Evidence guess(const Value *Cond, const Instruction &Site,
                      const LoopInfo &LI, bool IsFrontendBound,
                      unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  const auto [Features, IsNegated] = getFeatures(Cond, Site, LI);
  auto GuessPart = [&](const Value *Part, bool Negate) {
    return negateIf(Negate, guess(Part, Site, LI, IsFrontendBound, Depth + 1));
  };
  // These say more of a whole condition than its parts would.
  const bool IsWhole =
      Features.has(Feature::EndsLoop) || Features.has(Feature::Switch) ||
      Features.has(Feature::Invariant) || Features.has(Feature::Counter);
  if (const Value *A = nullptr, *B = nullptr; !IsWhole && Depth < MaxDepth) {
    if (match(Cond, m_Freeze(m_Value(A))))
      return GuessPart(A, false);
    if (match(Cond, m_Not(m_Value(A))))
      return GuessPart(A, true);
    const bool IsOr = match(Cond, m_LogicalOr(m_Value(A), m_Value(B)));
    if (IsOr || match(Cond, m_LogicalAnd(m_Value(A), m_Value(B))))
      return negateIf(IsOr,
                      joinGuesses(GuessPart(A, IsOr), GuessPart(B, IsOr)));
  }
  return negateIf(IsNegated, getPrior(Features, IsFrontendBound));
}

/// Whether the block in which the arms of \p Site rejoin branches on the same
/// condition. Flattening \p Site would then only move its misses there.
static bool isTestedAgain(const Instruction &Site) {
  return isa<BranchInst>(Site) &&
         any_of(successors(&Site), [&](const BasicBlock *Arm) {
           const BasicBlock *Join = Arm->getSingleSuccessor();
           return Join && Join != Site.getParent() &&
                  match(Join->getTerminator(),
                        m_Br(m_Specific(Site.getOperand(0)), m_BasicBlock(),
                             m_BasicBlock()));
         });
}

Evidence muxopt::getEvidence(const Instruction &Site, const LoopInfo &LI,
                             bool IsFrontendBound) {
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
  // The condition is the first operand of a select, a branch and a switch.
  const Value *Cond = Site.getOperand(0);
  if (Total == 0 && !IsFrontendBound && isTestedAgain(Site))
    return {Prob, 0, Evidence::Heuristic, "is tested again", true};
  if (Total == 0)
    return guess(Cond, Site, LI, IsFrontendBound);
  const double Minority = 1 - (*max_element(Weights) / Total);
  if (hasBranchWeightOrigin(Site) ||
      (!Site.getFunction()->hasProfileData() && isa<SelectInst>(Site)))
    return {Prob, Minority, Evidence::UserHint, "has stated odds"};
  // Counts give the bias. Whether the minority is missed is still a guess.
  return {Prob, Minority * guess(Cond, Site, LI, IsFrontendBound).Randomness,
          Evidence::Weights, "has branch weights"};
}
