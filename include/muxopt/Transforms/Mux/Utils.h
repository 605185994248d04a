//===- Utils.h - What the passes on muxes share ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUX_UTILS_H
#define MUXOPT_TRANSFORMS_MUX_UTILS_H

namespace llvm {
class BasicBlock;
class OptimizationRemarkEmitter;
} // namespace llvm

namespace muxopt {

struct Verdict;

/// Gives the one remark for a mux, and a warning if it is against a hint.
void emitRemark(llvm::OptimizationRemarkEmitter &ORE, const Verdict &V);

/// To be called on a block that was made of several. Erases what is dead, and
/// drops the alias tags of writes: instruction selection reorders a block by
/// them, although a write may change the type of its storage.
void finishMergedBlock(llvm::BasicBlock &BB);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUX_UTILS_H
