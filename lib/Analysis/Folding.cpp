//===- Folding.cpp - What follows if values are constant ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A forward pass folds all that it can with InstructionSimplify. A backward
/// pass keeps the folds that save enough, and finds the guards that they need.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Folding.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include <set>

using namespace llvm;
using namespace muxopt;

/// Testing a guard loads it and joins it with the others.
static constexpr double GuardWork = 2;
/// A fold that is used by unfolded code must save this much: it costs a phi.
static constexpr double MinGain = 1;

Folder::Folder(BasicBlock &BB, const TargetTransformInfo &TTI) {
  for (Instruction &I : BB) {
    double Work = getWork(I, TTI), Total = Work;
    if (!isa<PHINode>(I))
      for (const Value *Operand : I.operand_values())
        if (auto It = Indices.find(Operand); It != Indices.end())
          Total += Cone[It->second] / NumUses[It->second];
    Indices[&I] = Insts.size();
    Insts.push_back(&I);
    Own.push_back(Work);
    // What is stored is computed whoever else wants it.
    Cone.push_back(
        any_of(I.users(), IsaPred<StoreInst>) || isa<PHINode>(I) ? 0 : Total);
    NumUses.push_back(std::max(I.getNumUses(), 1U));
  }
}

Value *muxopt::simplifyWith(Instruction &I, ArrayRef<Value *> Operands) {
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

std::optional<Folder::Fold> Folder::tryFold(Instruction &I,
                                            const FoldMap &Known) const {
  if (!I.getType()->isIntegerTy() || isa<PHINode, FreezeInst>(I) ||
      I.mayReadOrWriteMemory() || I.mayHaveSideEffects() ||
      (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
    return std::nullopt;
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

  // `a & b` needs only one of them to be zero. The dearest goes first.
  sort(Folded);
  Fold Result{To, {}, Own[Indices.at(&I)]};
  for (auto [Gain, Number] : Folded) {
    Value *Assumed = std::exchange(Operands[Number], I.getOperand(Number));
    if (simplifyWith(I, Operands) == To)
      continue;
    Operands[Number] = Assumed;
    Result.Reasons.push_back(cast<Instruction>(I.getOperand(Number)));
    Result.Gain += Gain / NumUses[Indices.at(I.getOperand(Number))];
  }
  for (const Value *Operand : I.operand_values())
    if (auto It = Indices.find(Operand); It != Indices.end() && Operand != To &&
                                         !is_contained(Result.Reasons, Operand))
      Result.Gain += Cone[It->second] / NumUses[It->second];
  return Result;
}

MaskMux Folder::fold(ArrayRef<Assumption> Assumptions, unsigned End) const {
  FoldMap Known;
  std::set<unsigned> Pending;
  auto Add = [&](Instruction *I, Fold F) {
    Known.insert({I, std::move(F)});
    for (const User *U : I->users())
      if (auto It = Indices.find(U); It != Indices.end() && It->second < End)
        Pending.insert(It->second);
  };
  // A lone guard is tested where it is computed; others are loaded for the
  // test.
  const bool IsLone = Assumptions.size() == 1;
  for (auto [I, Value] : Assumptions)
    Add(I, {Value, {}, IsLone ? 0 : Own[Indices.at(I)] - GuardWork});
  while (!Pending.empty()) {
    Instruction *I = Insts[Pending.extract(Pending.begin()).value()];
    if (!isClaimed(I) && !Known.contains(I))
      if (std::optional<Fold> F = tryFold(*I, Known))
        Add(I, std::move(*F));
  }

  MaskMux Mux;
  DenseSet<const Value *> Needed;
  SmallVector<std::pair<Instruction *, Value *>> Kept;
  for (auto &[I, F] : reverse(drop_begin(Known, Assumptions.size()))) {
    if (!Needed.contains(I)) {
      if (F.Gain < MinGain ||
          all_of(I->users(), [&](const User *U) { return Needed.contains(U); }))
        continue;
      Mux.Saved += F.Gain;
    }
    Needed.insert(I);
    Needed.insert_range(F.Reasons);
    Kept.emplace_back(I, F.To);
  }
  for (auto &Entry : reverse(Kept))
    Mux.Folds.insert(Entry);
  copy_if(Assumptions, std::back_inserter(Mux.Guards),
          [&](const Assumption &A) { return Needed.contains(A.first); });
  return Mux;
}

void Folder::claim(const MaskMux &Mux) {
  Claimed.insert_range(make_first_range(Mux.Folds));
}
