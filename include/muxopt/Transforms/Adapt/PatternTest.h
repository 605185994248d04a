//===- PatternTest.h - Whether outcomes repeat ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_ADAPT_PATTERNTEST_H
#define MUXOPT_TRANSFORMS_ADAPT_PATTERNTEST_H

#include "llvm/IR/IRBuilder.h"

namespace muxopt {

/// Ends \p B's block with a branch that is to stay one, and is true with \p
/// Prob.
llvm::BranchInst *createSteadyBranch(llvm::IRBuilderBase &B, llvm::Value *Cond,
                                     llvm::BasicBlock *IfTrue,
                                     llvm::BasicBlock *IfFalse, double Prob);

/// Emits a test of whether the bits of \p History repeat with some short
/// period, but for about \p Tolerance of them. Both are 64 bits wide. Leaves \p
/// B at the end of a new block.
llvm::Value *emitPatternTest(llvm::IRBuilderBase &B, llvm::Value *History,
                             llvm::Value *Tolerance);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_ADAPT_PATTERNTEST_H
