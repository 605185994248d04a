//===- Passes.h - Passes that know x86 and LLVM 22 ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_PASSES_H
#define MUXOPT_TARGET_X86_PASSES_H

#include "muxopt/IR/Pass.h"

namespace muxopt {

/// `muxopt-drop-dereferenceable` keeps LLVM from reading freed objects; see
/// Dereferenceable.h. It runs before the optimizer, and as `muxopt-drop-
/// dereferenceable-linked` when linking has brought modules together.
template <bool IsLinked>
struct DropDereferenceablePass
    : PassWithOptions<DropDereferenceablePass<IsLinked>> {
  explicit DropDereferenceablePass(Options Opts)
      : PassWithOptions<DropDereferenceablePass>(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM) const;
};

/// `muxopt-restore-dereferenceable` gives the attribute back where that is
/// safe. Until the inliner has finished it runs as `muxopt-restore-
/// dereferenceable-early`, which passes over functions that may be inlined.
template <bool IsAfterInliner>
struct RestoreDereferenceablePass
    : llvm::PassInfoMixin<RestoreDereferenceablePass<IsAfterInliner>> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-hide-cf` hides APX's `cf` from the last SimplifyCFG, which would
/// turn branches into masked loads and drop their hints.
struct HideConditionalFaultingPass
    : llvm::PassInfoMixin<HideConditionalFaultingPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
};

/// `muxopt-show-cf` undoes that.
struct ShowConditionalFaultingPass
    : llvm::PassInfoMixin<ShowConditionalFaultingPass>,
      RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
};

/// `muxopt-protect-write-backs` keeps instruction selection from making a wrong
/// cfcmov of a store.
struct ProtectWriteBacksPass : RewritePass<ProtectWriteBacksPass>,
                               RequiredPass {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-pin-selects` leaves each select in a form that the code generator
/// will not jump on, and each joined test in one that it will not split.
struct PinSelectsPass : RewritePass<PinSelectsPass>, RequiredPass {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

} // namespace muxopt

#endif // MUXOPT_TARGET_X86_PASSES_H
