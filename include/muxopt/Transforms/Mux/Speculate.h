//===- Speculate.h - Running an arm unconditionally -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUX_SPECULATE_H
#define MUXOPT_TRANSFORMS_MUX_SPECULATE_H

#include "muxopt/Analysis/BranchMuxes.h"
#include "muxopt/Transforms/Mux/FloatGuard.h"
#include "muxopt/Transforms/Mux/Guard.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ValueHandle.h"
#include <vector>

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace muxopt {

class ReadableInfo;

/// Makes the arms of flattened muxes safe to run whatever their conditions.
/// The methods are to be called in the order in which they are declared.
class Speculator {
public:
  Speculator(const ReadableInfo &Readable, const llvm::DominatorTree &DT,
             MemoryGuard &Memory, FloatGuard &Floats)
      : Readable(Readable), DT(DT), Memory(Memory), Floats(Floats) {}

  /// Announces a mux that will be flattened, after those inside it.
  void addArms(const BranchMux &Mux);

  bool isInArm(const llvm::BasicBlock &BB) const { return ArmOf.contains(&BB); }

  /// Drops whatever held only under a condition, and notes what needs a guard.
  void strip();

  /// Gives the conditions of a mux, while its head still ends in \p Term.
  void setConditions(const BranchMux &Mux, llvm::ArrayRef<PathCondition> Conds,
                     llvm::Instruction &Term);

  /// Guards accesses, divisions and floating point, once all arms are in
  /// sequence.
  void guard();

private:
  struct Arm {
    const BranchMux *Mux;
    const BranchMux::Arm *Source;
    /// Follows the value, which may be a phi that is folded away.
    llvm::WeakTrackingVH Cond = nullptr;
    bool Negated = false;
    /// The conditions of this arm and all around it, made on first use.
    llvm::WeakTrackingVH Path = nullptr;
    bool PathNegated = false;
  };
  struct Hazard {
    /// Null if the instruction has been merged into another.
    llvm::WeakVH Inst;
    /// A block that runs exactly when the source runs the instruction.
    const llvm::BasicBlock *Home;
    /// The bytes are known to be readable, or writable.
    bool Proved;
  };

  void strip(llvm::Instruction &I);
  llvm::LoadInst *findLoadToShare(const BranchMux::Arm &Source) const;
  void shareLoads(const BranchMux &Mux, PathCondition First,
                  llvm::Instruction &Term);
  PathCondition getPath(const llvm::BasicBlock *BB);
  void guardLoad(llvm::LoadInst &Load, PathCondition G);

  const ReadableInfo &Readable;
  const llvm::DominatorTree &DT;
  MemoryGuard &Memory;
  FloatGuard &Floats;
  std::vector<Arm> Arms;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> ArmOf;
  std::vector<Hazard> Hazards;
  llvm::DenseMap<const llvm::Instruction *, unsigned> HazardOf;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUX_SPECULATE_H
