//===- Readable.h - What memory is safe to touch where --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A fact such as "these bytes are readable" dies at anything that may free,
/// unmap or synchronize, and never from distance alone. The points between two
/// such events form an *epoch*. A fact holds wherever its source dominates and
/// the epoch is the same, so one walk of the dominator tree answers everything.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_READABLE_H
#define MUXOPT_ANALYSIS_READABLE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class BasicBlock;
class DominatorTree;
class Function;
class Instruction;
} // namespace llvm

namespace muxopt {

/// Whether \p I may free or unmap memory, or let another thread do so.
bool mayFreeOrSynchronize(const llvm::Instruction &I);

class ReadableInfo {
public:
  ReadableInfo(llvm::Function &F, llvm::DominatorTree &DT);

  /// The highest block in which \p Access is known to be harmless, or null. A
  /// load is harmless if it cannot fault; a store, if the program has just
  /// written the same bytes. It is harmless from there down to where it is.
  const llvm::BasicBlock *getProof(const llvm::Instruction &Access) const {
    return Proofs.lookup(&Access);
  }

  /// Whether stock LLVM may wrongly take \p Load to be safe: it goes through a
  /// reference, and the object may be gone by now.
  bool isStale(const llvm::Instruction &Load) const {
    return Stale.contains(&Load);
  }

  /// Whether nothing can have been freed between entry and \p Load. Answered
  /// only for loads whose address is computed.
  bool argumentsAreIntactAt(const llvm::Instruction &Load) const {
    return Intact.contains(&Load);
  }

private:
  friend class ProofFinder;
  llvm::DenseMap<const llvm::Instruction *, const llvm::BasicBlock *> Proofs;
  llvm::DenseSet<const llvm::Instruction *> Stale, Intact;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_READABLE_H
