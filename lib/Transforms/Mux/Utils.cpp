//===- Utils.cpp - What the passes on muxes share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Mux/Utils.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace muxopt;

template <typename Remark>
static void emit(OptimizationRemarkEmitter &ORE, StringRef Name,
                 const Verdict &V) {
  ORE.emit([&] {
    // Users ask for the remarks of all the passes at once, by this name.
    Remark R("muxopt", Name, V.Site);
    R << V.getAction() << " because " << ore::NV("Reason", V.Result.Reason)
      << "; the condition " << ore::NV("Evidence", V.Test.Why);
    if (const Estimate &Cycles = V.Result.Cycles; Cycles.FlatCycles > 0)
      R << " (cycles: "
        << ore::NV("Branch", formatv("{0:f1}", Cycles.BranchCycles).str())
        << " as a branch, "
        << ore::NV("Flat", formatv("{0:f1}", Cycles.FlatCycles).str())
        << " flat)";
    return R;
  });
}

void muxopt::emitRemark(OptimizationRemarkEmitter &ORE, const Verdict &V) {
  const bool IsFlat = V.Result.Choice == Form::Flat;
  if (V.Before == Form::Flat)
    emit<OptimizationRemark>(ORE, IsFlat ? "KeptSelect" : "MadeBranch", V);
  else if (IsFlat)
    emit<OptimizationRemark>(ORE, "Flattened", V);
  else
    emit<OptimizationRemarkMissed>(ORE, "KeptBranch", V);

  if (!IsFlat && V.Test.Required)
    V.Site->getContext().diagnose(DiagnosticInfoOptimizationFailure(
        *V.Site->getFunction(), V.Site->getDebugLoc(),
        "MUX_UNPREDICTABLE was not honoured: " + V.Result.Reason));
}

void muxopt::finishMergedBlock(BasicBlock &BB) {
  for (Instruction &I : make_early_inc_range(reverse(BB))) {
    if (isInstructionTriviallyDead(&I)) {
      I.eraseFromParent();
    } else if (I.mayWriteToMemory()) {
      I.setMetadata(LLVMContext::MD_tbaa, nullptr);
      I.setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
    }
  }
}
