//===- Passes.h - Loops that choose as they run ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_ADAPT_PASSES_H
#define MUXOPT_TRANSFORMS_ADAPT_PASSES_H

#include "muxopt/IR/Pass.h"

namespace muxopt {

/// `muxopt-adapt-loops` gives each loop of AdaptPlan a copy whose muxes are
/// hinted to take their other form, and a copy that records outcomes to choose
/// between the two. The passes of Transforms/Mux then make the forms.
struct AdaptLoopsPass : RewritePass<AdaptLoopsPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_ADAPT_PASSES_H
