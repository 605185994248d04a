//===- FloatTraps.cpp - Floating point that can trap ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/FloatTraps.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

/// Whether \p I computes with its operands, as opposed to moving their bits.
static bool isArithmetic(const Instruction &I) {
  if (const auto *II = dyn_cast<IntrinsicInst>(&I))
    return !II->mayReadOrWriteMemory() &&
           !is_contained(
               {Intrinsic::fabs, Intrinsic::copysign, Intrinsic::is_fpclass},
               II->getIntrinsicID());
  return isa<BinaryOperator, FCmpInst, FPToSIInst, FPToUIInst, FPExtInst,
             FPTruncInst>(I);
}

bool muxopt::mayTrapOn(const Use &U) {
  const auto &User = *cast<Instruction>(U.getUser());
  if (!U->getType()->isFPOrFPVectorTy() || !isArithmetic(User))
    return false;
  if (!isa<FCmpInst, FPExtInst, FPTruncInst>(User) ||
      User.getType()->isVectorTy())
    return true;
  // A select of floats may be made with a comparison that traps on any NaN.
  if (const auto *Cmp = dyn_cast<FCmpInst>(&User);
      Cmp && !Cmp->isCommutative() &&
      any_of(Cmp->users(), [](const Value *Mux) {
        return isa<SelectInst>(Mux) && Mux->getType()->isFloatingPointTy();
      }))
    return true;
  // These trap only on a signalling NaN, which no arithmetic gives.
  if (const auto *C = dyn_cast<ConstantFP>(U))
    return C->getValue().isSignaling();
  return !isa<BinaryOperator, SIToFPInst, UIToFPInst, FPExtInst, FPTruncInst>(
      U);
}

bool muxopt::mayTrapInFloat(const Instruction &I) {
  return any_of(I.operands(), mayTrapOn);
}

bool muxopt::mayTrapInPadding(const Instruction &I) {
  return any_of(I.operands(), [](const Use &U) {
    const auto *Ty = dyn_cast<FixedVectorType>(U->getType());
    return Ty && mayTrapOn(U) &&
           (!isPowerOf2_32(Ty->getNumElements()) ||
            Ty->getPrimitiveSizeInBits() < 128);
  });
}

unsigned muxopt::countFloatGuards(const Instruction &I) {
  return count_if(I.operands(), [&](const Use &U) {
    // The result of guarded arithmetic needs no guard of its own.
    const auto *Def = dyn_cast<Instruction>(U);
    return mayTrapOn(U) && !isa<Constant>(U) &&
           !(Def && Def->getParent() == I.getParent() && mayTrapInFloat(*Def));
  });
}
