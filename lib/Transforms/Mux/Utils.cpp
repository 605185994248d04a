//===- Utils.cpp - What the passes on muxes share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Mux/Utils.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/IR/Marks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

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

Value *muxopt::createPointer(IRBuilderBase &B, const Address &A) {
  return B.CreateConstGEP1_64(B.getInt8Ty(), const_cast<Value *>(A.Base),
                              A.Offset);
}

SelectInst *muxopt::createSelectLike(IRBuilderBase &B, const Instruction &Mux,
                                     Value *IfTrue, Value *IfFalse) {
  SelectInst *Select =
      B.Insert(SelectInst::Create(Mux.getOperand(0), IfTrue, IfFalse));
  Select->copyMetadata(Mux);
  // These are about the old value, not the condition.
  Select->setMetadata(LLVMContext::MD_fpmath, nullptr);
  setMark(*Select, Mark::DominantValue, nullptr);
  return Select;
}

BasicBlock *muxopt::getOrInsertPreheader(Loop &L,
                                         FunctionAnalysisManager &FAM) {
  if (BasicBlock *Preheader = L.getLoopPreheader())
    return Preheader;
  Function &F = *L.getHeader()->getParent();
  return InsertPreheaderForLoop(&L, &FAM.getResult<DominatorTreeAnalysis>(F),
                                &FAM.getResult<LoopAnalysis>(F),
                                /*MSSAU=*/nullptr, /*PreserveLCSSA=*/false);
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
