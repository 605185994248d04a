//===- SelectAddends.cpp - Take a select off a running total --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A blend on a running total makes each iteration wait for the blend as well
/// as for the addition. A blend on the addend is off that chain, and needs no
/// guard:
///
///     %sum = fadd %total, %x                  %add = select %c, %x, -0.0
///     %new = select %c, %sum, %total    =>    %new = fadd %total, %add
///
/// The bits are the same, since adding -0.0 keeps even the sign of a zero. So
/// it is with subtracting 0.0, and with multiplying or dividing by 1.0.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Operands.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "muxopt/Transforms/Mux/QuietTotals.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-select-addends"

STATISTIC(NumMoved, "Number of selects moved from a total to its addend");

/// The value of an operand with which \p Step gives back its total. Null if the
/// operand can stay as it is.
static Constant *getNeutral(const Instruction &Step, unsigned Operand) {
  if (!isMultiplyAdd(&Step))
    return ConstantExpr::getBinOpIdentity(Step.getOpcode(), Step.getType(),
                                          /*AllowRHSConstant=*/true);
  // The product has to be -0.0.
  const APFloat *Factor = nullptr;
  if (match(Step.getOperand(1), m_APFloat(Factor)) && Factor->isFinite())
    return Operand ? nullptr
                   : ConstantFP::getZero(Step.getType(), !Factor->isNegative());
  return ConstantFP::getZero(Step.getType(), /*Negative=*/Operand == 0);
}

/// The operands of \p I that can be a total.
static SmallVector<unsigned, 2> getTotalOperands(const Instruction &I) {
  // Moving a select would change which operations are fused, and so round once.
  if (isa<FPMathOperator>(I) && I.hasAllowContract() && !I.hasAllowReassoc())
    return {};
  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FMul:
    return {0, 1};
  case Instruction::FSub:
  case Instruction::FDiv:
    return {0};
  default:
    return SmallVector<unsigned, 2>(isMultiplyAdd(&I), 2);
  }
}

namespace {

/// A select of a total, or of that total after a few steps.
class ConditionalSteps {
public:
  /// \p Kept is the operand of \p Select that is the old total.
  ConditionalSteps(SelectInst &Select, unsigned Kept)
      : Root(Select), Total(Select.getOperand(Kept)) {}

  bool find() { return trace(&Root, 0) && !Steps.empty(); }

  /// Whether no condition or addend waits for what \p IsCarried accepts.
  bool needsOnlyTotalFrom(ValuePredicate IsCarried) const {
    auto Waits = [&](const Value *V) { return mustDependOn(V, IsCarried); };
    return none_of(
               Tests,
               [&](const Test &T) { return Waits(T.Mux->getCondition()); }) &&
           none_of(Steps, [&](const Step &S) {
             return any_of(S.Inst->operands(), [&](const Use &U) {
               return U.getOperandNo() != S.TotalOperand && Waits(U);
             });
           });
  }

  /// Returns what replaces the select.
  Value *rewrite() const {
    IRBuilder<> B(&Root);
    Value *Result = Total;
    for (const Step &S : reverse(Steps)) {
      Instruction *New = S.Inst->clone();
      New->andIRFlags(&Root);
      New->dropUBImplyingAttrsAndMetadata();
      for (Use &U :
           make_range(New->op_begin(), New->op_end() - isa<CallBase>(New))) {
        if (U.getOperandNo() == S.TotalOperand)
          U = Result;
        else if (Constant *Neutral = getNeutral(*S.Inst, U.getOperandNo()))
          U = selectAddend(B, S, U, Neutral);
      }
      Result = B.Insert(New);
    }
    return Result;
  }

private:
  static constexpr unsigned MaxDepth = 6;
  /// A select, and the value of its condition for which it takes the steps.
  struct Test {
    SelectInst *Mux;
    bool IsTrue;
  };
  struct Step {
    Instruction *Inst;
    unsigned TotalOperand;
    /// It is taken if this many of the first tests pass.
    size_t NumTests;
  };

  /// Follows \p V back to the total, and notes the tests and steps on the way.
  bool trace(Value *V, unsigned Depth) {
    V = stripGuard(V, Tests);
    if (V == Total)
      return true;
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Depth == MaxDepth || I->getParent() != Root.getParent() ||
        (I != &Root && !I->hasOneUse()))
      return false;
    if (auto *Select = dyn_cast<SelectInst>(I)) {
      const bool IsTrue = Select->getFalseValue() == Total;
      if (!IsTrue && Select->getTrueValue() != Total)
        return false;
      Tests.push_back({Select, IsTrue});
      if (trace(Select->getOperand(IsTrue ? 1 : 2), Depth + 1))
        return true;
      Tests.pop_back();
    }
    for (unsigned Operand : getTotalOperands(*I)) {
      Steps.push_back({I, Operand, Tests.size()});
      if (trace(I->getOperand(Operand), Depth + 1))
        return true;
      Steps.pop_back();
    }
    return false;
  }

  /// Whether \p Cond is \p Wanted wherever all of \p Passed pass.
  bool isImplied(const Value *Cond, bool Wanted, ArrayRef<Test> Passed,
                 unsigned Depth = 0) const {
    const Value *A = nullptr, *B = nullptr;
    return any_of(Passed,
                  [&](const Test &T) {
                    const Value *Known = T.Mux->getCondition();
                    return Known->getType() == Cond->getType() &&
                           isImpliedCondition(Known, Cond, Root.getDataLayout(),
                                              T.IsTrue) == Wanted;
                  }) ||
           (Wanted && Depth != MaxDepth &&
            match(Cond, m_LogicalAnd(m_Value(A), m_Value(B))) &&
            isImplied(A, true, Passed, Depth + 1) &&
            isImplied(B, true, Passed, Depth + 1));
  }

  /// What \p V is wherever \p Passed pass, if it is a guard of FloatGuard.h.
  Value *stripGuard(Value *V, ArrayRef<Test> Passed) const {
    if (auto *Guard = dyn_cast<SelectInst>(V); Guard && V != Total)
      for (unsigned Side : {1, 2})
        if (isa<Constant>(Guard->getOperand(3 - Side)) &&
            isImplied(Guard->getCondition(), Side == 1, Passed))
          return Guard->getOperand(Side);
    return V;
  }

  Value *selectAddend(IRBuilderBase &B, const Step &S, Value *Addend,
                      Constant *Neutral) const {
    const ArrayRef<Test> Passed = ArrayRef(Tests).take_front(S.NumTests);
    Addend = stripGuard(Addend, Passed);
    for (const Test &T : reverse(Passed)) {
      SelectInst *Select = createSelectLike(B, *T.Mux, Addend, Neutral);
      if (!T.IsTrue)
        Select->swapValues();
      // With its guards gone, the test could take a form that traps on a NaN.
      if (hasMark(*S.Inst, Mark::Guarded))
        addMark(*Select, Mark::StaysFlat);
      Addend = Select;
    }
    return Addend;
  }

  SelectInst &Root;
  Value *Total;
  /// Both are in order from the select back to the total.
  SmallVector<Test, 2> Tests;
  SmallVector<Step, 2> Steps;
};

} // namespace

/// The value that replaces \p Select, or null.
static Value *moveToAddends(SelectInst &Select, Loop &L, QuietTotals &Totals) {
  auto IsCarried = [&](const Value *V) {
    return isa<PHINode>(V) && V->getType() == Select.getType() &&
           !L.isLoopInvariant(V);
  };
  for (unsigned Kept : {1, 2}) {
    Value *Total = Select.getOperand(Kept);
    ConditionalSteps Steps(Select, Kept);
    if (Steps.find() && mayDependOn(Total, IsCarried) &&
        Steps.needsOnlyTotalFrom(IsCarried) && mayRewrite() &&
        Totals.makeQuiet(*Total, L))
      return Steps.rewrite();
  }
  return nullptr;
}

Change SelectAddendsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<WeakVH> Selects;
  for (Instruction &I : instructions(F))
    if (const Type *Ty = I.getType()->getScalarType();
        isa<SelectInst>(I) && (Ty->isFloatTy() || Ty->isDoubleTy()))
      Selects.emplace_back(&I);
  QuietTotals Totals(F, FAM);
  Change Result = Change::None;
  for (Value *V : Selects) {
    auto *Select = cast_or_null<SelectInst>(V);
    Loop *L =
        Select ? FAM.getResult<LoopAnalysis>(F).getLoopFor(Select->getParent())
               : nullptr;
    if (Value *New = L ? moveToAddends(*Select, *L, Totals) : nullptr) {
      Select->replaceAllUsesWith(New);
      RecursivelyDeleteTriviallyDeadInstructions(Select);
      ++NumMoved;
      Result = Change::Instructions;
    }
  }
  return Totals.hasChangedCFG() ? Change::CFG : Result;
}
