//===- Address.cpp - Addresses as base and offset -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace muxopt;

/// A cursor that is advanced in each of many statements makes a chain of
/// offsets as long as the function.
static constexpr unsigned MaxOffsets = 16;

Address Address::at(const Value *Ptr, uint64_t Size, const DataLayout &DL) {
  Address A{Ptr, 0, Size};
  for (unsigned Step = 0; Step != MaxOffsets; ++Step) {
    const auto *GEP = dyn_cast<GEPOperator>(A.Base);
    APInt More(DL.getIndexTypeSizeInBits(Ptr->getType()), 0);
    // Offsets stay small enough that no sum of them wraps.
    if (!GEP || !GEP->accumulateConstantOffset(DL, More) ||
        !More.isSignedIntN(More.getBitWidth() * 3 / 4))
      break;
    A.Base = GEP->getPointerOperand();
    A.Offset += More.getSExtValue();
  }
  return A;
}

Address Address::of(const Instruction &Access) {
  const DataLayout &DL = Access.getDataLayout();
  return at(getLoadStorePointerOperand(&Access),
            DL.getTypeStoreSize(getLoadStoreType(&Access)).getFixedValue(), DL);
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
  return isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic() &&
         !getLoadStoreType(&I)->isScalableTy();
}

bool muxopt::canTestEarly(const Instruction &I) {
  return isa<LoadInst>(I) && isSimpleAccess(I) &&
         I.getDataLayout().typeSizeEqualsStoreSize(I.getType()) &&
         isa<Argument, GlobalVariable>(Address::of(I).Base);
}
