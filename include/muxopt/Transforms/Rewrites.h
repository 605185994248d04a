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
class BatchAAResults;
class DominatorTree;
class Function;
class Instruction;
class LoopInfo;
class SelectInst;
} // namespace llvm

namespace muxopt {

class BranchMuxes;
class BranchPlan;
class MemoryGuard;
class ReadableInfo;
struct SelectPlan;
struct SteadyPath;

/// In tight loops, rewrites min and max as selects. \p WithFlags does the same
/// for comparisons that are used as numbers.
void exposeSelects(const llvm::LoopInfo &LI, bool WithFlags);

/// Gives each distant user of a value that is also in memory its own load.
void reloadDistantValues(llvm::BasicBlock &BB, llvm::BatchAAResults &AA);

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

/// Guards each load that LLVM has run early through a reference whose object
/// may be gone. Leaves the CFG alone. Returns whether anything changed.
bool guardStaleLoads(llvm::Function &F, const ReadableInfo &Readable,
                     const llvm::DominatorTree &DT, MemoryGuard &Memory);

/// Flattens the muxes that \p Plan picks. Invalidates every argument.
void flattenBranches(const BranchMuxes &Muxes, const BranchPlan &Plan,
                     const ReadableInfo &Readable,
                     const llvm::DominatorTree &DT, MemoryGuard &Memory);

/// Turns each mux of \p Plan into a branch, with its sides' work behind it.
void makeBranches(const SelectPlan &Plan);

/// Keeps instruction selection from making a wrong cfcmov of a store.
void protectWriteBacks(llvm::Function &F, const MemoryGuard &Memory);

/// Leaves each select of \p F in a form that the back end will not jump on.
void pinSelects(llvm::Function &F);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_REWRITES_H
