//===- LoadFields.cpp - Load both fields, and select the value ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM turns `c ? n->left : n->right` into one load from a selected address.
/// In a walk down a tree, each step then waits for the condition and for that
/// load in turn. If both fields are readable, they are loaded while the
/// condition is being worked out:
///
///     %at = select %c, %left, %right          %l = load %left
///     %v  = load %at                    =>    %r = load %right
///                                             %v = select %c, %l, %r
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-load-fields"

STATISTIC(NumSplit, "Number of loads from a choice of fields made two");

/// Whether \p I picks one of two fields of a node that \p L walks, with a type
/// that a cmov can select.
static bool picksFieldOfNode(const Instruction &I, const Loop &L) {
  if (!isa<LoadInst>(I) || !isSimpleAccess(I) || !I.getType()->isIntOrPtrTy())
    return false;
  std::optional<SelectedAddress> From = SelectedAddress::of(I);
  return From && !L.isLoopInvariant(From->Sides[0].Base) &&
         !L.isLoopInvariant(From->Sides[1].Base);
}

static Value *loadBothSides(LoadInst &Load) {
  const SelectedAddress From = *SelectedAddress::of(Load);
  IRBuilder<> B(&Load);
  // The old load's alignment holds only for the side that is picked.
  auto LoadSide = [&](const Address &A) {
    return B.CreateAlignedLoad(Load.getType(), createPointer(B, A), Align(1));
  };
  Value *IfTrue = LoadSide(From.Sides[0]), *IfFalse = LoadSide(From.Sides[1]);
  return createSelectLike(B, *From.Mux, IfTrue, IfFalse);
}

Change LoadFieldsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  if (F.size() == 1 || F.hasOptSize())
    return Change::None;
  SmallVector<LoadInst *> Loads;
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isTightLoop(*L))
      for (BasicBlock *BB : L->blocks())
        for (Instruction &I : *BB)
          if (picksFieldOfNode(I, *L) &&
              FAM.getResult<ReadableAnalysis>(F).canLoadBothSides(I) &&
              mayRewrite())
            Loads.push_back(cast<LoadInst>(&I));

  SmallVector<WeakTrackingVH> Dead;
  for (LoadInst *Load : Loads) {
    Load->replaceAllUsesWith(loadBothSides(*Load));
    Dead.emplace_back(Load);
  }
  RecursivelyDeleteTriviallyDeadInstructions(Dead);
  NumSplit += Loads.size();
  return Loads.empty() ? Change::None : Change::Instructions;
}
