//===- ExposeSelects.cpp - Muxes that are spelled as arithmetic -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// InstCombine turns `if (a < b) *out = a, ++i; else ...` into a min and an
/// addition of the flag. Written as selects on one condition again, they can
/// share a branch. If they stay selects, instruction selection
/// gives the same code as before.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Choices.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-expose-selects"

STATISTIC(NumExposed, "Number of selects recovered from arithmetic");

namespace {
/// The comparisons that a block has made so far.
class Comparisons {
public:
  void add(ICmpInst &Cmp) { Known.push_back(&Cmp); }

  /// The first comparison that equals `X Pred Y` or its opposite, and which.
  std::pair<ICmpInst *, bool> find(CmpInst::Predicate Pred, Value *X,
                                   Value *Y) const {
    for (ICmpInst *Cmp : Known) {
      bool Swapped = Cmp->getOperand(0) == Y;
      if (Cmp->getOperand(Swapped) != X || Cmp->getOperand(!Swapped) != Y)
        continue;
      CmpInst::Predicate Its =
          Swapped ? Cmp->getSwappedPredicate() : Cmp->getPredicate();
      if (Its == Pred || Its == CmpInst::getInversePredicate(Pred))
        return {Cmp, Its != Pred};
    }
    return {};
  }

private:
  SmallVector<ICmpInst *> Known;
};
} // namespace

/// Comparisons that are used as numbers may be masks, so those that are not of
/// choices are left alone unless \p WithMasks.
static bool exposeBlock(BasicBlock &BB, bool WithMasks) {
  bool Changed = false;
  Comparisons Known;
  for (Instruction &I : BB)
    if (auto *Cmp = dyn_cast<ICmpInst>(&I))
      Known.add(*Cmp);

  for (Instruction *I : to_vector(make_pointer_range(BB))) {
    if (!I->getType()->isIntegerTy() ||
        !isa<MinMaxIntrinsic, ZExtInst, SExtInst>(I))
      continue;
    IRBuilder<> B(I);
    std::pair<ICmpInst *, bool> Test;
    Value *IfTrue = nullptr, *IfFalse = nullptr;
    if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(I)) {
      if (!mayRewrite())
        continue;
      IfTrue = MinMax->getLHS();
      IfFalse = MinMax->getRHS();
      // A tie may go either way.
      CmpInst::Predicate Pred = MinMax->getPredicate();
      Test = Known.find(Pred, IfTrue, IfFalse);
      if (!Test.first)
        Test =
            Known.find(CmpInst::getNonStrictPredicate(Pred), IfTrue, IfFalse);
      if (!Test.first)
        Known.add(
            *(Test.first = B.Insert(new ICmpInst(Pred, IfTrue, IfFalse))));
    } else if (auto *Cmp = dyn_cast<ICmpInst>(I->getOperand(0));
               Cmp && (WithMasks || isChoiceCondition(*Cmp)) && mayRewrite()) {
      Test = Known.find(Cmp->getPredicate(), Cmp->getOperand(0),
                        Cmp->getOperand(1));
      IfTrue = ConstantInt::getSigned(I->getType(), isa<ZExtInst>(I) ? 1 : -1);
      IfFalse = Constant::getNullValue(I->getType());
    }
    auto [Cmp, IsOpposite] = Test;
    if (!Cmp)
      continue;
    // It now stands in for a comparison that promised less.
    Cmp->dropPoisonGeneratingFlags();
    if (I->comesBefore(Cmp))
      Cmp->moveBefore(I->getIterator());
    if (IsOpposite)
      std::swap(IfTrue, IfFalse);
    SelectInst *Select = B.Insert(SelectInst::Create(Cmp, IfTrue, IfFalse));
    setTag(*Select, Tag::Choice, hasTag(*I, Tag::Choice));
    setMark(*Select, Mark::Site, getMark(*I, Mark::Site));
    if (std::optional<Outcome> Odds = getOutcome(*I))
      setOutcome(*Select,
                 {IsOpposite ? 1 - Odds->Prob : Odds->Prob, Odds->Miss});
    I->replaceAllUsesWith(Select);
    I->eraseFromParent();
    ++NumExposed;
    Changed = true;
  }
  return Changed;
}

Change ExposeSelectsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  const bool WithMasks = getOptions(F).BranchOnMasks;
  bool Changed = false;
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isTightLoop(*L))
      for (BasicBlock *BB : L->blocks())
        Changed |= exposeBlock(*BB, WithMasks);
  return Changed ? Change::Instructions : Change::None;
}
