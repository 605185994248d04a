//===- ConditionalFaulting.cpp - APX's cfcmov -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Target/X86/ConditionalFaulting.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Target/X86/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

/// The integer type that a cfcmov would move for \p Access, or null.
static Type *getConditionalType(const Instruction &Access) {
  Type *Ty = getLoadStoreType(&Access);
  const DataLayout &DL = Access.getDataLayout();
  if (Ty->isPointerTy())
    return DL.isNonIntegralPointerType(Ty) ? nullptr : DL.getIntPtrType(Ty);
  if (Ty->isFloatTy() || Ty->isDoubleTy())
    return IntegerType::get(Ty->getContext(), Ty->getScalarSizeInBits());
  return Ty->isIntegerTy() ? Ty : nullptr;
}

bool muxopt::hasConditionalForm(const Instruction &Access,
                                const TargetTransformInfo &TTI) {
  Type *Ty =
      isa<LoadInst, StoreInst>(Access) ? getConditionalType(Access) : nullptr;
  return Ty && TTI.hasConditionalLoadStoreForType(Ty, isa<StoreInst>(Access));
}

void muxopt::makeConditional(Instruction &Access, Value *Cond, Value *Else) {
  IRBuilder<> B(&Access);
  Type *IntTy = getConditionalType(Access);
  auto *VecTy = FixedVectorType::get(IntTy, 1);
  auto ToVector = [&](Value *V) {
    return B.CreateBitCast(B.CreateBitOrPointerCast(V, IntTy), VecTy);
  };
  Value *Mask = B.CreateBitCast(Cond, FixedVectorType::get(B.getInt1Ty(), 1));
  Value *Ptr = getLoadStorePointerOperand(&Access);
  Align Alignment = getLoadStoreAlignment(&Access);
  if (auto *Store = dyn_cast<StoreInst>(&Access)) {
    B.CreateMaskedStore(ToVector(Store->getValueOperand()), Ptr, Alignment,
                        Mask);
  } else {
    Value *Loaded = B.CreateMaskedLoad(VecTy, Ptr, Alignment, Mask,
                                       Else ? ToVector(Else)
                                            : Constant::getNullValue(VecTy));
    Access.replaceAllUsesWith(B.CreateBitOrPointerCast(
        B.CreateBitCast(Loaded, IntTy), Access.getType()));
  }
  Access.eraseFromParent();
}

static constexpr StringLiteral FeaturesAttr = "target-features";

static void setFeatures(Function &F, const Twine &Features,
                        ModuleAnalysisManager &MAM) {
  F.addFnAttr(FeaturesAttr, Features.str());
  // Invalidation never drops TTI, which is why these are module passes.
  MAM.getResult<FunctionAnalysisManagerModuleProxy>(*F.getParent())
      .getManager()
      .clear(F, F.getName());
}

PreservedAnalyses HideConditionalFaultingPass::run(Module &M,
                                                   ModuleAnalysisManager &MAM) {
  for (Function &F : M) {
    StringRef Features = F.getFnAttribute(FeaturesAttr).getValueAsString();
    if (!is_contained(split(Features, ','), "+cf") ||
        getPolicy(F) == Policy::Off ||
        (getPolicy(F) == Policy::Hinted && !hasHints(F)))
      continue;
    F.addFnAttr(attr::HiddenFeatures, Features);
    setFeatures(F, Features + ",-cf", MAM);
  }
  return PreservedAnalyses::all();
}

PreservedAnalyses ShowConditionalFaultingPass::run(Module &M,
                                                   ModuleAnalysisManager &MAM) {
  for (Function &F : M)
    if (Attribute Hidden = F.getFnAttribute(attr::HiddenFeatures);
        Hidden.isValid()) {
      setFeatures(F, Hidden.getValueAsString(), MAM);
      F.removeFnAttr(attr::HiddenFeatures);
    }
  return PreservedAnalyses::all();
}
