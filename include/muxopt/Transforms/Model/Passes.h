//===- Passes.h - Passes for large hardware models ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MODEL_PASSES_H
#define MUXOPT_TRANSFORMS_MODEL_PASSES_H

#include "muxopt/IR/Pass.h"

namespace muxopt {

/// `muxopt-reload` gives each distant user of a value that is also in memory
/// its own load.
struct ReloadPass : RewritePass<ReloadPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-weigh-enables` guesses, in a huge function with no profile, that
/// enables are off.
struct WeighEnablesPass : RewritePass<WeighEnablesPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-split-loads` turns a load from a predictable choice of fields into a
/// choice of loads.
struct SplitLoadsPass : RewritePass<SplitLoadsPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-version-regions` gives each of the function's Regions a copy that is
/// specialized for the values seen in training, behind one test.
struct VersionRegionsPass : RewritePass<VersionRegionsPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-expose-gates` rewrites logic that one value often decides, such as
/// `x & g`, as a select on that value.
struct ExposeGatesPass : RewritePass<ExposeGatesPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-vectorize` runs LLVM's SLP vectorizer on the code that training saw.
struct VectorizePass : RewritePass<VectorizePass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MODEL_PASSES_H
