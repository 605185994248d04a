//===- FloatSelects.h - How SSE selects floats ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_FLOATSELECTS_H
#define MUXOPT_TARGET_X86_FLOATSELECTS_H

namespace llvm {
class SelectInst;
} // namespace llvm

namespace muxopt {

/// Whether SSE selects this float with a comparison mask, a min or a max. On
/// any other select of floats, instruction selection jumps.
bool hasNativeForm(const llvm::SelectInst &Select);

/// Whether that form traps on a quiet NaN, which the `ucomis` in front of a
/// jump does not.
bool nativeFormTrapsOnNaN(const llvm::SelectInst &Select);

} // namespace muxopt

#endif // MUXOPT_TARGET_X86_FLOATSELECTS_H
