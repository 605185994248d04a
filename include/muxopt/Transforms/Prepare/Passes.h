//===- Passes.h - Passes that keep what LLVM would forget -----------------===//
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

#ifndef MUXOPT_TRANSFORMS_PREPARE_PASSES_H
#define MUXOPT_TRANSFORMS_PREPARE_PASSES_H

#include "muxopt/IR/Pass.h"

namespace muxopt {

/// `muxopt-read-policies` turns each MUX_POLICY annotation into a function
/// attribute.
struct ReadPoliciesPass : llvm::PassInfoMixin<ReadPoliciesPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
};

/// `muxopt-configure` records its options on the function, for all later
/// passes.
struct ConfigurePass : PassWithOptions<ConfigurePass> {
  explicit ConfigurePass(Options Opts)
      : PassWithOptions<ConfigurePass>(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM) const;
};

/// `muxopt-wrap-hints` wraps each hinted condition in a marker.
struct WrapHintsPass : llvm::PassInfoMixin<WrapHintsPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-keep-policy` makes a function's own policy hold wherever it is
/// called from. It follows `wrap-hints`, since a marker on every condition
/// would keep LLVM from optimizing the function's loops.
struct KeepPolicyPass : llvm::PassInfoMixin<KeepPolicyPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-fold-hints` removes markers around constants, which would keep dead
/// code alive. It also turns a marker into metadata if it hides a test from
/// which LLVM could learn that some floating point cannot trap.
struct FoldHintsPass : llvm::PassInfoMixin<FoldHintsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-unwrap-loop-hints` unwraps the hints in loops that the vectorizer or
/// the unroller could take.
struct UnwrapLoopHintsPass : llvm::PassInfoMixin<UnwrapLoopHintsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-unwrap-hints` puts each marker's hint on the branches and selects
/// that it governs, and removes the marker.
struct UnwrapHintsPass : llvm::PassInfoMixin<UnwrapHintsPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-erase-markers` removes the markers' declarations, which a linker
/// would look for.
struct EraseMarkersPass : llvm::PassInfoMixin<EraseMarkersPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &MAM);
};

/// `muxopt-track-choices` has the steps of TrackChoices.h follow the function
/// from here on.
struct TrackChoicesPass : llvm::PassInfoMixin<TrackChoicesPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-note-joined-tests` marks branches on tests that the source joins
/// with `&` or `|`. It must run after SROA and before InstCombine.
struct NoteJoinedTestsPass : llvm::PassInfoMixin<NoteJoinedTestsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-note-references` assumes the size of each reference that a call
/// returns in the entry block.
struct NoteReferencesPass : llvm::PassInfoMixin<NoteReferencesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-bind-references` removes those assumptions. One that has turned out
/// to be about a parameter becomes an attribute of that parameter.
struct BindReferencesPass : llvm::PassInfoMixin<BindReferencesPass>,
                            RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-claim` settles whether MuxOpt or stock LLVM decides the function's
/// muxes.
struct ClaimPass : llvm::PassInfoMixin<ClaimPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-finish` removes the marks that MuxOpt's passes have left for each
/// other.
struct FinishPass : llvm::PassInfoMixin<FinishPass>, RequiredPass {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_PREPARE_PASSES_H
