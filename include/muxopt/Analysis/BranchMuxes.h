//===- BranchMuxes.h - Muxes that arrive as branches ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds every branch and switch that can legally be flattened, innermost
/// first, without changing the IR. Each mux is described as it will look once
/// the muxes inside it are flat. Its arms lead to one target, or to two:
///
///       Head          Head         Head             Head
///       /  \          |  \         |  \             /  \       A may also be
///      A    B         |   A        |   B           A    B      missing, as
///       \  /          |  /         |  / \          | \/ |      in `a && b`.
///       Join          Join         Join  Exit     Join Exit
///
/// With two targets the arms' own tests merge into one that picks the target.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_BRANCHMUXES_H
#define MUXOPT_ANALYSIS_BRANCHMUXES_H

#include "muxopt/Analysis/SharedCalls.h"
#include "muxopt/IR/Pass.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class StoreInst;
} // namespace llvm

namespace muxopt {

class MemoryOrder;

/// The widest access that can be sent to a scratch slot.
inline constexpr unsigned MaxGuardedBytes = 64;
/// A larger switch is better served by a table or a search.
inline constexpr unsigned MaxSwitchCases = 32;

/// Why \p I cannot run when its condition is false, even with a guard. Empty if
/// it can.
llvm::StringRef getSpeculationBlocker(const llvm::Instruction &I);

struct BranchMux {
  struct Arm {
    /// The successor of the head that this arm stands for.
    llvm::BasicBlock *Successor;
    /// The blocks that always run in this arm, in order. The arms of muxes
    /// headed there lie between them. Empty for an edge straight to a target.
    llvm::SmallVector<llvm::BasicBlock *, 2> Blocks;
    /// Where the arm leads. If it ends in a test, the true target is first.
    llvm::SmallVector<llvm::BasicBlock *, 2> Targets;
    /// A present predecessor of the first target on a path through this arm.
    llvm::BasicBlock *Pred;
  };

  /// The block that the branch now ends.
  llvm::BasicBlock *Head;
  /// For a two-way branch, the true arm is first.
  llvm::SmallVector<Arm, 2> Arms;
  /// With two targets, the merged test is true for the first. A null target
  /// means that every arm returns.
  llvm::SmallVector<llvm::BasicBlock *, 2> Targets;
  /// Stores, one from each arm, that can become one store after both arms. They
  /// are listed in the order to run in.
  llvm::SmallVector<std::pair<llvm::StoreInst *, llvm::StoreInst *>, 0> Pairs;
  /// The calls in the block that ends each arm once it is flat, in order. If
  /// there are any, the mux has one target. Where an arm ends in a mux, the
  /// first call of each of that one's stands for the rest.
  llvm::SmallVector<SharedCall, 0> Calls;
  /// False if the arms lead to different targets and have no test. Flattening
  /// such a mux only clears the way for one around it.
  bool RemovesJump = true;
};

class BranchMuxes {
public:
  BranchMuxes(llvm::Function &F, MemoryOrder &Order);
  BranchMuxes(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// A mux comes after all those that must be flat before it can be.
  llvm::ArrayRef<BranchMux> muxes() const { return Muxes; }

  /// The muxes with head \p BB. Each one after the first branches on the merged
  /// test of the one before.
  llvm::ArrayRef<unsigned> getMuxesAt(const llvm::BasicBlock *BB) const;

  /// The muxes that have to be flat before \p Mux can be, less their own.
  llvm::SmallVector<unsigned> getPrerequisites(unsigned Mux) const;

  /// Why a jump remains at the end of \p BB even with all its muxes flat.
  llvm::StringRef getBlocker(const llvm::BasicBlock *BB) const {
    return Blockers.lookup(BB);
  }

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  friend class BranchMuxFinder;
  std::vector<BranchMux> Muxes;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<unsigned, 1>> At;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::StringRef> Blockers;
};

using BranchMuxAnalysis = FunctionAnalysis<BranchMuxes>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_BRANCHMUXES_H
