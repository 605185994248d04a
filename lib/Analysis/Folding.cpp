//===- Folding.cpp - What follows if values are constant ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A forward pass folds all that it can with InstructionSimplify. A backward
/// pass keeps the folds that save enough, and finds the assumptions they need.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Folding.h"
#include "muxopt/Analysis/Work.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include <set>

using namespace llvm;
using namespace muxopt;

Outcome Specialization::getOdds() const {
  Outcome All{1, 0};
  for (const Assumption &A : Assumptions) {
    All.Prob *= A.Dominant.Odds.Prob;
    All.Miss += A.Dominant.Odds.Miss;
  }
  return All;
}

Folder::Folder(ArrayRef<Instruction *> Insts, const TargetTransformInfo &TTI,
               double JumpWork, Contents InMemory)
    : Insts(Insts), Sources(std::move(InMemory)) {
  Infos.reserve(Insts.size());
  const BasicBlock *CameFrom = nullptr;
  for (auto [Index, I] : enumerate(Insts)) {
    Info Own{static_cast<unsigned>(Index), std::max(I->getNumUses(), 1U),
             I->isTerminator() ? JumpWork : getWork(*I, TTI)};
    // What is stored is computed whoever else wants it.
    if (!isa<PHINode>(I) && none_of(I->users(), IsaPred<StoreInst>)) {
      Own.WithOperands = Own.Own;
      for (const Value *Operand : I->operand_values())
        Own.WithOperands +=
            getInfo(Operand).WithOperands / getInfo(Operand).NumUses;
    }
    Infos[I] = Own;
    if (auto *Phi = dyn_cast<PHINode>(I); Phi && CameFrom)
      Sources[I] = Phi->getIncomingValueForBlock(CameFrom);
    if (I->isTerminator())
      CameFrom = I->getParent();
  }
}

/// What \p I is known to equal if it has these operands, or null.
static Value *simplifyWith(Instruction &I, ArrayRef<Value *> Operands) {
  const DataLayout &DL = I.getDataLayout();
  if (Value *V = simplifyInstructionWithOperands(
          &I, Operands, SimplifyQuery(DL).getWithoutUndef()))
    return isa<UndefValue>(V) ? nullptr : V;
  // An OR of flags is saturated by a 1.
  if (I.getOpcode() == Instruction::Or)
    for (unsigned Side : {0, 1})
      if (auto *C = dyn_cast<ConstantInt>(Operands[Side]);
          C && computeKnownBits(Operands[1 - Side], DL)
                   .getMaxValue()
                   .isSubsetOf(C->getValue()))
        return C;
  return nullptr;
}

/// What \p V has folded to, or itself. A fold becomes a reason of \p Into.
Value *Folder::follow(Value *V, const FoldMap &Known, Fold &Into) const {
  const auto *It = Known.find(dyn_cast<Instruction>(V));
  if (It == Known.end())
    return V;
  Into.Reasons.push_back(It->first);
  Into.Gain += It->second.Gain / getInfo(V).NumUses;
  return It->second.To;
}

std::optional<Folder::Fold> Folder::foldArithmetic(Instruction &I,
                                                   const FoldMap &Known) const {
  SmallVector<Value *, 3> Operands(I.operand_values());
  SmallVector<std::pair<double, unsigned>, 3> Folded;
  for (auto [Number, Operand] : enumerate(Operands))
    if (const auto *It = Known.find(dyn_cast<Instruction>(Operand));
        It != Known.end()) {
      Folded.emplace_back(It->second.Gain, Number);
      Operand = It->second.To;
    }
  Value *To = simplifyWith(I, Operands);
  if (!To || To == &I)
    return std::nullopt;

  // `a & b` needs only one of them to be zero. Try to do without the one
  // that gains least first.
  sort(Folded);
  Fold Result{To, {}, getInfo(&I).Own};
  for (unsigned Number : make_second_range(Folded)) {
    Operands[Number] = I.getOperand(Number);
    if (simplifyWith(I, Operands) != To)
      Operands[Number] = follow(I.getOperand(Number), Known, Result);
  }
  for (const Value *Operand : I.operand_values())
    if (Operand != To && !is_contained(Result.Reasons, Operand))
      Result.Gain += getInfo(Operand).WithOperands / getInfo(Operand).NumUses;
  return Result;
}

std::optional<Folder::Fold> Folder::tryFold(Instruction &I,
                                            const FoldMap &Known) const {
  Fold Result{nullptr, {}, getInfo(&I).Own};
  if (Value *Source = Sources.lookup(&I)) {
    Result.To = follow(Source, Known, Result);
    // A load of anything but a constant is cheaper than a long-lived register.
    const bool Folds = isa<StoreInst>(I)
                           ? follow(I.getOperand(0), Known, Result) == Result.To
                           : isa<PHINode>(I) || isa<Constant>(Result.To);
    return Folds ? std::optional(Result) : std::nullopt;
  }
  if (auto *Br = dyn_cast<BranchInst>(&I); Br && Br->isConditional()) {
    Result.To = follow(Br->getCondition(), Known, Result);
    return isa<ConstantInt>(Result.To) ? std::optional(Result) : std::nullopt;
  }
  if (!I.getType()->isIntegerTy() || isa<PHINode, FreezeInst>(I) ||
      I.mayReadOrWriteMemory() || I.mayHaveSideEffects() ||
      (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
    return std::nullopt;
  return foldArithmetic(I, Known);
}

Specialization Folder::fold(ArrayRef<Assumption> Assumptions,
                            unsigned End) const {
  FoldMap Known;
  std::set<unsigned> Pending;
  auto Visit = [&](const Value *V) {
    if (unsigned Index = getInfo(V).Index; Index < End)
      Pending.insert(Index);
  };
  // A lone value is tested where it is computed; others are loaded for the
  // test.
  for (const Assumption &A : Assumptions) {
    Known.insert({A.Inst,
                  {A.Dominant.Value,
                   {},
                   Assumptions.size() == 1
                       ? 0
                       : getInfo(A.Inst).Own - param::AssumptionWork}});
    for_each(A.Inst->users(), Visit);
  }
  for_each(make_first_range(Sources), Visit);
  while (!Pending.empty()) {
    Instruction *I = Insts[Pending.extract(Pending.begin()).value()];
    if (isClaimed(I) || Known.contains(I))
      continue;
    if (std::optional<Fold> F = tryFold(*I, Known)) {
      Known.insert({I, std::move(*F)});
      for (const User *U : I->users())
        if (getInfo(U).Index > getInfo(I).Index)
          Visit(U);
    }
  }

  Specialization Result;
  DenseSet<const Value *> Needed;
  SmallVector<std::pair<Instruction *, Value *>> Kept;
  for (auto &[I, F] : reverse(drop_begin(Known, Assumptions.size()))) {
    if (!Needed.contains(I)) {
      const bool IsDead =
          !I->getType()->isVoidTy() &&
          all_of(I->users(), [&](const User *U) { return Needed.contains(U); });
      if (!I->isTerminator() && (F.Gain < param::MinFoldGain || IsDead))
        continue;
      Result.Saved += F.Gain;
    }
    Needed.insert(I);
    Needed.insert_range(F.Reasons);
    Kept.emplace_back(I, F.To);
  }
  for (auto &Entry : reverse(Kept))
    Result.Folds.insert(Entry);
  copy_if(Assumptions, std::back_inserter(Result.Assumptions),
          [&](const Assumption &A) { return Needed.contains(A.Inst); });
  return Result;
}

void Folder::claim(const Specialization &Done) {
  for (const Instruction *I : make_first_range(Done.Folds))
    Infos[I].IsClaimed = true;
}
