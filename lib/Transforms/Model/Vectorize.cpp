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

#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

using namespace llvm;
using namespace muxopt;

Change VectorizePass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  // A vector may have lanes that no guard covers, and those could trap.
  if (!F.hasFnAttribute(attr::Measured) ||
      any_of(instructions(F), mayTrapInFloat) || !mayRewrite())
    return Change::None;
  FunctionPassManager FPM;
  FPM.addPass(SLPVectorizerPass());
  FPM.addPass(VectorCombinePass());
  return FPM.run(F, FAM).areAllPreserved() ? Change::None
                                           : Change::Instructions;
}
