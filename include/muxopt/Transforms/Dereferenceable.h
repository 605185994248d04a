//===- Dereferenceable.h - Keep LLVM from reading freed objects -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM 22 takes a pointer that is `dereferenceable`, such as a reference, to
/// be readable for the whole function. So it turns
///
///     release(); return Kept ? Ref.Field : 0;
///
/// into a load and a select. X86CmovConversion often hides that by sinking the
/// load again; with that pass out of the way, the load faults.
///
/// MuxOpt prevents the hoist. It drops the attribute everywhere before the
/// optimizer starts, and restores it only on a pointer that is proved to have
/// no use after anything that may free. A case that the proof does not cover
/// loses some speculation, and stays right. MuxOpt's own rewrites still know
/// the size, for as long as nothing may have been freed.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_DEREFERENCEABLE_H
#define MUXOPT_TRANSFORMS_DEREFERENCEABLE_H

#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

namespace muxopt {

/// Marks the functions that cannot free, before LLVM has inferred anything.
void inferNoFree(llvm::Module &M);

/// Drops `dereferenceable` from \p F's parameters, calls and loads.
void dropDereferenceable(llvm::Function &F);

struct RestoreDereferenceablePass
    : llvm::PassInfoMixin<RestoreDereferenceablePass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &FAM);
};

/// InstCombine adds the attribute to each allocation of a constant size, and
/// uses it at once. This hides the sizes from it while it runs.
class AllocationHider {
public:
  void beforeInstCombine(llvm::Function &F);
  void afterInstCombine(llvm::Function &F);

private:
  /// Calls that return their first operand.
  llvm::SmallVector<llvm::WeakVH> Screens;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_DEREFERENCEABLE_H
