//===- Hints.cpp - Keeping hints alive ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/hints.h"
#include "muxopt/Analysis/BranchMuxes.h"
#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

/// How many values or blocks one hint may spread through.
static constexpr unsigned MaxSpread = 32;

static Value *createMarker(IRBuilderBase &B, Value *Cond, Hint H) {
  const bool IsWide = !Cond->getType()->isIntegerTy(1);
  Type *Ty = B.getIntNTy(IsWide ? 64 : 1);
  Function *Marker = getMarker(*B.GetInsertBlock()->getModule(),
                               MarkerNames[IsWide], Ty, B.getInt8Ty());
  return B.CreateTrunc(
      B.CreateCall(
          Marker, {B.CreateZExt(Cond, Ty), B.getInt8(static_cast<uint8_t>(H))}),
      Cond->getType());
}

static SmallVector<CallInst *> getMarkers(const Function &F) {
  SmallVector<CallInst *> Markers;
  for (StringRef Name : MarkerNames)
    if (const Function *Marker = F.getParent()->getFunction(Name))
      for (const Instruction &I : instructions(F))
        if (const auto *Call = dyn_cast<CallInst>(&I);
            Call && Call->getCalledOperand() == Marker)
          Markers.push_back(const_cast<CallInst *>(Call));
  return Markers;
}

static Hint getMarkerHint(const CallInst &Marker) {
  const auto *Kind = dyn_cast<ConstantInt>(Marker.getArgOperand(1));
  return Kind ? static_cast<Hint>(Kind->getZExtValue()) : Hint::None;
}

PreservedAnalyses EraseMarkersPass::run(Module &M, ModuleAnalysisManager &) {
  for (StringRef Name : MarkerNames)
    if (Function *Marker = M.getFunction(Name); Marker && Marker->use_empty())
      Marker->eraseFromParent();
  // Only the call graph knew them.
  PreservedAnalyses PA = PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  PA.preserve<FunctionAnalysisManagerModuleProxy>();
  return PA;
}

/// The hint that a macro of <muxopt/hints.h> has put in \p I.
static Hint getMacroHint(const Instruction &I) {
  const APFloat *Odds = nullptr;
  if (!match(&I, m_Intrinsic<Intrinsic::expect_with_probability>(
                     m_Value(), m_Value(), m_APFloat(Odds))))
    return Hint::None;
  if (Odds->isExactlyValue(MUXOPT_UNPREDICTABLE_ODDS))
    return Hint::Required;
  return Odds->isExactlyValue(MUXOPT_PREDICTABLE_ODDS) ? Hint::Predictable
                                                       : Hint::None;
}

PreservedAnalyses WrapHintsPass::run(Function &F, FunctionAnalysisManager &) {
  if (getPolicy(F) == Policy::Off)
    return PreservedAnalyses::all();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (Hint H = getMacroHint(I); H != Hint::None) {
      IRBuilder<> B(&I);
      Value *Cond = createMarker(B, B.CreateIsNotNull(I.getOperand(0)), H);
      I.replaceAllUsesWith(B.CreateZExt(Cond, I.getType()));
      I.eraseFromParent();
    } else if (isa<BranchInst, SwitchInst, SelectInst>(I) &&
               getHint(I) != Hint::None &&
               I.getOperand(0)->getType()->isIntegerTy() &&
               I.getOperand(0)->getType()->getIntegerBitWidth() <= 64 &&
               (!isa<SwitchInst>(I) ||
                cast<SwitchInst>(I).getNumCases() <= MaxSwitchCases)) {
      IRBuilder<> B(&I);
      I.setOperand(0, createMarker(B, I.getOperand(0), getHint(I)));
    }
  }
  return getPreserved(Change::Instructions);
}

static void addHint(Instruction &I, Hint H) {
  setHint(I, std::max(getHint(I), H));
}

/// Whether \p I only passes a truth value on, or joins it with others.
static bool carriesTruth(const Instruction &I) {
  if (isa<ZExtInst, SExtInst, TruncInst, FreezeInst, PHINode>(I))
    return true;
  // A switch that becomes a table subtracts its first case and checks the
  // range.
  if (isa<ICmpInst>(I) || I.isBitwiseLogicOp() ||
      I.getOpcode() == Instruction::Add)
    return isa<Constant>(I.getOperand(1)) || I.getType()->isIntegerTy(1);
  return match(&I, m_LogicalOp());
}

/// The branches and selects that \p Marker's result decides.
static SmallVector<Instruction *> getGoverned(CallInst &Marker) {
  SmallVector<Instruction *> Sites;
  SmallSetVector<Value *, 8> Truths;
  Truths.insert(&Marker);
  for (size_t Next = 0; Next != Truths.size() && Next != MaxSpread; ++Next)
    for (Use &U : Truths[Next]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<BranchInst, SwitchInst, SelectInst>(User) &&
          U.getOperandNo() == 0)
        Sites.push_back(User);
      if (carriesTruth(*User))
        Truths.insert(User);
    }
  return Sites;
}

/// Hints the branches that compute the marker's operand, as in `a && b`.
static void hintShortCircuits(CallInst &Marker, const DominatorTree &DT) {
  SmallSetVector<Value *, 8> Truths;
  Truths.insert(Marker.getArgOperand(0));
  for (size_t Next = 0; Next != Truths.size() && Next != MaxSpread; ++Next) {
    auto *I = dyn_cast<Instruction>(Truths[Next]);
    if (!I || !I->getType()->isIntegerTy(1) || isa<CmpInst, TruncInst>(I) ||
        !carriesTruth(*I))
      continue;
    Truths.insert_range(I->operand_values());
    const DomTreeNode *Node = DT.getNode(I->getParent());
    if (!isa<PHINode>(I) || !Node ||
        any_of(predecessors(I->getParent()), [&](const BasicBlock *Pred) {
          return DT.dominates(I->getParent(), Pred);
        }))
      continue;
    SmallSetVector<BasicBlock *, 8> Blocks(from_range,
                                           predecessors(I->getParent()));
    for (size_t B = 0; B != Blocks.size() && B != MaxSpread; ++B) {
      if (Blocks[B]->getTerminator()->getNumSuccessors() > 1)
        addHint(*Blocks[B]->getTerminator(), getMarkerHint(Marker));
      if (Blocks[B] != Node->getIDom()->getBlock())
        Blocks.insert_range(predecessors(Blocks[B]));
    }
  }
}

static void unwrap(CallInst &Marker, const DominatorTree &DT) {
  for (Instruction *Site : getGoverned(Marker))
    addHint(*Site, getMarkerHint(Marker));
  hintShortCircuits(Marker, DT);
  removeMarker(Marker);
}

PreservedAnalyses UnwrapHintsPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  SmallVector<CallInst *> Markers = getMarkers(F);
  for (CallInst *Marker : Markers)
    unwrap(*Marker, FAM.getResult<DominatorTreeAnalysis>(F));
  return getPreserved(Markers.empty() ? Change::None : Change::Instructions);
}

/// Whether \p I changes no more than the type or the sign of its operand.
static bool isConversion(const Value &I) {
  return isa<CastInst, UnaryOperator>(I) || match(&I, m_FAbs(m_Value()));
}

/// Whether \p Marker hides a test of a value that floating point may trap on.
/// In `fabs(v) < 1e9 ? v * 0 : w`, LLVM uses the test to remove the multiply.
/// If it could not see the test, it would run the multiply early instead.
static bool hidesFloatFact(CallInst &Marker) {
  SmallSetVector<Value *, 8> Related;
  Related.insert(Marker.getArgOperand(0));
  for (size_t Next = 0; Next != Related.size(); ++Next) {
    Value *V = Related[Next];
    if (Next == MaxSpread)
      return any_of(instructions(*Marker.getFunction()), mayTrapInFloat);
    if (isa<Constant>(V))
      continue;
    for (Use &U : V->uses())
      if (mayTrapOn(U) && !Related.contains(U.getUser()))
        return true;
      else if (isConversion(*U.getUser()))
        Related.insert(U.getUser());

    auto *I = dyn_cast<Instruction>(V);
    if (I && (isConversion(*I) || isa<IntrinsicInst>(I)))
      Related.insert(I->getOperand(0));
    else if (I && I->getType()->isIntegerTy(1) &&
             (!isa<CmpInst>(I) || isa<Constant>(I->getOperand(1)) ||
              I->getOperand(0) == I->getOperand(1)))
      Related.insert_range(I->operand_values());
    // The `a` of `a && b` decides a branch, and is no operand of the phi.
    if (auto *Phi = dyn_cast<PHINode>(V); Phi && Phi->getType()->isIntegerTy(1))
      for (BasicBlock *Pred : Phi->blocks())
        if (auto *Br = dyn_cast<BranchInst>(Pred->getTerminator());
            Br && Br->isConditional())
          Related.insert(Br->getCondition());
  }
  return false;
}

PreservedAnalyses FoldHintsPass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  bool Changed = false;
  for (CallInst *Marker : getMarkers(F))
    if (isa<Constant>(Marker->getArgOperand(0))) {
      removeMarker(*Marker);
      Changed = true;
    } else if (hidesFloatFact(*Marker)) {
      unwrap(*Marker, FAM.getResult<DominatorTreeAnalysis>(F));
      Changed = true;
    }
  return getPreserved(Changed ? Change::Instructions : Change::None);
}

/// Whether SimplifyCFG could fold the marked test into a switch, or the marked
/// switch into a table. Either would lose the hint.
static bool mayJoinSwitch(const CallInst &Marker) {
  if (!Marker.getType()->isIntegerTy(1))
    return true;
  auto IsCase = [](const Value *V) {
    const auto *Cmp = dyn_cast<ICmpInst>(V);
    return Cmp && Cmp->isEquality() && isa<ConstantInt>(Cmp->getOperand(1));
  };
  const Value *Test = Marker.getArgOperand(0);
  if (!IsCase(Test) || none_of(Marker.users(), IsaPred<BranchInst>))
    return false;
  const Value *Subject = cast<ICmpInst>(Test)->getOperand(0);
  return isa<Instruction, Argument>(Subject) &&
         any_of(Subject->users(),
                [&](const User *U) { return U != Test && IsCase(U); });
}

/// Whether \p Marker is on a single test that decides nothing but selects of
/// values. InstCombine would drop its hint from any of those that it rebuilds.
static bool governsOnlySelects(CallInst &Marker) {
  return isa<CmpInst, TruncInst, Argument>(Marker.getArgOperand(0)) &&
         all_of(getGoverned(Marker), [](const Instruction *Site) {
           return isa<SelectInst>(Site) && !Site->getType()->isIntegerTy(1);
         });
}

PreservedAnalyses UnwrapLoopHintsPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  SmallVector<CallInst *> Markers = getMarkers(F);
  if (Markers.empty())
    return PreservedAnalyses::all();
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  const auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);

  // A marker on an exit hides the trip count, so those go first. So do markers
  // that ask for a jump: `a && b` has yet to be threaded into two.
  SmallVector<CallInst *> InBodies;
  for (CallInst *Marker : Markers) {
    const Loop *L = LI.getLoopFor(Marker->getParent());
    if ((getMarkerHint(*Marker) == Hint::Predictable &&
         (L || !governsOnlySelects(*Marker))) ||
        (L && any_of(getGoverned(*Marker), [&](const Instruction *Site) {
           return Site->isTerminator() && L->contains(Site) &&
                  L->isLoopExiting(Site->getParent());
         })))
      unwrap(*Marker, DT);
    else if (L && L->isInnermost() && !mayJoinSwitch(*Marker))
      InBodies.push_back(Marker);
  }
  SE.forgetAllLoops();
  for (CallInst *Marker : InBodies)
    if (SE.hasLoopInvariantBackedgeTakenCount(
            LI.getLoopFor(Marker->getParent())))
      unwrap(*Marker, DT);
  return getPreserved(Change::Instructions);
}
