//===- Strides.h - Loops that choose how far to step ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *cursor* is an index or pointer through which each iteration of a loop
/// loads, and its *stride* is a choice of constants, none zero, by which it
/// then moves:
///
///     for (At = 0; At < Size; At += Text[At] < 0x80 ? 1 : 2)
///
/// A predicted branch on it lets the loop run ahead of its loads.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_STRIDES_H
#define MUXOPT_ANALYSIS_STRIDES_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class Loop;
} // namespace llvm

namespace muxopt {

/// The selects and phis that choose the stride of a cursor of \p L.
llvm::SmallVector<llvm::Instruction *, 4> findStrideMuxes(const llvm::Loop &L);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_STRIDES_H
