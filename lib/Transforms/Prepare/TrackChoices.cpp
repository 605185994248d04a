//===- TrackChoices.cpp - Follow choices through LLVM ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Prepare/TrackChoices.h"
#include "muxopt/Analysis/Choices.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static bool isAnnotated(const Instruction &I) {
  return I.hasMetadata(LLVMContext::MD_annotation);
}

/// LLVM freely adds and removes a `not` or a `freeze` on a condition.
static Value *stripNot(Value *Cond) {
  Value *Inner = nullptr;
  return match(Cond,
               m_CombineOr(m_Not(m_Value(Inner)), m_Freeze(m_Value(Inner))))
             ? Inner
             : Cond;
}

void ChoiceTracker::beforeSimplifyCFG(Function &F) {
  Parameters.clear();
  OldSelects.clear();
  for (Instruction &I : instructions(F)) {
    if (isa<SelectInst>(I))
      OldSelects.insert(&I);
    if (!isa<BranchInst, SwitchInst>(I) || I.getNumSuccessors() < 2)
      continue;
    Value *Cond = stripNot(I.getOperand(0));
    if (auto *Def = dyn_cast<Instruction>(Cond))
      setTag(*Def, getHint(I) == Hint::Predictable ? Tag::TestedPredictable
                                                   : Tag::Tested);
    else
      Parameters.insert(Cond);
  }
}

void ChoiceTracker::afterSimplifyCFG(Function &F) {
  auto IsPredictable = [](const Value &V) {
    return hasTag(V, Tag::TestedPredictable);
  };
  auto IsTested = [&](const Value &V) {
    // A switch turns into comparisons of what it switches on.
    const Value *Subject = &V;
    if (match(&V, m_ICmp(m_Value(), m_ConstantInt())) &&
        !isAnnotated(cast<Instruction>(V)))
      Subject = cast<Instruction>(V).getOperand(0);
    return hasTag(*Subject, Tag::Tested) || IsPredictable(*Subject) ||
           Parameters.contains(Subject);
  };
  SmallVector<Instruction *> Annotated;
  for (Instruction &I : instructions(F)) {
    if (isAnnotated(I))
      Annotated.push_back(&I);
    if (!isa<SelectInst>(I) || OldSelects.contains(&I))
      continue;
    if (isMadeOf(*I.getOperand(0), IsTested) && !mayBeMask(I))
      setTag(I, Tag::Choice);
    // LLVM does not know this hint, so it does not hand it on.
    if (isMadeOf(*I.getOperand(0), IsPredictable) && getHint(I) == Hint::None)
      setHint(I, Hint::Predictable);
  }
  for (Instruction *I : Annotated)
    for (Tag T : {Tag::Tested, Tag::TestedPredictable})
      setTag(*I, T, false);
}

void ChoiceTracker::beforeInstCombine(Function &F) {
  Parameters.clear();
  for (Instruction &I : instructions(F)) {
    if (!isa<SelectInst>(I) || !hasTag(I, Tag::Choice))
      continue;
    // Inlining can show that both sides are constants after all.
    const bool IsChoice = !mayBeMask(I);
    setTag(I, Tag::Choice, IsChoice);
    Value *Cond = stripNot(I.getOperand(0));
    if (auto *Def = dyn_cast<Instruction>(Cond))
      setTag(*Def, Tag::ChoiceCondition, IsChoice);
    else if (IsChoice)
      Parameters.insert(Cond);
  }
}

void ChoiceTracker::afterInstCombine(Function &F) {
  auto IsKnown = [&](const Value &V) {
    return hasTag(V, Tag::ChoiceCondition) || Parameters.contains(&V);
  };
  // InstCombine copies a tag to all that it makes of an instruction.
  for (Instruction &I : instructions(F)) {
    if (isa<SelectInst>(I))
      setTag(I, Tag::Choice,
             isMadeOf(*I.getOperand(0), IsKnown) && !mayBeMask(I));
    if (!isAnnotated(I))
      continue;
    if (!isa<SelectInst, MinMaxIntrinsic>(I))
      setTag(I, Tag::Choice, false);
    if (!I.getType()->isIntegerTy(1))
      setTag(I, Tag::ChoiceCondition, false);
  }
}

PreservedAnalyses TrackChoicesPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  if (getPolicy(F) != Policy::Off)
    F.addFnAttr(attr::Tracked);
  return PreservedAnalyses::all();
}
