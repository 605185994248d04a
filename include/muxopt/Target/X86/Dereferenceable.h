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
/// optimizer starts, and restores it only where a pointer is proved to have no
/// use after anything that may free: on a parameter or, under
/// `bind-references`, on a call's result. A case that the proof does not cover
/// loses some speculation, and stays right. MuxOpt's own rewrites still know
/// the size, for as long as nothing may have been freed.
///
/// A function that may yet be inlined does not get it back. A load that ran
/// early there could end up after a free in the caller, or read past an object
/// that the caller holds by a plain pointer.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_DEREFERENCEABLE_H
#define MUXOPT_TARGET_X86_DEREFERENCEABLE_H

#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace muxopt {

/// Whether a call of \p F could be replaced by its body.
bool mayBeInlined(const llvm::Function &F);

/// Drops the attribute from parameters that are new, such as a coroutine's
/// frame.
void dropFromParameters(llvm::Function &F);

/// Whether unswitching \p L could jump on a mask that stock LLVM keeps. Without
/// the attribute, a load that stock LLVM hoists stays in the loop, and so does
/// the mask that is applied to it.
bool mayNewlyUnswitchOnMask(const llvm::Loop &L);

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

#endif // MUXOPT_TARGET_X86_DEREFERENCEABLE_H
