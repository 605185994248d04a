//===- Readable.h - What memory is safe to touch where --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Memory is known to be readable from a declaration or from earlier accesses,
/// if those dominate and lie in the same epoch (see Epochs.h). One walk of the
/// dominator tree answers everything.
///
/// Two accesses close together also prove the bytes between them, which are in
/// the same object and on no other page. Nothing is concluded from a type: a
/// node may be allocated without its last fields.
///
///     struct Node { int Left, Right; float Cut; };
///     if (N->Left >= 0 && X < N->Cut)   // N->Right is now readable.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_READABLE_H
#define MUXOPT_ANALYSIS_READABLE_H

#include "muxopt/IR/Pass.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class BasicBlock;
class DominatorTree;
class Function;
class Instruction;
} // namespace llvm

namespace muxopt {

class ReadableInfo {
public:
  ReadableInfo(llvm::Function &F, llvm::DominatorTree &DT);
  ReadableInfo(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// The highest block in which \p Access is known to be harmless, or null. A
  /// load is harmless if it cannot fault; a store, if the program has just
  /// written the same bytes. It is harmless from there down to where it is.
  const llvm::BasicBlock *getProof(const llvm::Instruction &Access) const {
    return Proofs.lookup(&Access);
  }

  /// The proof that there would be if every parameter were a plain pointer.
  const llvm::BasicBlock *
  getProofWithoutReferences(const llvm::Instruction &Access) const {
    return PlainProofs.lookup_or(&Access, getProof(Access));
  }

  /// Whether \p Load has a SelectedAddress, both sides of which the function
  /// has shown to be readable by its own accesses.
  bool canLoadBothSides(const llvm::Instruction &Load) const {
    return BothSidesReadable.contains(&Load);
  }

  /// Whether nothing can have been freed between entry and \p Load.
  bool hasNoFreeSinceEntry(const llvm::Instruction &Load) const {
    return NoFreeSinceEntry.contains(&Load);
  }

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  friend class ProofFinder;
  llvm::DenseMap<const llvm::Instruction *, const llvm::BasicBlock *> Proofs,
      PlainProofs;
  llvm::DenseSet<const llvm::Instruction *> NoFreeSinceEntry, BothSidesReadable;
};

using ReadableAnalysis = FunctionAnalysis<ReadableInfo>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_READABLE_H
