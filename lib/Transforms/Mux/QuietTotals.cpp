//===- QuietTotals.cpp - Totals that a neutral step leaves alone ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Mux/QuietTotals.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static constexpr unsigned MaxCopies = 64;

bool muxopt::isMultiplyAdd(const Value *V) {
  return match(V, m_CombineOr(m_Intrinsic<Intrinsic::fmuladd>(),
                              m_Intrinsic<Intrinsic::fma>()));
}

static bool isNeverSignalling(const Value *V) {
  return isa<BinaryOperator, SIToFPInst, UIToFPInst, FPExtInst, FPTruncInst>(
             V) ||
         isMultiplyAdd(V);
}

/// Whether \p V only passes on the bits of one of its operands.
static bool isCopy(const Value *V) { return isa<PHINode, SelectInst>(V); }

/// Whether \p Accepts holds for each use by which bits enter the copies that
/// lead to \p Total.
static bool allSources(Value &Total, function_ref<bool(const Use &)> Accepts) {
  SmallSetVector<User *, 16> Copies;
  Copies.insert(cast<User>(&Total));
  for (size_t Next = 0; Next != Copies.size(); ++Next) {
    User *Copy = Copies[Next];
    for (const Use &U : drop_begin(Copy->operands(), isa<SelectInst>(Copy)))
      if (!Accepts(U)) {
        if (!isCopy(U) || Copies.size() == MaxCopies)
          return false;
        Copies.insert(cast<User>(U));
      }
  }
  return true;
}

/// Collects \p Total and its copies in \p L. Returns false if anything else
/// there could tell a quiet NaN from a signalling one.
static bool findCopies(PHINode &Total, const Loop &L,
                       SmallSetVector<Value *, 16> &Copies) {
  Copies.insert(&Total);
  for (size_t Next = 0; Next != Copies.size(); ++Next)
    for (User *U : Copies[Next]->users()) {
      if (!L.contains(cast<Instruction>(U)) || isNeverSignalling(U))
        continue;
      if (!isCopy(U) || Copies.size() == MaxCopies)
        return false;
      Copies.insert(U);
    }
  return true;
}

static Value *createQuiet(IRBuilderBase &B, Value *V) {
  Type *Ty = V->getType(), *IntTy = B.getIntNTy(Ty->getScalarSizeInBits());
  Value *IsSignalling = B.CreateZExt(B.createIsFPClass(V, fcSNan), IntTy);
  // The highest bit of the fraction.
  Value *QuietBit = B.CreateShl(IsSignalling, Ty->getFPMantissaWidth() - 2);
  return B.CreateBitCast(B.CreateOr(B.CreateBitCast(V, IntTy), QuietBit), Ty);
}

namespace {

/// Works out whether a copy of a total still holds the first value.
class FirstValueFlags {
public:
  FirstValueFlags(const SmallSetVector<Value *, 16> &Copies,
                  const PHINode &Total, const BasicBlock &Preheader)
      : Copies(Copies), Total(Total), Preheader(Preheader) {}

  Value *get(Value *V) {
    if (!Copies.contains(V))
      return ConstantInt::getFalse(V->getContext());
    if (Value *Known = Flags.lookup(V))
      return Known;
    IRBuilder<> B(cast<Instruction>(V));
    if (auto *Select = dyn_cast<SelectInst>(V)) {
      Value *IfTrue = get(Select->getTrueValue());
      Value *IfFalse = get(Select->getFalseValue());
      // Going round the loop may have led back here.
      Value *&Flag = Flags[V];
      if (!Flag)
        Flag = createSelectLike(B, *Select, IfTrue, IfFalse);
      return Flag;
    }
    auto *Phi = cast<PHINode>(V);
    PHINode *Flag = B.CreatePHI(B.getInt1Ty(), Phi->getNumIncomingValues());
    Flags[V] = Flag;
    for (auto [In, From] : zip_equal(Phi->incoming_values(), Phi->blocks()))
      Flag->addIncoming(
          Phi == &Total && From == &Preheader ? B.getTrue() : get(In), From);
    return Flag;
  }

private:
  const SmallSetVector<Value *, 16> &Copies;
  const PHINode &Total;
  const BasicBlock &Preheader;
  DenseMap<const Value *, Value *> Flags;
};

} // namespace

bool QuietTotals::quietStart(PHINode &Total, Loop &L) {
  SmallSetVector<Value *, 16> Copies;
  if (!L.isInnermost() || Total.getType()->isVectorTy() || F.hasOptSize() ||
      !findCopies(Total, L, Copies))
    return false;
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  ChangedCFG = true;
  formDedicatedExitBlocks(&L, &DT, &LI, /*MSSAU=*/nullptr,
                          /*PreserveLCSSA=*/false);
  BasicBlock *Preheader = getOrInsertPreheader(L, FAM);
  if (!Preheader || !L.hasDedicatedExits())
    return false;
  formLCSSA(L, DT, &LI, /*SE=*/nullptr);

  SmallSetVector<PHINode *, 4> Results;
  for (Value *Copy : Copies)
    for (User *U : Copy->users())
      if (!L.contains(cast<Instruction>(U)))
        Results.insert(cast<PHINode>(U));
  Copies.insert_range(Results);
  FirstValueFlags Flags(Copies, Total, *Preheader);
  Value *First = Total.getIncomingValueForBlock(Preheader);
  for (PHINode *Result : Results) {
    Value *IsFirst = Flags.get(Result);
    BasicBlock *Exit = Result->getParent();
    auto *Fixed = SelectInst::Create(IsFirst, First, Result, "",
                                     Exit->getFirstInsertionPt());
    Result->replaceUsesWithIf(Fixed,
                              [&](Use &U) { return U.getUser() != Fixed; });
  }
  IRBuilder<> B(Preheader->getTerminator());
  Value *Start = createQuiet(B, First);
  Total.setIncomingValueForBlock(Preheader, Start);
  Starts.insert(Start);
  return true;
}

bool QuietTotals::makeQuiet(Value &Total, Loop &L) {
  auto IsQuiet = [&](const Value *V) {
    const APFloat *C = nullptr;
    return match(V, m_APFloat(C)) ? !C->isSignaling()
                                  : isNeverSignalling(V) || Starts.contains(V);
  };
  if (!isCopy(&Total))
    return IsQuiet(&Total);
  if (allSources(Total, IsQuiet))
    return true;
  // Else all that is unknown must enter the loop through one phi.
  PHINode *Carried = nullptr;
  auto IsQuietOrFirst = [&](const Use &U) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    if (!Phi || Phi->getParent() != L.getHeader() ||
        L.contains(Phi->getIncomingBlock(U)) || (Carried && Carried != Phi))
      return IsQuiet(U);
    Carried = Phi;
    return true;
  };
  return allSources(Total, IsQuietOrFirst) && Carried &&
         quietStart(*Carried, L);
}
