//===- ConditionKinds.cpp - Guesses from the code of a condition ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/ConditionKinds.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static Evidence negateIf(bool Negate, Evidence E) {
  if (Negate)
    E.Prob = 1 - E.Prob;
  return E;
}

/// Whether \p V is a loop's counter or a count derived from one: the predictor
/// sees all that it depends on.
static bool isCount(const Value *V, const Loop &L) {
  return !mayDependOn(V, [&](const Value *X) {
    const auto *I = dyn_cast<Instruction>(X);
    if (!I || !L.contains(I))
      return false;
    const auto *Phi = dyn_cast<PHINode>(I);
    if (!Phi)
      return I->mayReadFromMemory();
    auto Step = m_CombineOr(m_Add(m_Specific(Phi), m_Constant()),
                            m_PtrAdd(m_Specific(Phi), m_Constant()));
    return Phi->getParent() != L.getHeader() ||
           any_of(Phi->incoming_values(), [&](const Value *In) {
             return !L.isLoopInvariant(In) && !match(In, Step);
           });
  });
}

/// What \p Site chooses between, if it is a select or heads a triangle.
static SmallVector<Merge> getMerges(const Instruction &Site) {
  if (const auto *Select = dyn_cast<SelectInst>(&Site))
    return {{Select, Select->getTrueValue(), Select->getFalseValue()}};
  SmallVector<Merge> Merges;
  const BasicBlock *Head = Site.getParent();
  for (unsigned Side : {0, 1}) {
    const BasicBlock *Arm = Site.getSuccessor(Side);
    const BasicBlock *Join = Site.getSuccessor(1 - Side);
    if (Arm->getSingleSuccessor() != Join || Join->hasNPredecessorsOrMore(8))
      continue;
    for (const PHINode &Phi : Join->phis())
      Merges.push_back({&Phi, Phi.getIncomingValueForBlock(Side ? Head : Arm),
                        Phi.getIncomingValueForBlock(Side ? Arm : Head)});
  }
  return Merges;
}

/// Whether \p V depends on what \p Result was in the iteration before.
static bool isSteeredBy(const Value *V, const Value *Result, const Loop &L) {
  return mayDependOn(V, [&](const Value *X) {
    const auto *Phi = dyn_cast<PHINode>(X);
    return Phi && Phi->getParent() == L.getHeader() &&
           any_of(Phi->incoming_values(),
                  [&](const Value *In) { return mayDependOn(In, Result); });
  });
}

/// For `best = x < best ? x : best` and the like, whether the true side is the
/// one that keeps the old value. In a search, the choice also steers `x`.
static std::optional<bool> matchRunningExtremum(const Instruction &Site,
                                                const CmpInst &Cmp,
                                                const Loop &L) {
  auto IsRecord = [&](const Merge &M, const Value *Old, const Value *New) {
    if (!isa<PHINode, SelectInst>(Old) || L.isLoopInvariant(Old) ||
        mayDependOn(New, Old))
      return false;
    bool OldIsLeft = mustDependOn(Cmp.getOperand(0), Old);
    const Value *Candidate = Cmp.getOperand(OldIsLeft);
    return mustDependOn(Cmp.getOperand(!OldIsLeft), Old) &&
           !mayDependOn(Candidate, Old) && !L.isLoopInvariant(Candidate) &&
           !isSteeredBy(Candidate, M.Result, L);
  };
  for (const Merge &M : getMerges(Site)) {
    if (IsRecord(M, M.IfTrue, M.IfFalse))
      return true;
    if (IsRecord(M, M.IfFalse, M.IfTrue))
      return false;
  }
  return std::nullopt;
}

/// Whether \p Site guards a load whose address comes from what it compares, as
/// in `i < size ? table[i] : 0`.
static bool guardsIndex(const Instruction &Site, const CmpInst &Cmp) {
  const auto *Br = dyn_cast<BranchInst>(&Site);
  constexpr unsigned MaxScanned = 6;
  return Br && any_of(Br->successors(), [&](const BasicBlock *Arm) {
           unsigned Scanned = 0;
           for (const Instruction &I : *Arm) {
             if (!Arm->getSinglePredecessor() || ++Scanned > MaxScanned)
               break;
             if (isa<LoadInst>(I))
               return any_of(Cmp.operand_values(), [&](const Value *V) {
                 return !isa<Constant>(V) && mustDependOn(I.getOperand(0), V);
               });
           }
           return false;
         });
}

/// For `p > end ? end : p` on a cursor in a loop, whether the true side is the
/// limit.
static std::optional<bool> matchClamp(const Instruction &Site,
                                      const CmpInst &Cmp, const Loop &L) {
  const auto *Select = dyn_cast<SelectInst>(&Site);
  if (!Select || !Select->getType()->isPointerTy())
    return std::nullopt;
  for (unsigned Side : {0, 1}) {
    const Value *Limit = Select->getOperand(1 + Side),
                *Cursor = Select->getOperand(2 - Side);
    if (is_contained(Cmp.operands(), Limit) &&
        is_contained(Cmp.operands(), Cursor) && isa<GEPOperator>(Cursor) &&
        (L.isLoopInvariant(Limit) || isa<LoadInst>(Limit)))
      return Side == 0;
  }
  return std::nullopt;
}

static Evidence guessEquality(const CmpInst &Cmp, const Loop *L) {
  const Value *LHS = Cmp.getOperand(0), *RHS = Cmp.getOperand(1);
  bool IsUnequal = !Cmp.isTrueWhenEqual();
  if (isa<ConstantPointerNull>(RHS))
    return negateIf(IsUnequal, getPrior(ConditionKind::Null));
  if (match(RHS, m_Zero()) || match(LHS, m_And(m_Value(), m_Constant())))
    return getPrior(L ? ConditionKind::FlagInLoop : ConditionKind::Flag);
  return negateIf(IsUnequal, getPrior(ConditionKind::Equality));
}

static Evidence guessCondition(const Value *Cond, const Instruction &Site,
                               const Loop *L, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  if (L && L->isLoopInvariant(Cond))
    return getPrior(ConditionKind::Invariant);
  if (L && isCount(Cond, *L))
    return getPrior(ConditionKind::Counter);

  const Value *A = nullptr, *B = nullptr;
  if (Depth < MaxDepth) {
    if (match(Cond, m_Freeze(m_Value(A))))
      return guessCondition(A, Site, L, Depth + 1);
    if (match(Cond, m_Not(m_Value(A))))
      return negateIf(true, guessCondition(A, Site, L, Depth + 1));
    bool IsOr = match(Cond, m_LogicalOr(m_Value(A), m_Value(B)));
    if (IsOr || match(Cond, m_LogicalAnd(m_Value(A), m_Value(B)))) {
      Evidence X = negateIf(IsOr, guessCondition(A, Site, L, Depth + 1));
      Evidence Y = negateIf(IsOr, guessCondition(B, Site, L, Depth + 1));
      return negateIf(IsOr,
                      {X.Prob * Y.Prob, (X.Miss * Y.Prob) + (Y.Miss * X.Prob),
                       Evidence::Heuristic, "joins several tests"});
    }
  }

  const auto *Cmp = dyn_cast<CmpInst>(Cond);
  if (!Cmp)
    return getPrior(L ? ConditionKind::FlagInLoop : ConditionKind::Flag);
  if (Cmp->isEquality())
    return guessEquality(*Cmp, L);
  if (std::optional<bool> Hits = L ? matchClamp(Site, *Cmp, *L) : std::nullopt)
    return negateIf(!*Hits, getPrior(ConditionKind::Clamp));
  if (Cmp->getOperand(0)->getType()->isPointerTy() || guardsIndex(Site, *Cmp))
    return getPrior(ConditionKind::Bound);
  if (!L)
    return getPrior(isa<Constant>(Cmp->getOperand(1)) ? ConditionKind::Threshold
                                                      : ConditionKind::Order);
  if (std::optional<bool> Keeps = matchRunningExtremum(Site, *Cmp, *L))
    return negateIf(*Keeps, getPrior(ConditionKind::Extremum));
  if (mayDependOn(Cmp, [&](const Value *V) {
        return isa<LoadInst>(V) && !L->isLoopInvariant(V);
      }))
    return getPrior(ConditionKind::LoadedOrder);
  return getPrior(ConditionKind::OrderInLoop);
}

Evidence muxopt::guessEvidence(const Instruction &Site, const LoopInfo &LI) {
  const Loop *L = LI.getLoopFor(Site.getParent());
  // The condition is the first operand of a select, a branch and a switch.
  const Value *Cond = Site.getOperand(0);
  if (isa<SwitchInst>(Site))
    return getPrior(L && !L->isLoopInvariant(Cond) ? ConditionKind::SwitchInLoop
                                                   : ConditionKind::Switch);
  if (L && isa<BranchInst>(Site))
    for (unsigned Side : {0, 1})
      if (!L->contains(Site.getSuccessor(Side)))
        return negateIf(Side, getPrior(ConditionKind::LoopExit));
  return guessCondition(Cond, Site, L);
}
