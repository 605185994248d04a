//===- MuxOpt.cpp - Deciding every mux of a module ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Branches are decided first, then the selects that were there from the start,
/// so no mux is decided twice. To try it:
///
///     opt -load-pass-plugin MuxOpt.so -passes='muxopt<policy=auto>'
///
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/MuxOpt.h"
#include "muxopt/Analysis/Marks.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Policy/BranchPlan.h"
#include "muxopt/Policy/Judge.h"
#include "muxopt/Policy/SelectPlan.h"
#include "muxopt/Transforms/Guard.h"
#include "muxopt/Transforms/Hints.h"
#include "muxopt/Transforms/Prepare.h"
#include "muxopt/Transforms/Rewrites.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace muxopt;

namespace {

class FunctionOptimizer {
public:
  FunctionOptimizer(Function &F, FunctionAnalysisManager &FAM, const Options &Opts)
      : F(F), FAM(FAM), Opts(Opts), Memory(F, get<TargetIRAnalysis>()) {}

  void guardStaleLoads() {
    auto &DT = get<DominatorTreeAnalysis>();
    Readable.emplace(F, DT);
    if (muxopt::guardStaleLoads(F, *Readable, DT, Memory)) {
      FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
      Readable.emplace(F, DT);
    }
  }

  void run() {
    // Unreachable code may break the rules of dominance.
    if (EliminateUnreachableBlocks(F))
      invalidate();
    for (Instruction &I : instructions(F))
      if (auto *Select = dyn_cast<SelectInst>(&I);
          Select && Select->getCondition()->getType()->isIntegerTy() &&
          !isa<Constant>(Select->getCondition()))
        Selects.push_back(Select);
    guardStaleLoads();
    decideBranches();
    decideSelects();
    protectWriteBacks(F, Memory);
    pinSelects(F);
    invalidate();
  }

private:
  template <typename Analysis> typename Analysis::Result &get() {
    return FAM.getResult<Analysis>(F);
  }
  void invalidate() { FAM.invalidate(F, PreservedAnalyses::none()); }
  Judge makeJudge() {
    return {F, Opts, get<LoopAnalysis>(), get<TargetIRAnalysis>(),
            get<OptimizationRemarkEmitterAnalysis>()};
  }

  void decideBranches() {
    Judge J = makeJudge();
    BatchAAResults AA(get<AAManager>());
    BranchMuxes Muxes(F, AA);
    BranchPlan Plan(Muxes, *Readable, J);
    Plan.explain(F);

    // The selects in a flattened arm were priced as part of it.
    SmallPtrSet<const BasicBlock *, 16> Flattened;
    bool Changes = false;
    for (auto [Index, Mux] : enumerate(Muxes.muxes()))
      if (Plan.isFlat(Index)) {
        Changes = true;
        for (const BranchMux::Arm &Arm : Mux.Arms)
          Flattened.insert_range(Arm.Spine);
      }
    erase_if(Selects, [&](Value *Select) { return Flattened.contains(cast<Instruction>(Select)->getParent()); });
    if (!Changes)
      return;
    flattenBranches(Muxes, Plan, *Readable, get<DominatorTreeAnalysis>(), Memory);
    invalidate();
  }

  void decideSelects() {
    if (Selects.empty())
      return;
    MapVector<BasicBlock *, SmallVector<SelectInst *>> ByBlock;
    for (Value *V : Selects)
      if (auto *Select = cast_or_null<SelectInst>(V))
      ByBlock[Select->getParent()].push_back(Select);
    Judge J = makeJudge();
    BatchAAResults AA(get<AAManager>());
    std::vector<SelectPlan> Plans;
    for (auto &[BB, InBlock] : ByBlock)
      if (std::optional<SelectPlan> Plan = planSelects(InBlock, AA, J))
        Plans.push_back(std::move(*Plan));
    for (const SelectPlan &Plan : Plans)
      makeBranches(Plan);
  }

  Function &F;
  FunctionAnalysisManager &FAM;
  const Options &Opts;
  MemoryGuard Memory;
  std::optional<ReadableInfo> Readable;
  /// The selects still to be decided.
  SmallVector<WeakVH> Selects;
};

} // namespace

static void undoPreparation(Function &F, FunctionAnalysisManager &FAM) {
  if (hasMarkers(F)) {
    unwrapHints(F);
    FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  }
  showConditionalFaulting(F, FAM);
}

void muxopt::optimizeMuxes(Function &F, FunctionAnalysisManager &FAM,
                           const Options &Opts) {
  if (F.isDeclaration() || Opts.Default == Policy::Off)
    return;
  undoPreparation(F, FAM);
  Policy P = Opts.getPolicy(F);
  // A scratch slot must not end up in a coroutine's frame.
  if (F.isPresplitCoroutine())
    return;
  bool Decides = P != Policy::Off && (P != Policy::Hinted || hasHints(F));
  F.addFnAttr(DoneAttr, Decides ? DoneDecided : DoneStock);
  if (Decides)
    FunctionOptimizer(F, FAM, Opts).run();
  else if (P != Policy::Off)
    FunctionOptimizer(F, FAM, Opts).guardStaleLoads();
}

void muxopt::optimizeMuxes(Module &M, FunctionAnalysisManager &FAM,
                           const Options &Opts) {
  for (Function &F : M)
    optimizeMuxes(F, FAM, Opts);
  eraseMarkerDeclaration(M);
}

void muxopt::leaveForLinker(Module &M, FunctionAnalysisManager &FAM) {
  for (Function &F : M)
    undoPreparation(F, FAM);
  eraseMarkerDeclaration(M);
}
