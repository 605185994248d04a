//===- Utils.h - What the passes on muxes share ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUX_UTILS_H
#define MUXOPT_TRANSFORMS_MUX_UTILS_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class BasicBlock;
class IRBuilderBase;
class Instruction;
class Loop;
class OptimizationRemarkEmitter;
class SelectInst;
class Value;
} // namespace llvm

namespace muxopt {

struct Address;
struct Verdict;

/// Gives the one remark for a mux, and a warning if it is against a hint.
void emitRemark(llvm::OptimizationRemarkEmitter &ORE, const Verdict &V);

/// A pointer to the first byte of \p A.
llvm::Value *createPointer(llvm::IRBuilderBase &B, const Address &A);

/// A select on the first operand of \p Mux, with all that is known of that
/// condition: hints, measurements, and whether it may become a jump.
llvm::SelectInst *createSelectLike(llvm::IRBuilderBase &B,
                                   const llvm::Instruction &Mux,
                                   llvm::Value *IfTrue, llvm::Value *IfFalse);

/// Null if an edge into \p L cannot be split. Keeps loops and dominators
/// current.
llvm::BasicBlock *getOrInsertPreheader(llvm::Loop &L,
                                       llvm::FunctionAnalysisManager &FAM);

/// To be called on a block that was made of several. Erases what is dead, and
/// drops the alias tags of writes: instruction selection reorders a block by
/// them, although a write may change the type of its storage.
void finishMergedBlock(llvm::BasicBlock &BB);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUX_UTILS_H
