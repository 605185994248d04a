//===- FloatTraps.h - Floating point that can trap ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM takes floating point to have no effects, but programs unmask its
/// exceptions with feenableexcept(), and rely on `v > 0 ? m / v : 0` not to
/// divide by zero. Here, to *trap* is to raise invalid or divide-by-zero.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_FLOATTRAPS_H
#define MUXOPT_ANALYSIS_FLOATTRAPS_H

namespace llvm {
class Instruction;
class Use;
} // namespace llvm

namespace muxopt {

/// Whether some value of the floating-point operand \p U makes its user trap.
bool mayTrapOn(const llvm::Use &U);

/// Whether \p I may trap on any of its operands.
bool mayTrapInFloat(const llvm::Instruction &I);

/// Whether \p I works on a vector that fills no whole register. No guard
/// reaches the lanes that pad it.
bool mayTrapInPadding(const llvm::Instruction &I);

/// An estimate of how many operands of \p I need a guard if it runs early.
unsigned countFloatGuards(const llvm::Instruction &I);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_FLOATTRAPS_H
