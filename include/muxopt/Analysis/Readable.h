//===- Readable.h - What memory is safe to touch where --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Memory is known to be readable from a declaration or an earlier access, if
/// that dominates and lies in the same epoch (see Epochs.h). One walk of the
/// dominator tree answers everything.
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

  /// Whether nothing can have been freed between entry and \p Load. Answered
  /// only for loads whose address is computed.
  bool hasNoFreeSinceEntry(const llvm::Instruction &Load) const {
    return NoFreeSinceEntry.contains(&Load);
  }

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  friend class ProofFinder;
  llvm::DenseMap<const llvm::Instruction *, const llvm::BasicBlock *> Proofs;
  llvm::DenseSet<const llvm::Instruction *> NoFreeSinceEntry;
};

using ReadableAnalysis = FunctionAnalysis<ReadableInfo>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_READABLE_H
