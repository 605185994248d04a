//===- ExposeSelects.cpp - Muxes that are spelled as arithmetic -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Written as selects on one condition, a block's implicit selects can share a
/// branch. If they stay selects, instruction selection gives the same code as
/// before.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Choices.h"
#include "muxopt/Analysis/ImplicitSelects.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/IR/Marks.h"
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

/// Comparisons that are used as numbers may be masks, so those that are not of
/// choices are left alone unless \p WithMasks.
static bool exposeBlock(BasicBlock &BB, bool WithMasks) {
  bool Changed = false;
  DenseMap<const Instruction *, ICmpInst *> Comparisons;
  for (auto [I, Implicit] : findImplicitSelects(BB)) {
    Value *IfTrue = I->getOperand(0), *IfFalse = nullptr;
    if (isa<MinMaxIntrinsic>(I)) {
      IfFalse = I->getOperand(1);
    } else if ((Comparisons.contains(Implicit.Test) ||
                Implicit.Test->getParent() == &BB) &&
               (WithMasks || isChoiceCondition(*IfTrue))) {
      IfTrue = ConstantInt::getSigned(I->getType(), isa<ZExtInst>(I) ? 1 : -1);
      IfFalse = Constant::getNullValue(I->getType());
    }
    if (!IfFalse || !mayRewrite())
      continue;
    IRBuilder<> B(I);
    ICmpInst *&Cmp = Comparisons[Implicit.Test];
    if (!Cmp)
      Cmp = isa<ICmpInst>(Implicit.Test)
                ? cast<ICmpInst>(Implicit.Test)
                : B.Insert(createComparison(*Implicit.Test));
    // It now stands in for a comparison that promised less.
    Cmp->dropPoisonGeneratingFlags();
    if (I->comesBefore(Cmp))
      Cmp->moveBefore(I->getIterator());
    if (Implicit.IsOpposite)
      std::swap(IfTrue, IfFalse);
    SelectInst *Select = B.Insert(SelectInst::Create(Cmp, IfTrue, IfFalse));
    setTag(*Select, Tag::Choice, hasTag(*I, Tag::Choice));
    for (Mark M : {Mark::Site, Mark::Outcome, Mark::DominantValue})
      setMark(*Select, M, getMark(*I, M));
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
