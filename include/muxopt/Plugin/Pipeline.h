//===- Pipeline.h - The order of MuxOpt's passes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PLUGIN_PIPELINE_H
#define MUXOPT_PLUGIN_PIPELINE_H

#include "muxopt/IR/Pass.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace muxopt {

/// `muxopt-print-stats` prints the statistics, if `-muxopt-stats` asks for
/// them.
struct PrintStatisticsPass : llvm::PassInfoMixin<PrintStatisticsPass>,
                             RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Module &,
                                     llvm::ModuleAnalysisManager &);
};

/// Adds MuxOpt's passes to LLVM's default pipelines.
void registerExtensionPoints(llvm::PassBuilder &PB);

/// The pass `muxopt`: all that can be done without LLVM's optimizer. Inside a
/// function pipeline, that leaves out profiles and MUX_POLICY.
void addStandalonePasses(llvm::ModulePassManager &MPM, const Options &Opts);
void addStandalonePasses(llvm::FunctionPassManager &FPM, const Options &Opts);

} // namespace muxopt

#endif // MUXOPT_PLUGIN_PIPELINE_H
