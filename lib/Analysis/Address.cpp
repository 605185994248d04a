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
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

/// A cursor that is advanced in each of many statements makes a chain of
/// offsets as long as the function.
static constexpr unsigned MaxOffsets = 16;

/// Offsets stay small enough that no sum of them wraps.
static bool isSmall(const APInt &Offset) {
  return Offset.isSignedIntN(Offset.getBitWidth() * 3 / 4);
}

Address Address::at(const Value *Ptr, uint64_t Size, const DataLayout &DL) {
  Address A{Ptr, 0, Size};
  for (unsigned Step = 0; Step != MaxOffsets; ++Step) {
    const auto *GEP = dyn_cast<GEPOperator>(A.Base);
    APInt More(DL.getIndexTypeSizeInBits(Ptr->getType()), 0);
    if (!GEP || !GEP->accumulateConstantOffset(DL, More) || !isSmall(More))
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

/// What \p Index is on one side of its condition, if that is a constant.
static std::optional<APInt> getIndexOnSide(const Value *Index, unsigned Side) {
  const APInt *IfTrue = nullptr, *IfFalse = nullptr;
  if (match(Index, m_Select(m_Value(), m_APInt(IfTrue), m_APInt(IfFalse))))
    return Side ? *IfFalse : *IfTrue;
  if (const auto *Ext = dyn_cast<ZExtInst>(Index);
      Ext && Ext->getSrcTy()->isIntegerTy(1))
    return APInt(Ext->getType()->getIntegerBitWidth(), !Side);
  return std::nullopt;
}

std::optional<SelectedAddress> SelectedAddress::of(const Instruction &Access) {
  const DataLayout &DL = Access.getDataLayout();
  const Address Whole = Address::of(Access);
  auto At = [&](const Value *Ptr, int64_t More) {
    Address A = Address::at(Ptr, Whole.Size, DL);
    A.Offset += Whole.Offset + More;
    return A;
  };
  if (const auto *Select = dyn_cast<SelectInst>(Whole.Base))
    return SelectedAddress{
        Select,
        {At(Select->getTrueValue(), 0), At(Select->getFalseValue(), 0)}};

  const auto *GEP = dyn_cast<GetElementPtrInst>(Whole.Base);
  if (!GEP || none_of(GEP->indices(), IsaPred<SelectInst, ZExtInst>))
    return std::nullopt;
  const unsigned Bits = DL.getIndexTypeSizeInBits(GEP->getType());
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Fixed(Bits, 0);
  if (!GEP->collectOffset(DL, Bits, Scales, Fixed) || Scales.size() != 1)
    return std::nullopt;
  const auto &[Index, Scale] = Scales.front();
  SelectedAddress Result{dyn_cast<Instruction>(Index), {}};
  for (unsigned Side : {0, 1}) {
    std::optional<APInt> Known = getIndexOnSide(Index, Side);
    if (!Known)
      return std::nullopt;
    const APInt Offset = Fixed + Known->sextOrTrunc(Bits) * Scale;
    if (!isSmall(Offset))
      return std::nullopt;
    Result.Sides[Side] = At(GEP->getPointerOperand(), Offset.getSExtValue());
  }
  return Result;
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

bool muxopt::isFieldLoad(const Instruction &I) {
  if (!isa<LoadInst>(I) || !isSimpleAccess(I))
    return false;
  auto IsField = [](const Address &A) { return isa<Argument>(A.Base); };
  std::optional<SelectedAddress> Selected = SelectedAddress::of(I);
  return Selected ? all_of(Selected->Sides, IsField) : IsField(Address::of(I));
}

bool muxopt::canTestEarly(const Instruction &I) {
  return isa<LoadInst>(I) && isSimpleAccess(I) &&
         I.getDataLayout().typeSizeEqualsStoreSize(I.getType()) &&
         isa<Argument, GlobalVariable>(Address::of(I).Base);
}
