//===- Passes.h - Passes that make and use a profile ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_PASSES_H
#define MUXOPT_PROFILE_PASSES_H

#include "muxopt/IR/Pass.h"

namespace muxopt {

/// `muxopt-number-sites` marks each site, so that `muxopt-instrument` still
/// knows it after the passes in between.
struct NumberSitesPass : RewritePass<NumberSitesPass>, RequiredPass {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-instrument` makes the marked sites record how they behave; see
/// Records.h.
struct InstrumentPass : PassWithOptions<InstrumentPass> {
  explicit InstrumentPass(Options Opts)
      : PassWithOptions<InstrumentPass>(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM) const;
};

/// `muxopt-annotate` looks the module's functions up in the profile, and writes
/// what it finds onto the IR: see IR/Measurements.h. It also weights branches
/// and sets entry counts, unless PGO has.
struct AnnotatePass : PassWithOptions<AnnotatePass> {
  explicit AnnotatePass(Options Opts)
      : PassWithOptions<AnnotatePass>(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM) const;
};

/// `muxopt-print-samples` prints a line of JSON for each mux that has run in
/// training: the features of its condition, and how it behaved. The priors are
/// fitted to these.
struct PrintSamplesPass : PassWithOptions<PrintSamplesPass> {
  explicit PrintSamplesPass(Options Opts)
      : PassWithOptions<PrintSamplesPass>(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM) const;
};

} // namespace muxopt

#endif // MUXOPT_PROFILE_PASSES_H
