//===- BranchPlan.cpp - Which branches to flatten -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/ConditionEvidence.h"
#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Analysis/Strides.h"
#include "muxopt/Analysis/Work.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

Value *muxopt::getSelectableStep(const Value *New, const Value *Old,
                                 const Value *Cond) {
  const auto *Op = dyn_cast<BinaryOperator>(New);
  if (!Op || !Op->hasOneUse() ||
      !is_contained({Instruction::Add, Instruction::Sub, Instruction::Or,
                     Instruction::Xor},
                    Op->getOpcode()))
    return nullptr;
  const unsigned Other = Op->getOperand(0) == Old;
  if (!Other && (Op->getOperand(1) != Old || !Op->isCommutative()))
    return nullptr;
  return mayDependOn(Cond, Old) ? nullptr : Op->getOperand(Other);
}

BranchPlan::BranchPlan(Function &F, FunctionAnalysisManager &FAM)
    : Muxes(FAM.getResult<BranchMuxAnalysis>(F)),
      Readable(FAM.getResult<ReadableAnalysis>(F)),
      LI(FAM.getResult<LoopAnalysis>(F)),
      TTI(FAM.getResult<TargetIRAnalysis>(F)),
      Paths(FAM.getResult<CriticalPathAnalysis>(F)),
      Advisor(FAM.getResult<MuxAdvisorAnalysis>(F)),
      Entries(Muxes.muxes().size()), Totals(Entries.size()) {
  auto All = seq<unsigned>(Entries.size());
  for (unsigned Index : All)
    plan(Index);
  for (unsigned Index : reverse(All))
    if (isFlat(Index))
      for (unsigned Inner : Muxes.getPrerequisites(Index))
        if (!isFlat(Inner)) {
          Entries[Inner].Result.Choice = Form::Flat;
          Entries[Inner].Result.Reason = "it is part of a larger mux";
        }
}

void BranchPlan::limit(function_ref<bool()> IsAllowed) {
  for (unsigned Index : seq<unsigned>(Entries.size()))
    if (isFlat(Index) &&
        (!all_of(Muxes.getPrerequisites(Index),
                 [&](unsigned Inner) { return isFlat(Inner); }) ||
         !IsAllowed()))
      Entries[Index].Result = {Form::Branch, "of the debug counter"};
}

/// The evidence on the test that ends \p BB once its muxes with numbers below
/// \p Before are flat.
Evidence BranchPlan::getTest(const BasicBlock &BB, unsigned Before) const {
  ArrayRef<unsigned> Here = Muxes.getMuxesAt(&BB);
  const unsigned *It = lower_bound(Here, Before);
  if (It != Here.begin())
    return Entries[*std::prev(It)].Merged;
  return getEvidence(*BB.getTerminator(), LI,
                     Advisor.getContextCosts(BB).FrontendBound);
}

static bool isShared(const BranchMux &Mux, const Instruction &I) {
  return any_of(Mux.Calls, [&](const SharedCall &Calls) {
    return is_contained(Calls, &I);
  });
}

/// Whether \p Mux tests the very pointer through which \p Load reads, which is
/// then no stand-in for a reference.
static bool testsBase(const BranchMux &Mux, const Instruction &Load) {
  const auto *Cmp = dyn_cast<CmpInst>(Mux.Head->getTerminator()->getOperand(0));
  return Cmp && Cmp->getOperand(0) == Address::of(Load).Base &&
         isa<ConstantPointerNull>(Cmp->getOperand(1));
}

void BranchPlan::Total::addGuards(const Total &Other) {
  GuardWork += Other.GuardWork;
  RedirectsStore |= Other.RedirectsStore;
  Pinned |= Other.Pinned;
  MergesCalls |= Other.MergesCalls;
  LoadsField |= Other.LoadsField;
  FieldGuardWork += Other.FieldGuardWork;
  NeedsBranchInLLVM |= Other.NeedsBranchInLLVM;
}

/// On a guess, a reference is priced as a pointer, so that both get one form.
BranchPlan::Total BranchPlan::priceArm(const BranchMux &Mux,
                                       const BranchMux::Arm &Arm,
                                       bool IsGuess) const {
  Total Sum;
  SmallPtrSet<const BasicBlock *, 4> Inside(from_range, Arm.Blocks);
  auto PriceLoad = [&](const Instruction &Load) {
    const BasicBlock *Proof = IsGuess ? Readable.getProofWithoutReferences(Load)
                                      : Readable.getProof(Load);
    const double Guard =
        !Proof || Inside.contains(Proof) ? param::LoadGuardWork : 0.0;
    Sum.GuardWork += Guard;
    if (isFieldLoad(Load) && Readable.hasNoFreeSinceEntry(Load) &&
        !testsBase(Mux, Load)) {
      Sum.LoadsField = true;
      Sum.FieldGuardWork += Guard;
    } else {
      Sum.NeedsBranchInLLVM |= !isSafeToSpeculativelyExecute(&Load);
    }
  };
  auto PriceStore = [&](const Instruction &Store) {
    if (isShared(Mux, Store) || any_of(Mux.Pairs, [&](auto Pair) {
          return Pair.first == &Store || Pair.second == &Store;
        }))
      return;
    Sum.GuardWork += param::StoreGuardWork;
    const BasicBlock *Proof = Readable.getProof(Store);
    Sum.RedirectsStore |= !Proof || Inside.contains(Proof);
  };
  for (const BasicBlock *BB : Arm.Blocks) {
    for (const Instruction &I : *BB) {
      if (!isa<LoadInst, PHINode>(I) && !I.isTerminator())
        Sum.NeedsBranchInLLVM |= !isSafeToSpeculativelyExecute(&I);
      if (isShared(Mux, I)) {
        Sum.MergesCalls |= !isa<MemIntrinsic>(I);
        continue;
      }
      Sum.Work += getWork(I, TTI);
      Sum.GuardWork += param::FloatGuardWork * countFloatGuards(I);
      if (isa<StoreInst, MemIntrinsic>(I))
        PriceStore(I);
      else if (isa<LoadInst>(I))
        PriceLoad(I);
      else if (isa<SelectInst>(I) && Sum.LoadsField)
        // Through a pointer, this would be a branch.
        Sum.Pinned |=
            isHintedPredictable(getEvidence(I, LI), Advisor.getMachine());
    }
    ArrayRef<unsigned> Inner = Muxes.getMuxesAt(BB);
    if (Inner.empty())
      continue;
    const Total &T = Totals[Inner.back()];
    Sum.Work += T.Work;
    Sum.ExcessCycles += T.ExcessCycles;
    Sum.addGuards(T);
    for (unsigned Index : Inner) {
      for (auto Pair : Muxes.muxes()[Index].Pairs)
        PriceStore(*Pair.first);
      for (const SharedCall &Calls : Muxes.muxes()[Index].Calls)
        if (isa<MemIntrinsic>(Calls.front()))
          PriceStore(*Calls.front());
    }
  }
  return Sum;
}

void BranchPlan::priceMerges(const BranchMux &Mux, Entry &E,
                             bool HasGuard) const {
  const double Steps = static_cast<double>(Mux.Arms.size()) - 1;
  double Work = static_cast<double>(Mux.Pairs.size());
  for (const SharedCall &Calls : Mux.Calls)
    for (const Use &Argument : Calls.front()->args())
      if (any_of(Calls, [&](const CallInst *Other) {
            return Other->getOperand(Argument.getOperandNo()) != Argument;
          }))
        Work += getMergeWork(Argument->getType());
  const Value *Cond = Mux.Head->getTerminator()->getOperand(0);
  SmallVector<Merge> Merges;
  for (const BasicBlock *Target : Mux.Targets) {
    if (!Target) {
      Work += getMergeWork(Mux.Head->getParent()->getReturnType());
      continue;
    }
    for (const PHINode &Phi : Target->phis()) {
      // An arm with a test has no one predecessor for each target. Any other
      // incoming value stands in well enough for a price.
      auto GetValue = [&](const BranchMux::Arm &Arm) {
        int Index = Phi.getBasicBlockIndex(Arm.Pred);
        return Phi.getIncomingValue(Index < 0 ? Phi.getNumIncomingValues() - 1
                                              : Index);
      };
      const Value *First = GetValue(Mux.Arms.front());
      const Value *Last = GetValue(Mux.Arms.back());
      if ((First == Last && Mux.Arms.size() == 2) ||
          count_if(Mux.Arms, [&](const BranchMux::Arm &Arm) {
            return is_contained(Arm.Targets, Target);
          }) < 2)
        continue;
      Work += getMergeWork(Phi.getType());
      // Only a step that does not wait for the total is off its chain.
      auto IsStep = [&](const Value *New, const Value *Old) {
        const Value *Step = getSelectableStep(New, Old, Cond);
        return Step && Mux.Arms.size() == 2 && !mayDependOn(Step, Old);
      };
      if (IsStep(First, Last))
        First = Last;
      else if (IsStep(Last, First))
        Last = First;
      Merges.push_back({&Phi, First, Last});
    }
  }
  // A switch needs its comparisons; merged tests need their flags in registers.
  if (const auto *Switch = dyn_cast<SwitchInst>(Mux.Head->getTerminator()))
    Work += Switch->getNumCases() / Steps;
  if (Mux.Targets.size() == 2 && Mux.RemovesJump)
    Work += param::MergedTestWork;
  E.Costs.MergeWork = static_cast<float>(Work * Steps);
  E.Costs.ChainCycles = static_cast<float>(
      Paths.getAddedCycles(*Mux.Head, Merges, Cond, E.Test.Prob, HasGuard));
}

/// Works out the evidence on the merged test of a mux with two targets. Returns
/// the evidence to decide on, whose misses are those that merging would remove.
Evidence BranchPlan::mergeTests(unsigned Index) {
  const BranchMux &Mux = Muxes.muxes()[Index];
  Entry &E = Entries[Index];
  auto GetRandomness = [](const Evidence &T) {
    return std::min(1.0, T.Miss / std::max(1e-9, std::min(T.Prob, 1 - T.Prob)));
  };
  Evidence Gain = E.Test;
  double Prob = 0, Misses = E.Test.Miss, Randomness = GetRandomness(E.Test);
  for (auto [Side, Arm] : enumerate(Mux.Arms)) {
    double Reach = Side ? 1 - E.Test.Prob : E.Test.Prob, ToFront = 1;
    if (Arm.Targets.size() == 2) {
      E.Merged = getTest(*Arm.Blocks.back(), Index);
      ToFront = E.Merged.Prob;
      Misses += Reach * E.Merged.Miss;
      Randomness = std::max(Randomness, GetRandomness(E.Merged));
    }
    Prob += Reach * (Arm.Targets.front() == Mux.Targets.front() ? ToFront
                                                                : 1 - ToFront);
  }
  E.Merged.Prob = Prob;
  if (isHintedUnpredictable(E.Merged)) {
    // Clang hints every test of `a && b` but the first.
    return E.Test.isGuess() && !E.Test.HighConfidence ? E.Merged : E.Test;
  }
  E.Merged.Miss = std::min(Misses, Randomness * std::min(Prob, 1 - Prob));
  E.Merged.Source = std::min(E.Merged.Source, E.Test.Source);
  E.Merged.Why = "joins several tests";
  if (E.Test.Source != Evidence::UserHint)
    Gain.Miss = Misses - E.Merged.Miss;
  return Gain;
}

static bool sharesTest(const BranchMux &Mux) {
  const Value *Cond = Mux.Head->getTerminator()->getOperand(0);
  return !isa<Constant>(Cond) && !Cond->hasOneUse();
}

static bool choosesStride(const BranchMux &Mux, const LoopInfo &LI) {
  const Loop *L = LI.getLoopFor(Mux.Head);
  return L && any_of(findStrideMuxes(*L), [&](const Instruction *I) {
           return isa<PHINode>(I) && is_contained(Mux.Targets, I->getParent());
         });
}

void BranchPlan::plan(unsigned Index) {
  const BranchMux &Mux = Muxes.muxes()[Index];
  Entry &E = Entries[Index];
  Total &Sum = Totals[Index];
  E.Test = getTest(*Mux.Head, Index);
  E.Costs = Advisor.getContextCosts(*Mux.Head);
  E.Costs.NumSuccessors = Mux.Arms.size();
  E.Costs.KeepsJump = Mux.Targets.size() == 2;

  const bool IsGuess = E.Test.Source == Evidence::Heuristic;
  double Nested = 0;
  for (auto [Side, Arm] : enumerate(Mux.Arms)) {
    Total T = priceArm(Mux, Arm, IsGuess);
    (Side ? E.Costs.FalseWork : E.Costs.TrueWork) += static_cast<float>(T.Work);
    double Reach = Side ? 1 - E.Test.Prob : E.Test.Prob;
    Nested +=
        T.ExcessCycles *
        (E.Costs.NumSuccessors == 2 ? Reach : 1.0 / E.Costs.NumSuccessors);
    Sum.addGuards(T);
  }
  // LLVM would have made a select of this for a reference, so it gets the price
  // of that select. Jumps on a test that is made many times foretell each
  // other, so code that is short of instruction fetch keeps those.
  E.Costs.LoadsField = Sum.LoadsField && !Sum.NeedsBranchInLLVM &&
                       !E.Costs.KeepsJump &&
                       !(E.Costs.FrontendBound && sharesTest(Mux));
  const double GuardWork =
      Sum.GuardWork - (isFieldMux(E.Costs, E.Test) ? Sum.FieldGuardWork : 0);
  E.Costs.GuardWork = static_cast<float>(GuardWork);
  priceMerges(Mux, E, GuardWork > 0);

  Sum.Work = E.Costs.TrueWork + E.Costs.FalseWork + E.Costs.MergeWork;

  ArrayRef<unsigned> Here = Muxes.getMuxesAt(Mux.Head);
  double EarlierExcess = 0;
  if (const unsigned *It = lower_bound(Here, Index); It != Here.begin()) {
    const Total &Earlier = Totals[*std::prev(It)];
    EarlierExcess = Earlier.ExcessCycles;
    Sum.Work += Earlier.Work;
    Sum.addGuards(Earlier);
  }
  E.Costs.NestedCycles = static_cast<float>(Nested + EarlierExcess);
  E.Costs.RedirectsStore = Sum.RedirectsStore;

  Evidence Gain = E.Test;
  if (!Mux.RemovesJump) {
    E.Merged = E.Test;
    Gain.Miss = 0;
  } else if (E.Costs.KeepsJump) {
    Gain = mergeTests(Index);
  }
  E.Result = Advisor.decide(E.Costs, Gain, Form::Branch);
  if (!Mux.RemovesJump) {
    E.Result.Choice = Form::Branch;
    E.Result.Reason = getBlocker(*Mux.Head);
  } else if (Sum.Pinned && !Advisor.isForced()) {
    E.Result = {Form::Branch, "an arm has a branch that is hinted predictable"};
  } else if (Sum.MergesCalls && E.Test.isGuess() && !Advisor.isForced()) {
    // The callee may test what is selected, and so only take the miss later.
    E.Result = {Form::Branch, "calls are not merged on a guess"};
  } else if (isFlat(Index) && E.Test.isGuess() && !Advisor.isForced() &&
             E.Costs.ChainCycles >= param::NegligibleChainCycles &&
             choosesStride(Mux, LI)) {
    // With a steady stride the branch runs ahead of the loads altogether, and
    // so gains several times what it loses on a random one.
    E.Result.Choice = Form::Branch;
    E.Result.Reason = "a choice of stride is not flattened on a guess";
  }
  Sum.Pinned |= isHintedPredictable(E.Test, Advisor.getMachine());
  Sum.ExcessCycles =
      isFlat(Index) ? 0 : E.Result.Cycles.getExcessCycles(Form::Flat);
}

StringRef BranchPlan::getBlocker(const BasicBlock &BB) const {
  if (const Loop *L = LI.getLoopFor(&BB); L && L->isLoopExiting(&BB))
    return "it ends a loop";
  StringRef Blocker = Muxes.getBlocker(&BB);
  return Blocker.empty() ? "all its sides lead to one place" : Blocker;
}

void BranchPlan::forEachVerdict(
    const Function &F, function_ref<void(const Verdict &)> Visit) const {
  // The test that ends an arm lives on in the mux's merged test.
  SmallPtrSet<const BasicBlock *, 16> Merged;
  for (auto [Index, Mux] : enumerate(Muxes.muxes()))
    for (const BranchMux::Arm &Arm : Mux.Arms)
      if (isFlat(Index) && Arm.Targets.size() == 2)
        Merged.insert(Arm.Blocks.back());

  for (const BasicBlock &BB : F) {
    const Instruction &Term = *BB.getTerminator();
    if (!isa<BranchInst, SwitchInst>(Term) || Term.getNumSuccessors() < 2)
      continue;
    ArrayRef<unsigned> Here = Muxes.getMuxesAt(&BB);
    const unsigned *Kept =
        find_if(Here, [&](unsigned M) { return !isFlat(M); });
    for (unsigned Mux : make_range(Here.begin(), Kept))
      Visit({&Term, Form::Branch, Entries[Mux].Result, Entries[Mux].Test});
    if (Merged.contains(&BB))
      continue;
    if (Kept != Here.end()) {
      Visit({&Term, Form::Branch, Entries[*Kept].Result, Entries[*Kept].Test});
    } else if (Here.empty() || Entries[Here.back()].Costs.KeepsJump) {
      Visit({&Term,
             Form::Branch,
             {Form::Branch, getBlocker(BB)},
             getTest(BB, Entries.size())});
    }
  }
}

void BranchPlan::print(raw_ostream &OS, Function &F) const {
  forEachVerdict(F, [&](const Verdict &V) { V.print(OS); });
}
