//===- BoundReferences.h - Pointers that are used as references -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Verilator 5.052 passes a model as a plain pointer, and begins each function
/// with
///
///     auto &vlSelfRef = std::ref(*vlSelf).get();
///
/// to say that all of it can be read. The size is on the call's result, and is
/// lost when the call is inlined. An assumption carries it to the parameter.
///
/// Merely passing `*p` to a callee says nothing here: B-trees call
/// `n->isLeaf()` on nodes that are allocated without their last fields.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_PREPARE_BOUNDREFERENCES_H
#define MUXOPT_TRANSFORMS_PREPARE_BOUNDREFERENCES_H

#include "llvm/IR/PassManager.h"

namespace muxopt {

/// Assumes the size of each reference that a call returns in \p F's entry
/// block.
void noteReturnedReferences(llvm::Function &F);

/// Removes those assumptions. One that has turned out to be about a parameter
/// becomes an attribute of that parameter.
struct BindReferencesPass : llvm::PassInfoMixin<BindReferencesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_PREPARE_BOUNDREFERENCES_H
