//===- Vectorize.cpp - Vectorize a measured model -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A trained model is compiled with `-fno-slp-vectorize`, because vector code
/// hides signals from training, and the work that a branch could skip. Yet a
/// row of counters or registers is much quicker as vector code. So the
/// vectorizer runs here, on what the other rewrites have left flat.
///
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

using namespace llvm;
using namespace muxopt;

PreservedAnalyses VectorizePass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  if (!F.hasFnAttribute(attr::Measured))
    return PreservedAnalyses::all();
  FunctionPassManager FPM;
  FPM.addPass(SLPVectorizerPass());
  FPM.addPass(VectorCombinePass());
  return FPM.run(F, FAM);
}
