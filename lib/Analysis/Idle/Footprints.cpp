//===- Footprints.cpp - The bytes that code may touch ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/Footprints.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace muxopt;

/// An address that takes more steps than this to follow is unknown.
static constexpr unsigned MaxSteps = 256;
/// So is one at the end of a longer chain of pointers.
static constexpr unsigned MaxDepth = 8;

static bool isOffset(const Value *V) {
  const auto *GEP = dyn_cast<GetElementPtrInst>(V);
  return GEP && GEP->hasAllConstantIndices();
}

Value *muxopt::stripOffset(Value *V) {
  // Only the first link of a chain is free, as a chain may be very long.
  return isOffset(V) && !isOffset(cast<User>(V)->getOperand(0))
             ? cast<User>(V)->getOperand(0)
             : V;
}

/// Offsets are small enough that no sum or product of two overflows, and that
/// the distance between two fits a table.
static bool isSmall(std::pair<int64_t, int64_t> Range) {
  return Range.first <= Range.second && isInt<31>(Range.first) &&
         isInt<31>(Range.second);
}

/// Adds the values that \p Index may have, as closed intervals.
bool Footprints::addValues(Value *Index, unsigned &Budget, bool &IsEstimate,
                           SmallVectorImpl<Interval> &Values) const {
  if (!Budget || !Index->getType()->isIntegerTy(64))
    return false;
  --Budget;
  auto Follow = [&](Value *V) {
    return addValues(V, Budget, IsEstimate, Values);
  };
  // LLVM turns a choice of fields into a choice of offsets.
  if (auto *Select = dyn_cast<SelectInst>(Index))
    return Follow(Select->getTrueValue()) && Follow(Select->getFalseValue());
  if (auto *Phi = dyn_cast<PHINode>(Index);
      Phi && !isa<SCEVAddRecExpr>(SE.getSCEV(Phi)))
    return all_of(Phi->incoming_values(), Follow);

  const std::optional<BoundedIndex> Bounded = getBoundedIndex(*Index);
  ConstantRange Range =
      SE.getSignedRange(SE.getSCEV(Bounded ? Bounded->Index : Index));
  if (Bounded)
    Range = Range.intersectWith({APInt(64, 0), APInt(64, Bounded->Count)});
  IsEstimate |=
      !(Bounded && isUInt<31>(Bounded->Count)) && !Range.isSingleElement();
  Values.emplace_back(Range.getSignedMin().getSExtValue(),
                      Range.getSignedMax().getSExtValue());
  return !Range.isEmptySet() && isSmall(Values.back());
}

/// Sets \p Offsets to what \p GEP may add to its pointer.
bool Footprints::addOffsets(GEPOperator &GEP, unsigned &Budget,
                            bool &IsEstimate,
                            SmallVectorImpl<Interval> &Offsets) const {
  SmallMapVector<Value *, APInt, 4> Terms;
  APInt Fixed(64, 0);
  if (!GEP.collectOffset(DL, 64, Terms, Fixed))
    return false;
  Offsets.emplace_back(Fixed.getSExtValue(), Fixed.getSExtValue());
  for (const auto &[Index, Factor] : Terms) {
    const int64_t Scale = Factor.getSExtValue();
    SmallVector<Interval, 4> Values, Sums;
    if (!isSmall({0, Scale}) || !all_of(Offsets, isSmall) ||
        !addValues(Index, Budget, IsEstimate, Values) ||
        Offsets.size() * Values.size() > Budget)
      return false;
    for (const Interval &Sum : Offsets)
      for (const auto &[Low, High] : Values)
        Sums.emplace_back(Sum.first + (Low * Scale),
                          Sum.second + (High * Scale));
    Offsets = std::move(Sums);
  }
  return true;
}

/// Adds \p Bytes, which may be measured from any pointer, as extents of bases.
bool Footprints::addExtents(Extent Bytes, unsigned &Budget,
                            Footprint &Result) const {
  Value *Ptr = Bytes.Base;
  if (!Budget || !isSmall({Bytes.Begin, Bytes.End}) ||
      Ptr->getType() != PointerType::getUnqual(Ptr->getContext()))
    return false;
  --Budget;
  auto Follow = [&](Value *Next, Interval By = {0, 0}) {
    return isSmall(By) &&
           addExtents({Next, Bytes.Begin + By.first, Bytes.End + By.second,
                       Bytes.IsWrite, Bytes.IsEstimate},
                      Budget, Result);
  };

  if (auto *GEP = dyn_cast<GEPOperator>(Ptr)) {
    SmallVector<Interval, 4> Offsets;
    return addOffsets(*GEP, Budget, Bytes.IsEstimate, Offsets) &&
           all_of(Offsets, [&](Interval Offset) {
             return Follow(GEP->getPointerOperand(), Offset);
           });
  }
  if (auto *Select = dyn_cast<SelectInst>(Ptr))
    return Follow(Select->getTrueValue()) && Follow(Select->getFalseValue());
  if (auto *Phi = dyn_cast<PHINode>(Ptr)) {
    const auto *Cursor = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Phi));
    // A base that is loaded on one path may have no value at the access, or a
    // newer one than the phi took.
    auto IsSteady = [&](const Extent &E) {
      return SE.properlyDominates(SE.getUnknown(E.Base), Phi->getParent());
    };
    if (const size_t Earlier = Result.Extents.size(); !Cursor)
      return all_of(Phi->incoming_values(), Follow) &&
             all_of(drop_begin(Result.Extents, Earlier), IsSteady);
    const auto *Start = dyn_cast<SCEVUnknown>(SE.getPointerBase(Cursor));
    const ConstantRange Range = SE.getSignedRange(SE.removePointerBase(Cursor));
    Bytes.IsEstimate = true;
    return Start &&
           Follow(Start->getValue(), {Range.getSignedMin().getSExtValue(),
                                      Range.getSignedMax().getSExtValue()});
  }

  if (auto *Var = dyn_cast<GlobalVariable>(Ptr)) {
    if (Var->isConstant())
      return true;
    if (Var->isThreadLocal())
      return false;
  } else if (auto *Local = dyn_cast<AllocaInst>(Ptr)) {
    const std::optional<TypeSize> Size = Local->getAllocationSize(DL);
    if (!Local->isStaticAlloca() || !Size || Size->isScalable())
      return false;
    Bytes.Begin = std::max<int64_t>(Bytes.Begin, 0);
    Bytes.End =
        std::min(Bytes.End, static_cast<int64_t>(Size->getFixedValue()));
    if (Bytes.Begin >= Bytes.End)
      return false;
  } else if (!isa<Argument>(Ptr) && !Fields.contains(Ptr)) {
    return false;
  }
  Result.Extents.push_back(Bytes);
  return true;
}

/// Whether a value of type \p Ty can be kept in a frame.
static bool canStore(Type *Ty) {
  return Ty->isVoidTy() || (Ty->isSized() && !Ty->isScalableTy() &&
                            !Ty->isX86_AMXTy() && !Ty->isTargetExtTy());
}

/// Whether \p I may depend on the rounding mode, or raise an exception flag.
static bool usesFloatUnit(const Instruction &I) {
  auto IsFloat = [](const Value *V) {
    return V->getType()->isFPOrFPVectorTy();
  };
  return isa<BinaryOperator, CastInst, CmpInst, CallInst>(I) &&
         !isa<BitCastInst>(I) &&
         (IsFloat(&I) || any_of(I.operand_values(), IsFloat));
}

/// Whether \p I lies between a floating-point operation and the last code in
/// its block that depends on it. LLVM may have taken the operation out of a
/// branch, and only code that stays in one block can be kept from trapping. \p
/// Ahead carries the users that are still to come from one instruction to the
/// next.
static bool isAmidFloats(const Instruction &I,
                         SmallPtrSetImpl<const User *> &Ahead) {
  if (!Ahead.erase(&I) && !usesFloatUnit(I))
    return !Ahead.empty();
  for (const User *U : I.users())
    if (cast<Instruction>(U)->getParent() == I.getParent() && !isa<PHINode>(U))
      Ahead.insert(U);
  return true;
}

Footprint Footprints::compute(Instruction &I) {
  if (isa<AssumeInst, NoAliasScopeDeclInst, LifetimeIntrinsic>(I))
    return {Footprint::Ignorable};
  if (!canStore(I.getType()) ||
      any_of(I.operand_values(), [](const Value *Operand) {
        // The linker may discard a label along with its function.
        return isa<BlockAddress>(Operand) ||
               (isa<Instruction, Argument>(Operand) &&
                !canStore(Operand->getType()));
      }))
    return {Footprint::Barrier};
  // A terminator with one successor is taken to have no condition.
  if (isa<SwitchInst>(I) && I.getNumSuccessors() == 1)
    return {Footprint::Barrier};

  Footprint Result;
  auto Add = [&](Value *Ptr, const ConstantRange &Size, bool IsWrite) {
    unsigned Budget = MaxSteps;
    const auto Most =
        static_cast<int64_t>(Size.getUnsignedMax().getZExtValue());
    return Most && addExtents({Ptr, 0, Most, IsWrite, !Size.isSingleElement()},
                              Budget, Result);
  };
  if (isSimpleAccess(I)) {
    if (Add(getLoadStorePointerOperand(&I),
            APInt(64, DL.getTypeStoreSize(getLoadStoreType(&I))),
            isa<StoreInst>(I)))
      return Result;
    return {isa<LoadInst>(I) ? Footprint::ReadsAnywhere : Footprint::Barrier};
  }
  LibFunc Callee = NotLibFunc;
  const bool IsComparison =
      isa<CallInst>(I) && TLI.getLibFunc(cast<CallInst>(I), Callee) &&
      (Callee == LibFunc_memcmp || Callee == LibFunc_bcmp);
  if (IsComparison ||
      (isa<MemSetInst, MemTransferInst>(I) && !I.isVolatile())) {
    const ConstantRange Length =
        SE.getUnsignedRange(SE.getSCEV(I.getOperand(2)));
    if (Add(I.getOperand(0), Length, !IsComparison) &&
        (isa<MemSetInst>(I) || Add(I.getOperand(1), Length, false)))
      return Result;
    return {Footprint::Barrier};
  }
  // The result of any other call may depend on more than its operands, such as
  // on the thread or the stack.
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
      (Call && Call->doesNotAccessMemory() && !Call->mayHaveSideEffects() &&
       Call->hasFnAttr(Attribute::Speculatable) &&
       !Call->getType()->isPointerTy()) ||
      getBoundedIndex(I))
    return {Footprint::Known};
  return {isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
              PHINode, GetElementPtrInst, FreezeInst, ExtractValueInst,
              InsertValueInst, ExtractElementInst, InsertElementInst,
              ShuffleVectorInst, BranchInst, SwitchInst>(I)
              ? Footprint::Known
              : Footprint::Barrier};
}

const Value *Footprints::getLeader(const Value *Base) const {
  auto It = Fields.find(Base);
  return It == Fields.end() ? Base : It->second.Leader;
}

void Footprints::noteField(LoadInst &Load, const Footprint &Print) {
  if (!Load.getType()->isPointerTy() || Print.Extents.size() != 1)
    return;
  // A choice between a field and a constant has one extent too.
  const Extent &Place = Print.Extents.front();
  const Address Exact = Address::of(Load);
  const auto Parent = Fields.find(Place.Base);
  const unsigned Depth = Parent == Fields.end() ? 1 : Parent->second.Depth + 1;
  if (Exact.Base != Place.Base || Depth > MaxDepth)
    return;
  Fields[&Load] = {
      Place,
      Leaders.try_emplace({getLeader(Place.Base), Place.Begin}, &Load)
          .first->second,
      Depth};
}

/// An estimate lies within its object if other accesses show that the object
/// reaches so far.
void Footprints::confirmEstimates() {
  DenseMap<const Value *, int64_t> Sizes;
  for (const Footprint &Print : make_second_range(Prints))
    for (const Extent &E : Print.Extents)
      if (int64_t &Size = Sizes[getLeader(E.Base)]; !E.IsEstimate)
        Size = std::max(Size, E.End);
  for (Footprint &Print : make_second_range(Prints))
    for (Extent &E : Print.Extents)
      E.MayOverrun =
          E.IsEstimate && (E.Begin < 0 || (E.End > Sizes[getLeader(E.Base)] &&
                                           static_cast<uint64_t>(E.End) >
                                               getReadableBytes(*E.Base)));
}

Footprints::Footprints(Function &F, ScalarEvolution &SE,
                       const TargetLibraryInfo &TLI)
    : DL(F.getDataLayout()), SE(SE), TLI(TLI) {
  DenseMap<const Value *, unsigned> Accesses;
  SmallPtrSet<const User *, 8> FloatUsers;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      Footprint Print = compute(I);
      if (isAmidFloats(I, FloatUsers) && Print.Kind != Footprint::Ignorable)
        Print = {Footprint::Barrier};
      if (auto *Load = dyn_cast<LoadInst>(&I))
        noteField(*Load, Print);
      for (const Extent &E : Print.Extents) {
        auto It = Fields.find(E.Base);
        if (It != Fields.end())
          It->second.Accesses.push_back(&I);
        for (; It != Fields.end(); It = Fields.find(It->second.Place.Base))
          Accesses[It->second.Leader] +=
              isa<LoadInst>(I) ? 1 : param::MinBaseReads;
      }
      if (Print.Kind != Footprint::Known || !Print.Extents.empty())
        Prints[&I] = std::move(Print);
    }
  confirmEstimates();
  // A pointer that is seldom used may well lead into a container, and change
  // all the time.
  for (Footprint &Print : make_second_range(Prints))
    if (any_of(Print.Extents, [&](const Extent &E) {
          return Fields.contains(E.Base) &&
                 Accesses[getLeader(E.Base)] < param::MinBaseReads;
        }))
      Print = {Footprint::ReadsAnywhere};
}

ArrayRef<const Instruction *>
Footprints::getAccesses(const Instruction &Base) const {
  auto It = Fields.find(&Base);
  return It == Fields.end() ? ArrayRef<const Instruction *>()
                            : It->second.Accesses;
}

const Footprint &Footprints::get(const Instruction &I) const {
  static const Footprint Arithmetic;
  auto It = Prints.find(&I);
  return It == Prints.end() ? Arithmetic : It->second;
}
