//===- MuxOpt.h - Deciding every mux of a module --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUXOPT_H
#define MUXOPT_TRANSFORMS_MUXOPT_H

#include "muxopt/Support/Options.h"
#include "llvm/IR/PassManager.h"

namespace muxopt {

/// Finds, decides and rewrites the muxes of \p F, and marks it as done. Keeps
/// \p FAM up to date.
void optimizeMuxes(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
                   const Options &Opts);

/// Does the same for every function of \p M, once the optimizer has finished.
void optimizeMuxes(llvm::Module &M, llvm::FunctionAnalysisManager &FAM,
                   const Options &Opts);

/// Takes out of \p M whatever only the plugin understands, before it is written
/// for a linker that may not have the plugin.
void leaveForLinker(llvm::Module &M, llvm::FunctionAnalysisManager &FAM);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUXOPT_H
