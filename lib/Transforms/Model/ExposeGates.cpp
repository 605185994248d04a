//===- ExposeGates.cpp - Gated logic as selects ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A value that is predictable, but changes too often to be part of a region's
/// test, can still have a branch of its own. The logic that it gates becomes a
/// select, on which `muxopt-select-to-branch` then decides:
///
///     %r = and %x, %g     =>     %holds = icmp eq %g, 0
///                                %full  = and %x, %g
///                                %r     = select %holds, 0, %full
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Folding.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-expose-gates"

STATISTIC(NumGates, "Number of gates rewritten as selects");

/// Gives the users of \p I that do not fold a select in its place. Each store
/// gets its own, so that it can move into the branch's arms.
static void wrap(Instruction &I, Value *Holds, const Specialization &Special) {
  auto Create = [&](Instruction *Before) {
    auto *Select = SelectInst::Create(Holds, Special.Folds.lookup(&I), &I, "",
                                      Before->getIterator());
    Select->setDebugLoc(I.getDebugLoc());
    setOutcome(*Select, Special.getOdds());
    addMark(*Select, Mark::Tentative);
    return Select;
  };
  SelectInst *Shared = nullptr;
  for (Use *U : to_vector(make_pointer_range(I.uses()))) {
    auto *User = cast<Instruction>(U->getUser());
    if (Special.Folds.contains(User))
      continue;
    if (isa<StoreInst>(User) && User->getParent() == I.getParent())
      U->set(Create(User));
    else
      U->set(Shared ? Shared : (Shared = Create(I.getNextNode())));
  }
}

static bool exposeGates(BasicBlock &BB, MuxAdvisor &Advisor,
                        const TargetTransformInfo &TTI) {
  SmallVector<Instruction *> Insts(make_pointer_range(drop_end(BB)));
  Folder Folds(Insts, TTI);
  MuxCosts Costs = Advisor.getContextCosts(BB);
  bool Changed = false;
  for (auto [Index, I] : enumerate(Insts)) {
    std::optional<DominantValue> Dominant = getDominantValue(*I);
    if (!Dominant || Folds.isClaimed(I))
      continue;
    const Evidence Test =
        Evidence::measured(Dominant->Odds.Prob, Dominant->Odds.Miss);
    if (!mayPreferBranch(Test))
      continue;
    const Specialization Special =
        Folds.fold(Assumption{I, *Dominant}, Index + param::MaxFoldDistance);
    // The test is one more operation that only the branch needs.
    Costs.FalseWork = static_cast<float>(Special.Saved - 1);
    if (Special.Assumptions.empty() ||
        Advisor.decide(Costs, Test, Form::Flat).Choice == Form::Flat ||
        !mayRewrite())
      continue;

    IRBuilder<> B(I->getNextNode());
    B.SetCurrentDebugLocation(I->getDebugLoc());
    Value *Holds = B.CreateICmpEQ(I, Dominant->Value);
    Folds.claim(Special);
    for (Instruction *Folded : make_first_range(Special.Folds))
      wrap(*Folded, Holds, Special);
    ++NumGates;
    Changed = true;
  }
  return Changed;
}

Change ExposeGatesPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  bool Changed = false;
  for (BasicBlock &BB : F)
    if (any_of(BB, [](const Instruction &I) {
          return hasMark(I, Mark::DominantValue);
        }))
      Changed |= exposeGates(BB, FAM.getResult<MuxAdvisorAnalysis>(F),
                             FAM.getResult<TargetIRAnalysis>(F));
  return Changed ? Change::Instructions : Change::None;
}
