//===- PinSelects.cpp - Selects that stay selects -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// x86 has no cmov for floats and vectors, so instruction selection jumps on
/// them. They become blends here. The rest are marked for CodeGenPrepare.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Transforms/Rewrites.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace muxopt;

/// `y ^ ((x ^ y) & mask)` in the low lane of a vector register.
static Value *blendScalars(IRBuilderBase &B, Value *Cond, Value *X, Value *Y) {
  Type *Ty = X->getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  auto *Lanes = FixedVectorType::get(Ty, 128 / Bits);
  auto *IntLanes = VectorType::getInteger(Lanes);
  auto Widen = [&](Value *V) {
    return B.CreateBitCast(
        B.CreateInsertElement(Lanes, B.CreateFreeze(V), uint64_t(0)), IntLanes);
  };
  Value *Mask = B.CreateInsertElement(
      IntLanes, B.CreateSExt(Cond, B.getIntNTy(Bits)), uint64_t(0));
  X = Widen(X);
  Y = Widen(Y);
  Value *Blend = B.CreateXor(Y, B.CreateAnd(B.CreateXor(X, Y), Mask));
  return B.CreateExtractElement(B.CreateBitCast(Blend, Lanes), uint64_t(0));
}

static Value *createFlatSelect(IRBuilderBase &B, Value *Cond, Value *X,
                               Value *Y) {
  Type *Ty = X->getType();
  if (auto *VecTy = dyn_cast<VectorType>(Ty))
    return B.CreateSelect(
        B.CreateVectorSplat(VecTy->getElementCount(), B.CreateFreeze(Cond)), X,
        Y);
  if (Ty->isFloatTy() || Ty->isDoubleTy())
    return blendScalars(B, Cond, X, Y);
  if (Ty->isFloatingPointTy()) {
    Type *IntTy = B.getIntNTy(Ty->getScalarSizeInBits());
    X = B.CreateBitCast(X, IntTy);
    Y = B.CreateBitCast(Y, IntTy);
    return B.CreateBitCast(createFlatSelect(B, Cond, X, Y), Ty);
  }
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    Value *Result = PoisonValue::get(Ty);
    for (unsigned Field = 0; Field != Struct->getNumElements(); ++Field) {
      Value *FieldX = B.CreateExtractValue(X, Field);
      Value *FieldY = B.CreateExtractValue(Y, Field);
      Result = B.CreateInsertValue(
          Result, createFlatSelect(B, Cond, FieldX, FieldY), Field);
    }
    return Result;
  }
  Value *Result = B.CreateSelect(Cond, X, Y);
  if (auto *Select = dyn_cast<SelectInst>(Result))
    setHint(*Select, Hint::Unpredictable);
  return Result;
}

void muxopt::pinSelects(Function &F,
                        function_ref<bool(const SelectInst &)> WasSelect) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (getHint(I) == Hint::Predictable)
      setHint(I, Hint::None);
    else if (isa<BranchInst>(I) && I.hasMetadata(JoinedMD) &&
             !hasBranchWeightMD(I) && getHint(I) == Hint::None &&
             MuxAdvisor::mayRewrite())
      setHint(I, Hint::Unpredictable);

    auto *Select = dyn_cast<SelectInst>(&I);
    if (!Select || Select->getCondition()->getType()->isVectorTy())
      continue;
    if (Select->getType()->isIntOrPtrTy() ||
        (hasNativeForm(*Select) &&
         (WasSelect(*Select) || !nativeFormTrapsOnNaN(*Select)))) {
      if (getHint(I) == Hint::None)
        setHint(I, Hint::Unpredictable);
      continue;
    }
    if (!MuxAdvisor::mayRewrite())
      continue;
    IRBuilder<> B(Select);
    Select->replaceAllUsesWith(createFlatSelect(B, Select->getCondition(),
                                                Select->getTrueValue(),
                                                Select->getFalseValue()));
    Select->eraseFromParent();
  }
}
