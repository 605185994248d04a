//===- Guard.cpp - Making an access harmless ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Mux/Guard.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/BranchMuxes.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Target/X86/ConditionalFaulting.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

/// More would make the function realign its stack.
static constexpr Align MaxSlotAlign = Align::Constant<16>();

Value *PathCondition::get(IRBuilderBase &B) const {
  if (!Negated)
    return Cond;
  if (auto *Cmp = dyn_cast<ICmpInst>(Cond))
    return B.CreateICmp(Cmp->getInversePredicate(), Cmp->getOperand(0),
                        Cmp->getOperand(1));
  return B.CreateNot(Cond);
}

Value *PathCondition::select(IRBuilderBase &B, Value *Then, Value *Else) const {
  if (Then == Else)
    return Then;
  return Negated ? B.CreateSelect(Cond, Else, Then)
                 : B.CreateSelect(Cond, Then, Else);
}

PathCondition PathCondition::within(IRBuilderBase &B,
                                    PathCondition Inner) const {
  if (!*this)
    return Inner;
  Value *Outer = get(B);
  return {B.CreateLogicalAnd(Outer, Inner.get(B))};
}

bool MemoryGuard::hasConditionalForm(const Instruction &Access) const {
  return muxopt::hasConditionalForm(Access, TTI);
}

Value *MemoryGuard::getZeros() {
  constexpr StringLiteral Name = "muxopt.zeros";
  Module &M = *F.getParent();
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  auto *Ty = ArrayType::get(Type::getInt8Ty(M.getContext()), MaxGuardedBytes);
  auto *Zeros = new GlobalVariable(M, Ty, /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage,
                                   Constant::getNullValue(Ty), Name);
  Zeros->setAlignment(MaxSlotAlign);
  return Zeros;
}

AllocaInst *MemoryGuard::getScratch(uint64_t Size) {
  // An integer, because an array would make the stack protector step in.
  uint64_t Bytes = std::max<uint64_t>(PowerOf2Ceil(Size), 8);
  Type *Ty = IntegerType::get(F.getContext(), Bytes * 8);
  if (!Scratch)
    Scratch = new AllocaInst(Ty, /*AddrSpace=*/0, "mux.scratch",
                             F.getEntryBlock().begin());
  if (Scratch->getAllocatedType()->getIntegerBitWidth() <= Bytes * 8) {
    Scratch->setAllocatedType(Ty);
    Scratch->setAlignment(std::min(Align(Bytes), MaxSlotAlign));
  }
  return Scratch;
}

void MemoryGuard::apply(Instruction &Access, PathCondition Path, Value *Else) {
  IRBuilder<> B(&Access);
  if (hasConditionalForm(Access)) {
    makeConditional(Access, Path.get(B), Else);
    return;
  }
  assert(!Else && "only a cfcmov can give another value than zero");

  // What was known of the value and of aliasing is not true of the stand-in.
  Access.dropUnknownNonDebugMetadata(getSpeculatableMarks(F.getContext()));
  auto Redirect = [&](Use &Ptr, Value *StandIn) {
    Ptr.set(Path.select(B, Ptr.get(), StandIn));
  };
  if (auto *Mem = dyn_cast<MemIntrinsic>(&Access)) {
    Mem->setAttributes({});
    Mem->setTailCall(false);
    Redirect(Mem->getRawDestUse(),
             getScratch(cast<ConstantInt>(Mem->getLength())->getZExtValue()));
    if (auto *Copy = dyn_cast<MemTransferInst>(Mem))
      Redirect(Copy->getRawSourceUse(), getZeros());
    return;
  }
  bool IsStore = isa<StoreInst>(Access);
  Value *StandIn = IsStore ? getScratch(Address::of(Access).Size) : getZeros();
  Redirect(Access.getOperandUse(IsStore), StandIn);
  setLoadStoreAlignment(
      &Access, std::min(getLoadStoreAlignment(&Access),
                        StandIn->getPointerAlignment(F.getDataLayout())));
}
