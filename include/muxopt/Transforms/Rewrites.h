//===- Rewrites.h - The rewrites between forms ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// None of these holds a heuristic: each carries out what has been decided.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_REWRITES_H
#define MUXOPT_TRANSFORMS_REWRITES_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class BasicBlock;
class DominatorTree;
class Function;
class Instruction;
class LoopInfo;
class SelectInst;
} // namespace llvm

namespace muxopt {

class MemoryOrder;
class BranchMuxes;
class BranchPlan;
class FloatGuard;
class MemoryGuard;
class ReadableInfo;
struct SelectPlan;
struct SteadyPath;

/// In tight loops, rewrites min and max as selects, and so too comparisons that
/// are used as numbers: those of choices, or all of them \p WithMasks.
void exposeSelects(const llvm::LoopInfo &LI, bool WithMasks);

/// Gives each distant user of a value that is also in memory its own load.
void reloadDistantValues(llvm::BasicBlock &BB, MemoryOrder &Order);

/// Turns loads from a choice of readable fields into a choice of loads, if the
/// outermost select \p IsWanted. \p OnCopy sees each new select.
void splitSelectedLoads(
    llvm::Function &F, const ReadableInfo &Readable,
    llvm::function_ref<bool(const llvm::SelectInst &)> IsWanted,
    llvm::function_ref<void(const llvm::SelectInst &Old, llvm::SelectInst &New)>
        OnCopy);

/// Gives \p Path a copy without branches, which is taken with \p Prob. Paths
/// are to be taken in order, with one tree. \p OnCopy sees each copied
/// instruction.
void makeShortcut(
    const SteadyPath &Path, double Prob, const llvm::DominatorTree &DT,
    llvm::function_ref<void(llvm::Instruction &Old, llvm::Instruction &New)>
        OnCopy);

/// To be called on a block that was made of several. Erases what is dead, and
/// drops the alias tags of writes: instruction selection reorders a block by
/// them, although a write may change the type of its storage.
void finishMergedBlock(llvm::BasicBlock &BB);

/// Flattens the muxes that \p Plan picks. Invalidates every argument.
void flattenBranches(const BranchMuxes &Muxes, const BranchPlan &Plan,
                     const ReadableInfo &Readable,
                     const llvm::DominatorTree &DT, MemoryGuard &Memory,
                     FloatGuard &Floats);

/// Turns each mux of \p Plan into a branch, with its sides' work behind it.
void makeBranches(const SelectPlan &Plan);

/// Keeps instruction selection from making a wrong cfcmov of a store.
void protectWriteBacks(llvm::Function &F, const MemoryGuard &Memory,
                       bool WasFlattened);

/// Leaves each select of \p F in a form that the back end will not jump on.
/// \p WasSelect says whether stock LLVM would have had the same select.
void pinSelects(llvm::Function &F,
                llvm::function_ref<bool(const llvm::SelectInst &)> WasSelect);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_REWRITES_H
