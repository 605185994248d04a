//===- Claim.cpp - The start and the end of MuxOpt's decisions ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Target/X86/EarlyLoads.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-claim"

STATISTIC(NumClaimed, "Number of functions that MuxOpt decides");
STATISTIC(NumStock, "Number of functions left as stock");

/// Whether \p F is safe only if the stock code generator sinks its loads.
static bool needsStockCodeGen(Function &F, FunctionAnalysisManager &FAM) {
  if ((F.hasFnAttribute(attr::Protected) &&
       !F.getParent()->getNamedMetadata(UnprotectedMD)) ||
      !mayLoadFreedMemory(F))
    return false;
  FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
    return OptimizationRemarkMissed("muxopt", "LeftAsStock", &F)
           << "left the function as stock because it was optimized without the "
              "plugin, and may load from freed memory";
  });
  return true;
}

static bool isLeftAsStock(Function &F, FunctionAnalysisManager &FAM) {
  const Policy P = getPolicy(F);
  return P == Policy::Off ||
         (P == Policy::Hinted && !getOptions(F).Instrument &&
          !F.hasFnAttribute(attr::Measured) && !hasHints(F)) ||
         needsStockCodeGen(F, FAM);
}

PreservedAnalyses ClaimPass::run(Function &F, FunctionAnalysisManager &FAM) {
  // It is claimed once it has been split.
  if (F.isPresplitCoroutine())
    return PreservedAnalyses::all();
  const bool IsStock = isLeftAsStock(F, FAM);
  F.addFnAttr(attr::Owner, IsStock ? attr::OwnerStock : attr::OwnerMuxOpt);
  ++(IsStock ? NumStock : NumClaimed);
  return PreservedAnalyses::all();
}

PreservedAnalyses FinishPass::run(Function &F, FunctionAnalysisManager &) {
  removeMarks(F);
  return getPreserved(Change::Instructions);
}
