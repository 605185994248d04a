//===- Masks.h - Masks written to hide a secret ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// People write `x & -bit` so that timing does not reveal `bit`, and
/// InstCombine turns it into a select like any other. Nothing on an instruction
/// survives that, so masks are recorded for a whole function, and follow it
/// into any function that it is inlined into.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_MASKS_H
#define MUXOPT_ANALYSIS_MASKS_H

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace muxopt {

/// Notes which functions compute masks or could gain some by inlining. To be
/// called after SROA and before the first InstCombine, and again when linking
/// has brought modules together.
void recordMasks(llvm::Module &M);

/// Whether a select in \p F may have been a mask in the source.
bool mayHoldMasks(const llvm::Function &F);

/// Whether the source of \p F may use a comparison as a number, as in
/// `carry += sum < x`, which is written for the same reason.
bool mayCountFlags(const llvm::Function &F);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_MASKS_H
