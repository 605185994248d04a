//===- Configure.h - Passes that run before the decision ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// These passes record what the optimizer would otherwise forget. Apart from
/// the markers of Hints.h and the attributes of Dereferenceable.h, they leave
/// it to work as it does without the plugin.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_PREPARE_CONFIGURE_H
#define MUXOPT_TRANSFORMS_PREPARE_CONFIGURE_H

#include "muxopt/Support/Options.h"
#include "llvm/IR/PassManager.h"

namespace muxopt {

/// Turns each MUX_POLICY annotation into a function attribute.
void readPolicyAnnotations(llvm::Module &M);

/// Wraps the hints of each function that MuxOpt will decide.
void wrapHints(llvm::Module &M, const Options &Opts);

/// Starts to track choices, and keeps LLVM from reading freed objects. To be
/// called before the optimizer starts, and again when linking has brought
/// modules together; \p IsLinked says which.
void protectFunctions(llvm::Module &M, const Options &Opts, bool IsLinked);

/// Notes tests that are joined with `&` or `|`, and in a hardware model the
/// references that calls return. To be called after SROA and before
/// InstCombine.
void recordSourceFacts(llvm::Module &M, const Options &Opts);

/// With APX's `cf`, the last SimplifyCFG would turn branches into masked loads
/// and drop their hints. This hides the feature from it, one function at a
/// time, until showConditionalFaulting().
void hideConditionalFaulting(llvm::Function &F, const Options &Opts,
                             llvm::FunctionAnalysisManager &FAM);
void showConditionalFaulting(llvm::Function &F,
                             llvm::FunctionAnalysisManager &FAM);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_PREPARE_CONFIGURE_H
