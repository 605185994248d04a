//===- Address.cpp - Addresses as base and offset -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

Address Address::of(const Instruction &Access) {
  const DataLayout &DL = Access.getDataLayout();
  const Value *Ptr = getLoadStorePointerOperand(&Access);
  uint64_t Size =
      DL.getTypeStoreSize(getLoadStoreType(&Access)).getKnownMinValue();
  APInt Offset(DL.getIndexTypeSizeInBits(Ptr->getType()), 0);
  const Value *Base = Ptr->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  // The same number means other bytes in another address space. Offsets stay
  // small enough that adding a size to them cannot overflow.
  if (Base->getType() != Ptr->getType() || !Offset.isSignedIntN(48))
    return {Ptr, 0, Size};
  return {Base, Offset.getSExtValue(), Size};
}

bool muxopt::isSameLocation(const Instruction &A, const Instruction &B) {
  if (getLoadStoreType(&A) != getLoadStoreType(&B))
    return false;
  Address X = Address::of(A), Y = Address::of(B);
  if (X.Offset != Y.Offset)
    return false;
  const auto *GEPX = dyn_cast<GetElementPtrInst>(X.Base);
  const auto *GEPY = dyn_cast<GetElementPtrInst>(Y.Base);
  return X.Base == Y.Base ||
         (GEPX && GEPY && GEPX->isIdenticalToWhenDefined(GEPY));
}

bool muxopt::isSimpleAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic();
}

bool muxopt::canTestEarly(const Instruction &I) {
  return isa<LoadInst>(I) && isSimpleAccess(I) &&
         I.getDataLayout().typeSizeEqualsStoreSize(I.getType()) &&
         isa<Argument, GlobalVariable>(Address::of(I).Base);
}
