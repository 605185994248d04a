//===- FloatGuard.cpp - Keep early floating point from trapping -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Mux/FloatGuard.h"
#include "muxopt/Analysis/Demand.h"
#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Target/X86/FloatSelects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-guard-floats"

STATISTIC(NumGuarded, "Number of floating-point operations guarded");

/// Whether \p C is an integer, or a float that is zero or normal. An operation
/// whose operands and result are all of this kind has not trapped.
static bool isOrdinary(const Constant *C) {
  if (C && C->getType()->isVectorTy())
    C = C->getSplatValue();
  const auto *Float = dyn_cast_or_null<ConstantFP>(C);
  return Float ? Float->isZero() || Float->getValue().isNormal()
               : isa_and_nonnull<ConstantInt>(C);
}

Constant *FloatGuard::getFallback(Value *V, PathCondition Path) const {
  auto *C = dyn_cast<Constant>(V);
  if (auto It = Fallbacks.find(V);
      It != Fallbacks.end() && It->second.Unless == Path)
    C = It->second.Value;
  return isOrdinary(C) ? C : nullptr;
}

void FloatGuard::noteZeroUnless(Value &V, PathCondition Path) {
  if (V.getType()->isFPOrFPVectorTy())
    Fallbacks[&V] = {Path, Constant::getNullValue(V.getType())};
}

void FloatGuard::apply(Instruction &I, PathCondition Path) {
  auto Inputs = make_range(I.op_begin(), I.op_end() - isa<CallBase>(I));
  // The result when Path is false, if each unknown float is replaced by
  // StandIn.
  auto Evaluate = [&](double StandIn) -> Constant * {
    SmallVector<Constant *, 4> Operands;
    for (Use &U : Inputs) {
      Constant *C = getFallback(U, Path);
      if (!C && !mayTrapOn(U))
        return nullptr;
      Operands.push_back(C ? C : ConstantFP::get(U->getType(), StandIn));
    }
    if (auto *Call = dyn_cast<CallBase>(&I))
      Operands.push_back(Call->getCalledFunction());
    Constant *Result =
        ConstantFoldInstOperands(&I, Operands, I.getDataLayout());
    return isOrdinary(Result) ? Result : nullptr;
  };
  // Zero is the cheaper to select. No operation traps if all its floats are 1.
  Constant *OnZero = Evaluate(0), *Result = OnZero ? OnZero : Evaluate(1);
  IRBuilder<> B(&I);
  SmallDenseMap<Value *, Value *, 4> Guarded;
  for (Use &U : Inputs) {
    if (!mayTrapOn(U) || (Result && getFallback(U, Path)))
      continue;
    Value *&Select = Guarded[U];
    if (!Select)
      Select = Path.select(B, U, ConstantFP::get(U->getType(), OnZero ? 0 : 1));
    U.set(Select);
  }
  Fallbacks[&I] = {Path, Result};
  addMark(I, Mark::Guarded);
  ++NumGuarded;
}

namespace {

/// Walks down a block, and computes guards in front of where it is.
class GuardBuilder {
public:
  explicit GuardBuilder(BasicBlock &BB) {
    for (auto [Index, I] : enumerate(BB)) {
      Place P{Index, isPure(I) ? 0 : Index + 1};
      for (const Value *Operand : I.operand_values())
        P.Earliest = std::max(P.Earliest, Ahead.lookup(Operand).Earliest);
      Ahead[&I] = P;
    }
  }

  void pass(const Instruction &I) {
    Reached = std::max(Reached, Ahead.lookup(&I).Earliest);
    Ahead.erase(&I);
  }

  /// Builds the guard for \p Wanted in front of \p I, and returns null. If a
  /// condition is computed further down, it only moves that above \p I and
  /// returns its first instruction, from which the walk must go on.
  Instruction *build(const Condition *Wanted, Instruction &I) {
    auto [It, IsNew] = Missing.try_emplace(&I);
    for (; IsNew && Wanted && !Built.contains(Wanted); Wanted = Wanted->Outer)
      It->second.push_back(Wanted);
    IRBuilder<> B(&I);
    for (; !It->second.empty(); It->second.pop_back()) {
      const Condition *C = It->second.back();
      if (Built.contains(C))
        continue;
      PathCondition Path = get(C->Outer);
      if (!Ahead.contains(C->Cond))
        Path = Path.within(B, {C->Cond, C->Negated});
      else if (Ahead[C->Cond].Earliest <= Reached)
        return hoist(*cast<Instruction>(C->Cond), I);
      // Else it waits for a later load or call, so the source, too, ran `I`
      // before it knew this condition.
      Built[C] = Path;
    }
    return nullptr;
  }

  PathCondition get(const Condition *C) const { return Built.lookup(C); }

private:
  struct Place {
    /// The instruction's first index, and the lowest that it could have.
    size_t Index = 0, Earliest = 0;
  };

  Instruction *hoist(Instruction &Cond, Instruction &Before) {
    SmallSetVector<Instruction *, 8> Needed;
    Needed.insert(&Cond);
    for (size_t Next = 0; Next != Needed.size(); ++Next)
      for (Value *Operand : Needed[Next]->operand_values())
        if (Ahead.contains(Operand))
          Needed.insert(cast<Instruction>(Operand));
    auto InOrder = Needed.takeVector();
    sort(InOrder, [&](const Value *X, const Value *Y) {
      return Ahead.at(X).Index < Ahead.at(Y).Index;
    });
    for (Instruction *I : InOrder)
      I->moveBefore(Before.getIterator());
    return InOrder.front();
  }

  /// The instructions that the walk has yet to pass.
  DenseMap<const Value *, Place> Ahead;
  size_t Reached = 0;
  DenseMap<const Condition *, PathCondition> Built;
  /// The conditions that each operation still waits for, the outermost last.
  DenseMap<const Instruction *, SmallVector<const Condition *, 0>> Missing;
};

} // namespace

bool FloatGuard::guardSelected(BasicBlock &BB, bool IsRecorded) {
  if (none_of(BB, mayTrapInFloat))
    return false;
  // Instruction selection splits a branch on `a && b`, as it does in stock
  // LLVM.
  SmallPtrSet<const Value *, 4> Split;
  if (!IsRecorded && isa<BranchInst>(BB.getTerminator()) &&
      getHint(*BB.getTerminator()) <= Hint::Predictable &&
      !hasMark(*BB.getTerminator(), Mark::MergedTest))
    Split.insert(BB.getTerminator());
  BlockDemand Demand(BB, [&](const Instruction &Mux) {
    if (match(&Mux, m_LogicalOp()) && Mux.hasOneUse() &&
        Split.contains(Mux.user_back())) {
      Split.insert(&Mux);
      return false;
    }
    // Stock LLVM runs both sides of these too.
    const auto *Select = dyn_cast<SelectInst>(&Mux);
    return !Select || !hasNativeForm(*Select) || hasBranchWeightMD(Mux) ||
           any_of(drop_begin(Mux.operand_values()), [&](const Value *V) {
             return isa<Instruction>(V) &&
                    TTI.isExpensiveToSpeculativelyExecute(cast<Instruction>(V));
           });
  });

  GuardBuilder Builder(BB);
  bool Changed = false;
  for (Instruction *I = &BB.front(); I;) {
    const Condition *Wanted = Demand.getCondition(*I);
    if (Wanted && mayTrapInFloat(*I) && !hasMark(*I, Mark::Guarded)) {
      Changed = true;
      if (Instruction *Hoisted = Builder.build(Wanted, *I)) {
        I = Hoisted;
        continue;
      }
      if (PathCondition Path = Builder.get(Wanted); Path && mayRewrite())
        apply(*I, Path);
    }
    Builder.pass(*I);
    I = I->getNextNode();
  }
  return Changed;
}
