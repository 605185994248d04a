//===- BranchPlan.cpp - Which branches to flatten -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/ConditionEvidence.h"
#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Analysis/Work.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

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

BranchPlan::Total BranchPlan::priceArm(const BranchMux &Mux,
                                       const BranchMux::Arm &Arm) const {
  Total Sum;
  SmallPtrSet<const BasicBlock *, 4> Inside(from_range, Arm.Blocks);
  auto PriceStore = [&](const Instruction &Store) {
    if (any_of(Mux.Pairs, [&](auto Pair) {
          return Pair.first == &Store || Pair.second == &Store;
        }))
      return;
    Sum.GuardWork += param::StoreGuardWork;
    const BasicBlock *Proof = Readable.getProof(Store);
    Sum.RedirectsStore |= !Proof || Inside.contains(Proof);
  };
  for (const BasicBlock *BB : Arm.Blocks) {
    for (const Instruction &I : *BB) {
      Sum.Work += getWork(I, TTI);
      Sum.GuardWork += param::FloatGuardWork * countFloatGuards(I);
      if (isa<StoreInst, MemIntrinsic>(I)) {
        PriceStore(I);
      } else if (isa<LoadInst>(I)) {
        const BasicBlock *Proof = Readable.getProof(I);
        if (!Proof || Inside.contains(Proof))
          Sum.GuardWork += param::LoadGuardWork;
      }
    }
    ArrayRef<unsigned> Inner = Muxes.getMuxesAt(BB);
    if (Inner.empty())
      continue;
    const Total &T = Totals[Inner.back()];
    Sum.Work += T.Work;
    Sum.GuardWork += T.GuardWork;
    Sum.ExcessCycles += T.ExcessCycles;
    Sum.RedirectsStore |= T.RedirectsStore;
    Sum.Pinned |= T.Pinned;
    for (unsigned Index : Inner)
      for (auto Pair : Muxes.muxes()[Index].Pairs)
        PriceStore(*Pair.first);
  }
  return Sum;
}

void BranchPlan::priceMerges(const BranchMux &Mux, Entry &E,
                             bool HasGuard) const {
  const double Steps = static_cast<double>(Mux.Arms.size()) - 1;
  double Work = static_cast<double>(Mux.Pairs.size());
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
      Merges.push_back({&Phi, First, Last});
    }
  }
  // A switch needs its comparisons; merged tests need their flags in registers.
  if (const auto *Switch = dyn_cast<SwitchInst>(Mux.Head->getTerminator()))
    Work += Switch->getNumCases() / Steps;
  if (Mux.Targets.size() == 2 && Mux.RemovesJump)
    Work += param::MergedTestWork;
  E.Costs.MergeWork = static_cast<float>(Work * Steps);
  E.Costs.ChainCycles = static_cast<float>(Paths.getAddedCycles(
      *Mux.Head, Merges, Mux.Head->getTerminator()->getOperand(0), E.Test.Prob,
      HasGuard));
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

void BranchPlan::plan(unsigned Index) {
  const BranchMux &Mux = Muxes.muxes()[Index];
  Entry &E = Entries[Index];
  Total &Sum = Totals[Index];
  E.Test = getTest(*Mux.Head, Index);
  E.Costs = Advisor.getContextCosts(*Mux.Head);
  E.Costs.NumSuccessors = Mux.Arms.size();
  E.Costs.KeepsJump = Mux.Targets.size() == 2;

  double Nested = 0;
  for (auto [Side, Arm] : enumerate(Mux.Arms)) {
    Total T = priceArm(Mux, Arm);
    (Side ? E.Costs.FalseWork : E.Costs.TrueWork) += static_cast<float>(T.Work);
    double Reach = Side ? 1 - E.Test.Prob : E.Test.Prob;
    Nested +=
        T.ExcessCycles *
        (E.Costs.NumSuccessors == 2 ? Reach : 1.0 / E.Costs.NumSuccessors);
    Sum.GuardWork += T.GuardWork;
    Sum.RedirectsStore |= T.RedirectsStore;
    Sum.Pinned |= T.Pinned;
  }
  E.Costs.GuardWork = static_cast<float>(Sum.GuardWork);
  priceMerges(Mux, E, Sum.GuardWork > 0);

  Sum.Work = E.Costs.TrueWork + E.Costs.FalseWork + E.Costs.MergeWork;

  ArrayRef<unsigned> Here = Muxes.getMuxesAt(Mux.Head);
  double EarlierExcess = 0;
  if (const unsigned *It = lower_bound(Here, Index); It != Here.begin()) {
    const Total &Earlier = Totals[*std::prev(It)];
    EarlierExcess = Earlier.ExcessCycles;
    Sum.Work += Earlier.Work;
    Sum.GuardWork += Earlier.GuardWork;
    Sum.RedirectsStore |= Earlier.RedirectsStore;
    Sum.Pinned |= Earlier.Pinned;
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
  } else if (Sum.Pinned && !Advisor.isForced())
    E.Result = {Form::Branch, "an arm has a branch that is hinted predictable"};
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
