//===- FunctionOptimizer.cpp - Deciding one function ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Branches are decided first, then masks and the selects that were there from
/// the start, so no mux is decided twice.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/FunctionOptimizer.h"
#include "muxopt/IR/Marks.h"

#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Regions.h"
#include "muxopt/Analysis/SelectPlan.h"
#include "muxopt/Profile/Describe.h"
#include "muxopt/Profile/Instrument.h"
#include "muxopt/Profile/Matcher.h"
#include "muxopt/Transforms/Model/ExposeGates.h"
#include "muxopt/Transforms/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace muxopt;

/// A select that is missed more often is unlikely to become a branch.
static constexpr double MaxSplitMiss = 0.02;

FunctionOptimizer::FunctionOptimizer(Function &F, FunctionAnalysisManager &FAM,
                                     const Options &Opts)
    : F(F), FAM(FAM), Opts(Opts), Memory(F, get<TargetIRAnalysis>()),
      Floats(get<TargetIRAnalysis>()) {}

void FunctionOptimizer::invalidate(bool KeepsCFG) {
  FAM.invalidate(F, KeepsCFG ? PreservedAnalyses::allInSet<CFGAnalyses>()
                             : PreservedAnalyses::none());
}

MuxAdvisor FunctionOptimizer::makeJudge() {
  return {F,
          Opts,
          Measured,
          get<LoopAnalysis>(),
          get<TargetIRAnalysis>(),
          get<OptimizationRemarkEmitterAnalysis>()};
}

void FunctionOptimizer::prepare() {
  if (std::exchange(IsPrepared, true))
    return;
  // Unreachable code may break the rules of dominance.
  if (EliminateUnreachableBlocks(F))
    invalidate();
  sinkFloats(F, get<DominatorTreeAnalysis>(), get<LoopAnalysis>());
  // These guards come first, so that a select's price includes them and a
  // branch can take their place.
  for (BasicBlock &BB : F)
    Floats.guardSelected(BB);
  invalidate(/*KeepsCFG=*/true);
}

/// Training and use must see the same code, so both begin here.
std::vector<Site> FunctionOptimizer::exposeSites() {
  prepare();
  exposeSelects(get<LoopAnalysis>(), Opts.SkipMasked);
  if (Opts.SkipMasked)
    for (BasicBlock &BB : F) {
      MemoryOrder Order(get<AAManager>());
      reloadDistantValues(BB, Order);
    }
  invalidate(/*KeepsCFG=*/true);
  return findSites(F, Opts.SkipMasked);
}

/// ThinLTO's suffix on a static function changes with every edit of its file.
StringRef FunctionOptimizer::getStableName(const Function &F) {
  return F.getName().split(".llvm.").first;
}

void FunctionOptimizer::measure(Matcher &Profile) {
  std::vector<Site> Sites = exposeSites();
  if (Sites.empty())
    return;
  auto Fingerprints =
      to_vector(map_range(Sites, [](const Site &S) { return S.Fingerprint; }));
  Measured.add(Sites, Profile.match(getStableName(F), F.hasLocalLinkage(),
                                    Fingerprints));
  invalidate();
}

void FunctionOptimizer::instrument(Instrumenter &Output) {
  std::vector<Site> Sites = exposeSites();
  Readable.emplace(F, get<DominatorTreeAnalysis>());
  MuxAdvisor Advisor = makeJudge();
  MemoryOrder Order(get<AAManager>());
  std::vector<MuxInfo> Muxes =
      describeMuxes(F, Sites, *Readable, Order, Advisor, Output.getStrings());
  for (BasicBlock &BB : F)
    Floats.guardSelected(BB, /*IsRecorded=*/true);
  Output.add(F, getStableName(F), Sites, Muxes, Advisor.getMachine());
  protectWriteBacks(F, Memory, /*WasFlattened=*/false);
  invalidate();
}

void FunctionOptimizer::optimize() {
  prepare();
  for (Instruction &I : instructions(F))
    if (auto *Select = dyn_cast<SelectInst>(&I);
        Select && Select->getCondition()->getType()->isIntegerTy() &&
        !isa<Constant>(Select->getCondition()))
      Selects.push_back(Select);
  Readable.emplace(F, get<DominatorTreeAnalysis>());
  const bool WasFlattened = decideBranches();
  if (Opts.SkipMasked && !Measured.empty()) {
    decidePaths();
    decideSelectedLoads();
  }
  decideSelects();
  protectWriteBacks(F, Memory, WasFlattened);
  SmallPtrSet<const Value *, 16> Original(from_range, Selects);
  pinSelects(F, [&](const SelectInst &S) { return Original.contains(&S); });
  invalidate();
}

bool FunctionOptimizer::decideBranches() {
  MuxAdvisor Advisor = makeJudge();
  MemoryOrder Order(get<AAManager>());
  BranchMuxes Muxes(F, Order);
  BranchPlan Plan(Muxes, *Readable, Advisor);
  Plan.explain(F);
  for (BasicBlock &BB : F)
    if (std::optional<double> Prob = Advisor.guessLayout(BB))
      setProbability(*BB.getTerminator(), *Prob);

  // The selects in a flattened arm were priced as part of it.
  SmallPtrSet<const BasicBlock *, 16> Flattened;
  bool Changes = false;
  for (auto [Index, Mux] : enumerate(Muxes.muxes()))
    if (Plan.isFlat(Index)) {
      Changes = true;
      for (const BranchMux::Arm &Arm : Mux.Arms)
        Flattened.insert_range(Arm.Blocks);
    }
  if (!Changes)
    return false;
  erase_if(Selects, [&](Value *Select) {
    return Flattened.contains(cast<Instruction>(Select)->getParent());
  });
  flattenBranches(Muxes, Plan, *Readable, get<DominatorTreeAnalysis>(), Memory,
                  Floats);
  invalidate();
  return true;
}

void FunctionOptimizer::decidePaths() {
  auto &DT = get<DominatorTreeAnalysis>();
  Readable.emplace(F, DT);
  MuxAdvisor Advisor = makeJudge();
  MemoryOrder Order(get<AAManager>());
  SmallVector<double> Probs;
  std::vector<SteadyPath> Paths = findSteadyPaths(
      F,
      {DT, get<PostDominatorTreeAnalysis>(), get<LoopAnalysis>(), *Readable,
       Order},
      [&](Instruction &I) { return Measured.getSteadyValue(I); },
      [&](const SteadyPath &Path) {
        const Evidence Test = Measured.getEvidence(Path.Guards);
        if (!Advisor.wantsShortcut(Path, Test))
          return false;
        Probs.push_back(Test.Prob);
        return true;
      });
  for (auto [Path, Prob] : zip_equal(Paths, Probs))
    makeShortcut(Path, Prob, DT, [&](Instruction &Old, Instruction &New) {
      if (isa<SelectInst>(New) && Measured.getEvidence(Old))
        Selects.emplace_back(&New);
      Measured.move(Old, New);
    });
  invalidate();
}

/// Two loads are longer than one, so they are made only to be branched between.
void FunctionOptimizer::decideSelectedLoads() {
  Readable.emplace(F, get<DominatorTreeAnalysis>());
  splitSelectedLoads(
      F, *Readable,
      [&](const SelectInst &Select) {
        std::optional<Evidence> E = Measured.getEvidence(Select);
        return E && E->Miss <= MaxSplitMiss;
      },
      [&](const SelectInst &Old, SelectInst &New) {
        if (std::optional<Evidence> E = Measured.getEvidence(Old))
          Measured.setEvidence(New, *E);
        Selects.emplace_back(&New);
      });
  invalidate(/*KeepsCFG=*/true);
}

void FunctionOptimizer::decideSelects() {
  MuxAdvisor Advisor = makeJudge();
  Unmasker Masks(Measured, Advisor);
  if (Opts.SkipMasked)
    for (BasicBlock &BB : F) {
      MemoryOrder Order(get<AAManager>());
      Masks.run(BB, Order);
    }

  MapVector<BasicBlock *, SmallVector<SelectInst *>> ByBlock;
  for (Value *V : concat<const WeakVH>(Selects, Masks.selects()))
    if (auto *Select = cast_or_null<SelectInst>(V))
      ByBlock[Select->getParent()].push_back(Select);
  MemoryOrder Order(get<AAManager>());
  std::vector<SelectPlan> Plans;
  for (auto &[BB, InBlock] : ByBlock)
    if (std::optional<SelectPlan> Plan = planSelects(InBlock, Order, Advisor))
      Plans.push_back(std::move(*Plan));
  for (const SelectPlan &Plan : Plans)
    makeBranches(Plan);
  Masks.undoRest();
}
