//===- Demand.cpp - When a value is wanted --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Demand.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static unsigned getDepth(const Condition *C) { return C ? C->Depth : 0; }

/// The skips form a skew-binary number system, so their lengths depend only on
/// the depth.
static const Condition *getSkip(const Condition *Outer) {
  const Condition *Far = Outer ? Outer->Skip : nullptr;
  return Far && Outer->Depth - Far->Depth == Far->Depth - getDepth(Far->Skip)
             ? Far->Skip
             : Outer;
}

static const Condition *getCommon(const Condition *A, const Condition *B) {
  while (A && B && A != B) {
    if (A->Depth < B->Depth)
      std::swap(A, B);
    if (A->Depth > B->Depth)
      A = getDepth(A->Skip) >= B->Depth ? A->Skip : A->Outer;
    else if (A->Skip != B->Skip)
      std::tie(A, B) = std::pair(A->Skip, B->Skip);
    else
      std::tie(A, B) = std::pair(A->Outer, B->Outer);
  }
  return A == B ? A : nullptr;
}

/// The operand of \p I that says whether the others are used, if it is a mux.
static std::optional<unsigned> getDecider(const Instruction &I) {
  if (!isa<SelectInst, BinaryOperator>(I) ||
      !I.getOperand(0)->getType()->isIntegerTy(1))
    return std::nullopt;
  if (isa<SelectInst>(I))
    return 0;
  if (!match(&I, m_LogicalOp()))
    return std::nullopt;
  // InstCombine reorders the operands of `a && b`, but `a` is computed first.
  auto GetLocal = [&](unsigned Operand) {
    const auto *Def = dyn_cast<Instruction>(I.getOperand(Operand));
    return Def && Def->getParent() == I.getParent() ? Def : nullptr;
  };
  return GetLocal(0) && (!GetLocal(1) || GetLocal(1)->comesBefore(GetLocal(0)));
}

BlockDemand::BlockDemand(BasicBlock &BB,
                         function_ref<bool(const Instruction &)> Counts) {
  // Users come later in the block, so they have their answers already.
  for (const Instruction &I : reverse(BB)) {
    if (!isPure(I) || I.use_empty())
      continue;
    const Condition *Common = getCondition(*I.use_begin());
    for (const Use &U : drop_begin(I.uses()))
      Common = getCommon(Common, getCondition(U));
    if (Common)
      Demands[&I] = Common;
    if (std::optional<unsigned> Decider = getDecider(I); Decider && Counts(I))
      Deciders[&I] = *Decider;
  }
}

const Condition *BlockDemand::getCondition(const Use &U) {
  const auto *User = cast<Instruction>(U.getUser());
  const Condition *Outer = getCondition(*User);
  auto Decider = Deciders.find(User);
  if (Decider == Deciders.end() || Decider->second == U.getOperandNo())
    return Outer;
  Value *Cond = User->getOperand(Decider->second);
  const bool Negated =
      U.getOperandNo() == 2 || User->getOpcode() == Instruction::Or;
  const Condition *&Result = Unique[{Outer, Cond, Negated}];
  if (!Result)
    Result = &Storage.emplace_back(
        Condition{Outer, Cond, Negated, getDepth(Outer) + 1, getSkip(Outer)});
  return Result;
}
