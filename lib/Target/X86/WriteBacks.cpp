//===- WriteBacks.cpp - Avoid a wrong cfcmov in LLVM 22 -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// With APX's `cf`, LLVM 22 selects `*p = c ? x : *p` as a conditional store.
/// It overlooks that the load may extend a narrower value, so
///
///     *p = c ? x : *p & 0xff;
///
/// leaves the upper bytes of `*p` as they were. Flattening makes such code
/// common. The stored value goes through an empty `asm` here, which hides the
/// cmov from that fold and emits no instruction.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Target/X86/ConditionalFaulting.h"
#include "muxopt/Target/X86/Passes.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-protect-write-backs"

STATISTIC(NumProtected, "Number of stores hidden from the cfcmov fold");

/// Whether \p V could become an extending load from where \p Store writes.
static bool mayNarrowReload(const Value *V, const StoreInst &Store) {
  const auto *I = dyn_cast<Instruction>(V);
  // A select that takes the load as it is makes a true write-back.
  if (!I || isa<CmpInst, PHINode, LoadInst>(I) ||
      (isa<SelectInst>(I) && I == Store.getValueOperand()))
    return false;
  return any_of(I->operand_values(), [&](const Value *Operand) {
    const auto *Load = dyn_cast<LoadInst>(Operand);
    if (!Load || !isSimpleAccess(*Load))
      return false;
    Address From = Address::of(*Load), To = Address::of(Store);
    // Different base values can still be one address once GEPs are lowered.
    return From.Base != To.Base || From.Offset == To.Offset;
  });
}

static bool mayBecomeCmov(const Value *V) {
  return isa<SelectInst, CallBase, CmpInst>(V) || V->getType()->isIntegerTy(1);
}

static bool wasBranch(const Value *V) {
  return isa<SelectInst>(V) && hasMark(*cast<SelectInst>(V), Mark::StaysFlat);
}

Change ProtectWriteBacksPass::rewrite(Function &F,
                                      FunctionAnalysisManager &FAM) {
  const auto &TTI = FAM.getResult<TargetIRAnalysis>(F);
  Change Result = Change::None;
  for (Instruction &I : instructions(F)) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || !hasConditionalForm(I, TTI) || !isSimpleAccess(I))
      continue;
    Value *Stored = Store->getValueOperand();
    if (!mayDependOn(Stored, mayBecomeCmov) ||
        !mayDependOn(
            Stored, [&](const Value *V) { return mayNarrowReload(V, *Store); }))
      continue;
    // Were the counter to skip this after flattening, it would add a fault.
    if (!mayDependOn(Stored, wasBranch) && !mayRewrite())
      continue;
    Type *Ty = Stored->getType();
    InlineAsm *Identity = InlineAsm::get(
        FunctionType::get(Ty, Ty, /*isVarArg=*/false), "",
        Ty->isFloatingPointTy() ? "=x,0" : "=r,0", /*hasSideEffects=*/false);
    CallInst *Hidden = IRBuilder<>(Store).CreateCall(Identity, Stored);
    Hidden->setDoesNotAccessMemory();
    Hidden->setDoesNotThrow();
    Store->setOperand(0, Hidden);
    ++NumProtected;
    Result = Change::Instructions;
  }
  return Result;
}
