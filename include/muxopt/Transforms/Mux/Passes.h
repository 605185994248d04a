//===- Passes.h - Passes that change the form of muxes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// None of these holds a heuristic: each carries out what an analysis has
/// decided.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUX_PASSES_H
#define MUXOPT_TRANSFORMS_MUX_PASSES_H

#include "muxopt/IR/Pass.h"

namespace muxopt {

/// `muxopt-guard-floats` keeps floating point that LLVM has run early from
/// trapping; see FloatGuard.h. A training build records whole conditions, so it
/// computes both sides of a branch on `a && b`, and runs this as `muxopt-guard-
/// recorded-floats`.
template <bool IsRecorded>
struct GuardFloatsPass : RewritePass<GuardFloatsPass<IsRecorded>>,
                         RequiredPass {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-expose-selects` rewrites min, max and comparisons that are used as
/// numbers as selects, in tight loops.
struct ExposeSelectsPass : RewritePass<ExposeSelectsPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-load-fields` turns a load from one of two readable fields into two
/// loads and a select, in tight loops.
struct LoadFieldsPass : RewritePass<LoadFieldsPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-carry-loads` keeps `a[best]` in a register while a loop chooses
/// `best`.
struct CarryLoadsPass : RewritePass<CarryLoadsPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-select-addends` turns a select of floating-point totals that has
/// stayed flat into a select of what is added.
struct SelectAddendsPass : RewritePass<SelectAddendsPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-if-convert` flattens the branches that BranchPlan picks.
struct IfConvertPass : RewritePass<IfConvertPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

/// `muxopt-select-to-branch` turns each mux of SelectPlans into a branch, with
/// the work of each side behind it.
struct SelectToBranchPass : RewritePass<SelectToBranchPass> {
  static Change rewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUX_PASSES_H
