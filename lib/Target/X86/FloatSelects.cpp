//===- FloatSelects.cpp - How SSE selects floats --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Target/X86/FloatSelects.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

bool muxopt::hasNativeForm(const SelectInst &Select) {
  Type *Ty = Select.getType();
  const auto *Cmp = dyn_cast<FCmpInst>(Select.getCondition());
  if (!Cmp || !(Ty->isFloatTy() || Ty->isDoubleTy()) ||
      Cmp->getOperand(0)->getType() != Ty)
    return false;
  CmpInst::Predicate Pred = Cmp->getPredicate();
  if (Cmp->hasOneUse())
    return Pred != CmpInst::FCMP_UEQ && Pred != CmpInst::FCMP_ONE;
  return (Pred == CmpInst::FCMP_OLT || Pred == CmpInst::FCMP_OGT) &&
         is_contained(Cmp->operands(), Select.getTrueValue()) &&
         is_contained(Cmp->operands(), Select.getFalseValue());
}

bool muxopt::nativeFormTrapsOnNaN(const SelectInst &Select) {
  const auto &Cmp = *cast<FCmpInst>(Select.getCondition());
  return !Cmp.hasNoNaNs() && !Cmp.isCommutative();
}
