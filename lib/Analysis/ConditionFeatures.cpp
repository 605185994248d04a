//===- ConditionFeatures.cpp - Reading the code of a condition ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/ConditionFeatures.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Operands.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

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

/// Whether \p V may differ from one execution to the next.
static bool varies(const Value *V, const Loop *L) {
  return L ? !L->isLoopInvariant(V) : !isa<Constant>(V);
}

/// Whether \p Load has an index or a moving pointer, unlike that of a field.
static bool isElement(const LoadInst &Load, const Loop *L) {
  const Value *Base = Load.getPointerOperand()->stripInBoundsConstantOffsets();
  return isa<GEPOperator, PHINode, SelectInst>(Base) && varies(Base, L);
}

/// The features that tell what \p V is computed from.
static FeatureSet findSources(const Value *V, const Loop *L) {
  FeatureSet Found;
  auto NoteLoad = [&](const Value *X) {
    if (const auto *Load = dyn_cast<LoadInst>(X); Load && varies(Load, L)) {
      Found.add(Feature::Loaded);
      Found.add(Feature::Element, isElement(*Load, L));
      Found.add(Feature::Byte, Load->getType()->isIntegerTy(8));
    }
  };
  mayDependOn(V, [&](const Value *X) {
    const auto *I = dyn_cast<Instruction>(X);
    if (!I || !varies(I, L))
      return false;
    NoteLoad(I);
    // LLVM often moves a load to the iteration or the arms before.
    if (const auto *Phi = dyn_cast<PHINode>(I);
        Phi && Phi->getNumIncomingValues() == 2)
      for_each(Phi->incoming_values(), NoteLoad);
    Found.add(
        Feature::Scrambled,
        is_contained({Instruction::Mul, Instruction::Xor}, I->getOpcode()));
    return false;
  });
  return Found;
}

/// Whether \p V is a select or phi that the condition of \p Site decides.
static bool isChosenBy(const Value *V, const Instruction &Site) {
  if (const auto *Select = dyn_cast<SelectInst>(V))
    return Select->getCondition() == Site.getOperand(0);
  const auto *Phi = dyn_cast<PHINode>(V);
  return Phi && Site.isTerminator() &&
         any_of(successors(&Site), [&](const BasicBlock *Arm) {
           return Arm->getSingleSuccessor() == Phi->getParent();
         });
}

/// Whether \p V depends on what \p Site chose in the iteration before.
static bool followsChoice(const Value *V, const Instruction &Site,
                          const Loop &L) {
  auto IsChosen = [&](const Value *X) { return isChosenBy(X, Site); };
  return mustDependOn(V, [&](const Value *X) {
    const auto *Phi = dyn_cast<PHINode>(X);
    return Phi && Phi->getParent() == L.getHeader() &&
           any_of(Phi->incoming_values(), [&](const Value *In) {
             return !L.isLoopInvariant(In) && mustDependOn(In, IsChosen);
           });
  });
}

static void readOrder(const CmpInst &Cmp, const Instruction &Site,
                      const Loop *L, ConditionFeatures &Result) {
  FeatureSet &Found = Result.Features;
  const Value *LHS = Cmp.getOperand(0), *RHS = Cmp.getOperand(1);
  Found.add(Feature::Order);
  Found.add(Feature::Sign, (Cmp.isSigned() || isa<FCmpInst>(Cmp)) &&
                               match(RHS, m_CombineOr(m_Zero(), m_AllOnes())));
  Found.add(Feature::Bound,
            LHS->getType()->isPointerTy() || guardsIndex(Site, Cmp));
  Result.IsNegated = is_contained({CmpInst::ICMP_UGT, CmpInst::ICMP_SGT,
                                   CmpInst::FCMP_OGT, CmpInst::FCMP_UGT},
                                  Cmp.getStrictPredicate());
  if (std::optional<bool> Keeps =
          L ? matchRunningExtremum(Site, Cmp, *L) : std::nullopt) {
    Found.add(Feature::Extremum);
    Result.IsNegated = *Keeps;
  }
}

static ConditionFeatures
readComparison(const CmpInst &Cmp, const Instruction &Site, const Loop *L) {
  const Value *LHS = Cmp.getOperand(0), *RHS = Cmp.getOperand(1);
  ConditionFeatures Result{findSources(LHS, L)};
  FeatureSet &Found = Result.Features;
  Found.add(findSources(RHS, L));
  Found.add(Feature::Variables, varies(LHS, L) && varies(RHS, L));
  Found.add(Feature::Constant, isa<Constant>(RHS));
  if (!Cmp.isEquality()) {
    readOrder(Cmp, Site, L, Result);
    return Result;
  }
  Result.IsNegated = !Cmp.isTrueWhenEqual();
  if (isa<ConstantPointerNull>(RHS))
    Found.add(Feature::Null);
  else if (match(RHS, m_Zero()) || match(LHS, m_And(m_Value(), m_Constant())))
    Found.add(Feature::Flag);
  else
    Found.add(Feature::Equality);
  return Result;
}

ConditionFeatures muxopt::getFeatures(const Value *Cond,
                                      const Instruction &Site,
                                      const LoopInfo &LI) {
  const Loop *L = LI.getLoopFor(Site.getParent());
  ConditionFeatures Result;
  FeatureSet &Found = Result.Features;
  if (const auto *Cmp = dyn_cast<CmpInst>(Cond);
      Cmp && !isa<SwitchInst>(Site)) {
    Result = readComparison(*Cmp, Site, L);
  } else {
    // A flag is compared with zero, as it were.
    Result = {findSources(Cond, L), !isa<SwitchInst>(Site)};
    Found.add(isa<SwitchInst>(Site) ? Feature::Switch : Feature::Flag);
  }
  if (!L)
    return Result;
  Found.add(Feature::InLoop);
  if (L->isLoopInvariant(Cond))
    Found.add(Feature::Invariant);
  else
    Found.add(Feature::Counter, isCount(Cond, *L));
  if (!Found.has(Feature::Switch) && followsChoice(Cond, Site, *L)) {
    Found.add(Feature::Feedback);
    // A test against a constant sorts tokens into classes, which is no search.
    if (Found.has(Feature::Order) && !Found.has(Feature::Constant))
      Found.add(Feature::Steers, mustDependOn(Cond, [&](const Value *V) {
                  return isa<LoadInst>(V) && followsChoice(V, Site, *L);
                }));
  }
  if (isa<BranchInst>(Site) && Cond == Site.getOperand(0))
    for (unsigned Side : {1, 0})
      if (!L->contains(Site.getSuccessor(Side))) {
        Found.add(Feature::EndsLoop);
        Result.IsNegated = Side;
      }
  return Result;
}
