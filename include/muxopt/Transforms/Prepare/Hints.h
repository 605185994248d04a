//===- Hints.h - Keeping hints alive --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM drops `!unpredictable` whenever it rebuilds a branch or a select, and a
/// hint in a helper or a variable has no branch to sit on at all. So a hinted
/// condition is wrapped in a pure identity call, the *marker*, which moves with
/// the value. Markers become metadata again before they can do harm.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_PREPARE_HINTS_H
#define MUXOPT_TRANSFORMS_PREPARE_HINTS_H

#include "llvm/IR/PassManager.h"

namespace muxopt {

/// Wraps each hinted condition of \p F in a marker.
void wrapHints(llvm::Function &F);

/// Puts each marker's hint on the branches and selects that it governs, and
/// removes the marker.
void unwrapHints(llvm::Function &F);

/// Whether \p F has a marker.
bool hasMarkers(const llvm::Function &F);

/// Removes the marker's declaration once nothing uses it.
void eraseMarkerDeclaration(llvm::Module &M);

/// Removes markers around constants, which would keep dead code alive.
struct FoldHintsPass : llvm::PassInfoMixin<FoldHintsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// Unwraps the hints in loops that the vectorizer or unroller could take.
struct UnwrapLoopHintsPass : llvm::PassInfoMixin<UnwrapLoopHintsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_PREPARE_HINTS_H
