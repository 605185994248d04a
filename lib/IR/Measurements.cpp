//===- Measurements.cpp - A function's share of a profile -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Measurements.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace muxopt;

/// Fewer executions say nothing about patterns.
static constexpr uint64_t MinCount = 16;
/// At 99%, the tuned models are about 2% slower.
static constexpr double SteadyProb = 0.999;

static void weighSwitch(SwitchInst &Switch,
                        ArrayRef<std::optional<Counters>> Cases) {
  SmallVector<BasicBlock *> Succs = getDistinctSuccessors(Switch);
  DenseMap<const BasicBlock *, uint64_t> Edges, Counts;
  for (const BasicBlock *Succ : successors(&Switch))
    ++Edges[Succ];
  for (auto [Target, Case] : zip_first(Succs, Cases))
    Counts[Target] = Case ? Case->Count : 0;
  SmallVector<uint64_t> Weights;
  for (const BasicBlock *Succ : successors(&Switch))
    Weights.push_back((Counts[Succ] / Edges[Succ] / 2) + 1);
  setFittedBranchWeights(Switch, Weights, /*IsExpected=*/false);
}

static UsualValue findUsualValue(const Counters &Counts) {
  Evidence IsZero = muxopt::getEvidence(Counts);
  if (Counts.Ones <= Counts.True)
    return {0, IsZero};
  // The model saw only whether the value was zero.
  Counters AsOne = Counts;
  AsOne.True = Counts.Ones;
  Evidence IsOne = muxopt::getEvidence(AsOne);
  IsOne.Miss += std::max(0.0, 1 - IsOne.Prob - IsZero.Prob);
  return {1, IsOne};
}

void Measurements::add(ArrayRef<Site> Sites,
                       ArrayRef<std::optional<Counters>> Counts) {
  for (auto [Index, S, C] : enumerate(Sites, Counts)) {
    if (!C || !C->Count || S.Kind == SiteKind::Case)
      continue;
    const Evidence E = muxopt::getEvidence(*C);
    if (!S.Inst->getFunction()->hasProfileData()) {
      if (S.Kind == SiteKind::Branch)
        setProbability(*S.Inst, E.Prob);
      else if (S.Kind == SiteKind::Switch)
        weighSwitch(*cast<SwitchInst>(S.Inst), Counts.drop_front(Index + 1));
    }
    if (C->Count < MinCount)
      continue;
    if (S.Kind != SiteKind::Value)
      Muxes[S.Inst] = E;
    else if (UsualValue Usual = findUsualValue(*C); Usual.Test.Prob >= 0.25)
      Values[S.Inst] = Usual;
  }

  // A site stands for all the selects of its block on one condition.
  DenseMap<std::pair<const BasicBlock *, const Value *>, Evidence> Shared;
  SmallPtrSet<const BasicBlock *, 16> Blocks;
  for (const Site &S : Sites)
    if (std::optional<Evidence> E = getEvidence(*S.Inst);
        E && S.Kind == SiteKind::Select) {
      Shared[{S.Inst->getParent(), S.Inst->getOperand(0)}] = *E;
      Blocks.insert(S.Inst->getParent());
    }
  for (const BasicBlock *BB : Blocks)
    for (const Instruction &I : *BB)
      if (isa<SelectInst>(I))
        if (auto It = Shared.find({BB, I.getOperand(0)}); It != Shared.end())
          Muxes[&I] = It->second;
}

std::optional<Evidence>
Measurements::getEvidence(const Instruction &Site) const {
  auto It = Muxes.find(&Site);
  return It == Muxes.end() ? std::nullopt : std::optional(It->second);
}

std::optional<UsualValue>
Measurements::getUsualValue(const Instruction &I) const {
  auto It = Values.find(&I);
  return It == Values.end() ? std::nullopt : std::optional(It->second);
}

Constant *Measurements::getSteadyValue(const Instruction &I) const {
  std::optional<UsualValue> Usual = getUsualValue(I);
  return Usual && Usual->Test.Prob >= SteadyProb
             ? ConstantInt::get(I.getType(), Usual->Constant)
             : nullptr;
}

Evidence Measurements::getEvidence(ArrayRef<Assumption> Guards) const {
  Evidence All{1, 0, Evidence::Profile,
               "is that values are as they were in training"};
  for (const Assumption &Guard : Guards) {
    const Evidence &One = Values.find(Guard.first)->second.Test;
    All.Prob *= One.Prob;
    All.Miss += One.Miss;
  }
  return All;
}

void Measurements::move(const Instruction &Old, const Instruction &New) {
  if (std::optional<Evidence> E = getEvidence(Old))
    Muxes[&New] = *E;
  if (std::optional<UsualValue> Usual = getUsualValue(Old))
    Values[&New] = *Usual;
  Muxes.erase(&Old);
  Values.erase(&Old);
}
