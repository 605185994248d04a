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

#include "muxopt/Analysis/Address.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Target/X86/FloatSelects.h"
#include "muxopt/Target/X86/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-pin-selects"

STATISTIC(NumBlends, "Number of selects made blends");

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

/// A select that was a branch must not trap where the branch's test did not.
static bool needsBlend(const SelectInst &Select) {
  return !Select.getType()->isIntOrPtrTy() &&
         (!hasNativeForm(Select) ||
          (hasMark(Select, Mark::StaysFlat) && nativeFormTrapsOnNaN(Select)));
}

/// Whether \p Select picks one of two fields of a node that a loop walks.
/// Instruction selection would load from a selected address, and so make each
/// step wait for the condition and that load in turn.
static bool picksLoadedField(const SelectInst &Select,
                             FunctionAnalysisManager &FAM) {
  auto GetNode = [](const Value *V) -> const Value * {
    const auto *Load = dyn_cast<LoadInst>(V);
    return Load && Load->hasOneUse() && isSimpleAccess(*Load)
               ? Address::of(*Load).Base
               : nullptr;
  };
  const auto *Node =
      dyn_cast_or_null<Instruction>(GetNode(Select.getTrueValue()));
  if (!Node || Node != GetNode(Select.getFalseValue()))
    return false;
  auto &F = const_cast<Function &>(*Select.getFunction());
  const Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(Select.getParent());
  return L && L->contains(Node) && !F.hasOptSize();
}

/// Instruction selection splits a branch on `a && b`, unless it is
/// unpredictable.
static bool staysOneJump(const Instruction &Br) {
  return hasMark(Br, Mark::MergedTest) ||
         (hasMark(Br, Mark::JoinedTest) && !hasBranchWeightMD(Br) &&
          getHint(Br) == Hint::None && mayRewrite());
}

Change PinSelectsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  Change Result = Change::None;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<BranchInst>(I) && staysOneJump(I))
      setHint(I, Hint::Unpredictable);
    auto *Select = dyn_cast<SelectInst>(&I);
    if (!Select || Select->getCondition()->getType()->isVectorTy())
      continue;
    if (!needsBlend(*Select)) {
      setHint(I, std::max(getHint(I), Hint::Unpredictable));
      if (picksLoadedField(*Select, FAM) && mayRewrite()) {
        Select->setTrueValue(
            IRBuilder<>(Select).CreateFreeze(Select->getTrueValue()));
        Result = Change::Instructions;
      }
      continue;
    }
    if (!mayRewrite())
      continue;
    LLVM_DEBUG(dbgs() << "blending" << I << '\n');
    ++NumBlends;
    IRBuilder<> B(Select);
    Select->replaceAllUsesWith(createFlatSelect(B, Select->getCondition(),
                                                Select->getTrueValue(),
                                                Select->getFalseValue()));
    Select->eraseFromParent();
    Result = Change::Instructions;
  }
  return Result;
}
