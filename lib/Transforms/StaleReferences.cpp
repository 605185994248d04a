//===- StaleReferences.cpp - References that may outlive objects ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A load that LLVM hoists to just above its condition can be guarded again at
/// the end (StaleLoads.cpp), so it only needs a mark. One that LLVM hoists out
/// of a loop cannot. Where that could happen, the parameter's `dereferenceable`
/// is withheld, until inlining shows that nothing frees the object after all.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Marks.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Policy/Judge.h"
#include "muxopt/Transforms/Hints.h"
#include "muxopt/Transforms/Prepare.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

static bool usesReferences(const Function &F) {
  return any_of(F.args(),
                [](const Argument &A) {
                  return A.getType()->isPointerTy() && getReadableBytes(A);
                }) ||
         any_of(instructions(F), [](const Instruction &I) {
           if (const auto *Call = dyn_cast<CallBase>(&I))
             return Call->getRetDereferenceableBytes() > 0;
           return isa<LoadInst>(I) && isMarkedStale(I);
         });
}

/// Whether a loop around \p BB can begin a round that does not reach it. The
/// header's own exit does not count, because rotation moves it to the end.
static bool isConditionalInLoop(const BasicBlock &BB, const LoopInfo &LI,
                                const DominatorTree &DT) {
  const Loop *L = LI.getLoopFor(&BB);
  if (!L)
    return false;
  // An inner loop may run no round at all.
  if (!L->isOutermost())
    return true;
  SmallVector<BasicBlock *> Ends;
  L->getExitingBlocks(Ends);
  if (!L->isRotatedForm())
    erase(Ends, L->getHeader());
  L->getLoopLatches(Ends);
  return any_of(Ends,
                [&](const BasicBlock *End) { return !DT.dominates(&BB, End); });
}

PreservedAnalyses MarkStaleLoadsPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) const {
  const Policy P = Opts.getPolicy(F);
  if (P == Policy::Off || !usesReferences(F))
    return PreservedAnalyses::all();
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  ReadableInfo Readable(F, DT);
  SmallPtrSet<const Value *, 4> AtRisk;
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst>(I))
      continue;
    setMarkedStale(I, Readable.isStale(I));
    if (!Readable.isStale(I) || AtRisk.contains(Address::of(I).Base))
      continue;
    const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
    const BasicBlock *Proof = Readable.getProof(I);
    if ((!Proof || LI.getLoopFor(Proof)) &&
        isConditionalInLoop(*I.getParent(), LI, DT))
      AtRisk.insert(Address::of(I).Base);
  }

  if (!AtRisk.empty() && P == Policy::Hinted && !hasMarkers(F) && !hasHints(F))
    AtRisk.clear();
  for (Argument &A : F.args())
    if (A.getType()->isPointerTy())
      setWithheld(A, AtRisk.contains(&A));
  return PreservedAnalyses::all();
}
