//===- WeighEnables.cpp - Lay out idle logic as cold ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In a generated model most of the design is idle at any time: enables are
/// off, and decoders do not match. A taken jump is costly in such code, so the
/// idle side of each branch should be the one that falls through.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-weigh-enables"

STATISTIC(NumWeighed, "Number of branches guessed to be idle");

/// The chance that \p Br is true, if its test shows which side is the idle one.
static std::optional<double> guessIdleSide(const BranchInst &Br) {
  CmpPredicate Pred;
  const Value *Against = nullptr;
  bool IsIdleIfTrue = false;
  if (match(Br.getCondition(), m_ICmp(Pred, m_Value(), m_Value(Against)))) {
    if (!ICmpInst::isEquality(Pred))
      return std::nullopt;
    IsIdleIfTrue = (Pred == ICmpInst::ICMP_EQ) == match(Against, m_Zero());
  } else if (!isa<TruncInst>(Br.getCondition())) {
    return std::nullopt;
  }
  return IsIdleIfTrue ? 1 - param::EnableProb : param::EnableProb;
}

Change WeighEnablesPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  if (F.getInstructionCount() < param::HugeFunctionSize ||
      getPolicy(F) == Policy::Hinted)
    return Change::None;
  auto &Advisor = FAM.getResult<MuxAdvisorAnalysis>(F);
  Change Result = Change::None;
  for (BasicBlock &BB : F) {
    auto *Br = dyn_cast<BranchInst>(BB.getTerminator());
    if (!Br || Br->isUnconditional() || hasBranchWeightMD(*Br) ||
        getHint(*Br) != Hint::None || hasMark(*Br, Mark::MergedTest) ||
        !Advisor.getContextCosts(BB).FrontendBound)
      continue;
    if (std::optional<double> Prob = guessIdleSide(*Br); Prob && mayRewrite()) {
      setProbability(*Br, *Prob);
      ++NumWeighed;
      // Branch probabilities count among the analyses of the CFG.
      Result = Change::CFG;
    }
  }
  return Result;
}
