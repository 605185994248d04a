//===- ImplicitSelects.h - Selects that are spelled as arithmetic ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// InstCombine turns `if (a < b) *out = a, ++i; else ++j;` into a min and two
/// additions of a flag. Each of those is a select on the same test.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IMPLICITSELECTS_H
#define MUXOPT_ANALYSIS_IMPLICITSELECTS_H

#include "llvm/ADT/MapVector.h"

namespace llvm {
class BasicBlock;
class ICmpInst;
class Instruction;
} // namespace llvm

namespace muxopt {

/// A min, a max, or an extension of a comparison.
struct ImplicitSelect {
  /// The block's first comparison that makes its test or the opposite one.
  /// Failing that, it is the first min or max that does, or a comparison in
  /// another block.
  llvm::Instruction *Test;
  bool IsOpposite;
};

llvm::MapVector<llvm::Instruction *, ImplicitSelect>
findImplicitSelects(llvm::BasicBlock &BB);

/// A comparison, in no block yet, that is true if \p MinMax picks its first
/// operand.
llvm::ICmpInst *createComparison(llvm::Instruction &MinMax);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IMPLICITSELECTS_H
