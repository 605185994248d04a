//===- Strides.cpp - Selects that an address gives away -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Strides.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

PreservedAnalyses NoteStridesPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  if (F.size() == 1)
    return PreservedAnalyses::all();
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (Instruction *Mux : findStrideMuxes(*L))
      if (isa<SelectInst>(Mux))
        setTag(*Mux, Tag::Choice);
  return PreservedAnalyses::all();
}
