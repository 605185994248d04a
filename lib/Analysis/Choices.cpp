//===- Choices.cpp - Selects that may become jumps ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Choices.h"
#include "muxopt/IR/Marks.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

/// Past this depth, both searches answer that they have found a mask.
static constexpr unsigned MaxDepth = 6;

static bool mayBeMask(const Value &V, unsigned Depth) {
  if (isa<Constant>(V) || V.getType()->isIntegerTy(1))
    return true;
  if (const auto *Phi = dyn_cast<PHINode>(&V))
    return all_of(Phi->incoming_values(), IsaPred<Constant>);
  if (!isa<SelectInst, CastInst, FreezeInst>(V) &&
      !match(&V, m_c_BinOp(m_Value(), m_Constant())) &&
      !match(&V, m_CombineOr(m_And(m_Value(), m_Value()),
                             m_Or(m_Value(), m_Value()))))
    return false;
  return Depth == MaxDepth ||
         all_of(cast<User>(V).operand_values(), [&](const Value *Operand) {
           return mayBeMask(*Operand, Depth + 1);
         });
}

bool muxopt::mayBeMask(const Value &V) { return ::mayBeMask(V, 0); }

static bool isMadeOf(const Value &Cond,
                     function_ref<bool(const Value &)> IsKnown,
                     unsigned Depth) {
  if (IsKnown(Cond))
    return true;
  if (Depth == MaxDepth)
    return false;
  const Value *A = nullptr, *B = nullptr;
  if (match(&Cond, m_LogicalOp(m_Value(A), m_Value(B))))
    return isMadeOf(*A, IsKnown, Depth + 1) && isMadeOf(*B, IsKnown, Depth + 1);
  return match(&Cond, m_CombineOr(m_Not(m_Value(A)), m_Freeze(m_Value(A)))) &&
         isMadeOf(*A, IsKnown, Depth + 1);
}

bool muxopt::isMadeOf(const Value &Cond,
                      function_ref<bool(const Value &)> IsKnown) {
  return ::isMadeOf(Cond, IsKnown, 0);
}

bool muxopt::isChoiceCondition(const Value &Cond) {
  return isMadeOf(
      Cond, [](const Value &V) { return hasTag(V, Tag::ChoiceCondition); });
}

bool muxopt::isChoice(const SelectInst &Select) {
  return hasTag(Select, Tag::Choice) ||
         isChoiceCondition(*Select.getCondition());
}
