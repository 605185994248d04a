//===- Passes.h - Passes that skip idle logic -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_IDLE_PASSES_H
#define MUXOPT_TRANSFORMS_IDLE_PASSES_H

#include "muxopt/IR/Pass.h"

namespace muxopt {

/// `muxopt-inline-from` copies small functions that touch no global from a
/// library's bitcode, and has them inlined. A call would end a segment, and
/// keep a whole loop around it from being skipped.
struct InlineFromPass : PassWithOptions<InlineFromPass> {
  explicit InlineFromPass(Options Opts)
      : PassWithOptions<InlineFromPass>(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM) const;
};

/// `muxopt-note-indices` wraps the variable indices of arrays in a marker that
/// holds the array's length, which InstCombine is about to forget.
struct NoteIndicesPass : llvm::PassInfoMixin<NoteIndicesPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
};

/// `muxopt-fold-indices` removes the markers whose index has become a constant.
struct FoldIndicesPass : llvm::PassInfoMixin<FoldIndicesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-erase-indices` removes all of them.
struct EraseIndicesPass : llvm::PassInfoMixin<EraseIndicesPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
};

/// `muxopt-skip-idle` carries out each function's IdlePlan. A segment's code
/// stays, for the times when tracking does not pay:
///
///     if (--Slot.Rest < 0 && (Frame = run(Tables, Slot, Inputs)))
///       take the segment's results from Frame;
///     else
///       the original code;
struct SkipIdlePass : llvm::PassInfoMixin<SkipIdlePass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_IDLE_PASSES_H
