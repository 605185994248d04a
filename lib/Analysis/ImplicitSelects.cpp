//===- ImplicitSelects.cpp - Selects that are spelled as arithmetic -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/ImplicitSelects.h"
#include "llvm/ADT/TinyPtrVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

static CmpInst::Predicate getPredicate(const Instruction &Test) {
  const auto *MinMax = dyn_cast<MinMaxIntrinsic>(&Test);
  return MinMax ? MinMax->getPredicate() : cast<ICmpInst>(Test).getPredicate();
}

ICmpInst *muxopt::createComparison(Instruction &MinMax) {
  return new ICmpInst(getPredicate(MinMax), MinMax.getOperand(0),
                      MinMax.getOperand(1));
}

MapVector<Instruction *, ImplicitSelect>
muxopt::findImplicitSelects(BasicBlock &BB) {
  DenseMap<std::pair<Value *, Value *>, TinyPtrVector<Instruction *>> Tests;
  auto GetTestsLike = [&](const Instruction &I) -> auto & {
    Value *X = I.getOperand(0), *Y = I.getOperand(1);
    return Tests[std::minmax(X, Y)];
  };
  auto Find = [&](const Instruction &Like, CmpInst::Predicate Pred) {
    for (Instruction *Test : GetTestsLike(Like)) {
      CmpInst::Predicate Its = getPredicate(*Test);
      if (Test->getOperand(0) != Like.getOperand(0))
        Its = CmpInst::getSwappedPredicate(Its);
      if (Its == Pred || Its == CmpInst::getInversePredicate(Pred))
        return ImplicitSelect{Test, Its != Pred};
    }
    return ImplicitSelect{};
  };
  for (Instruction &I : make_filter_range(BB, IsaPred<ICmpInst>))
    GetTestsLike(I).push_back(&I);

  MapVector<Instruction *, ImplicitSelect> Selects;
  for (Instruction &I : BB) {
    Instruction *Own = isa<MinMaxIntrinsic>(I) ? &I : nullptr;
    if (isa<ZExtInst, SExtInst>(I))
      Own = dyn_cast<ICmpInst>(I.getOperand(0));
    if (!Own || !I.getType()->isIntegerTy())
      continue;
    ImplicitSelect &S = Selects[&I] = Find(*Own, getPredicate(*Own));
    // In a min or max, a tie may go either way.
    if (!S.Test && Own == &I)
      S = Find(I, CmpInst::getNonStrictPredicate(getPredicate(I)));
    if (!S.Test && Own == &I)
      GetTestsLike(I).push_back(&I);
    if (!S.Test)
      S.Test = Own;
  }
  return Selects;
}
