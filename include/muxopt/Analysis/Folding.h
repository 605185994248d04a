//===- Folding.h - What follows if values are constant --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In a hardware model, logic is often *gated*: `x & g`, `x | g` or a whole
/// AND-OR tree is decided by values that are nearly always the same. This works
/// out what folds away if those values are *assumed*, and whether that pays for
/// testing them.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_FOLDING_H
#define MUXOPT_ANALYSIS_FOLDING_H

#include "muxopt/IR/Measurements.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instruction.h"
#include <vector>

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace muxopt {

struct Assumption {
  llvm::Instruction *Inst;
  DominantValue Dominant;
};

/// What some assumptions make of a sequence of instructions.
struct Specialization {
  /// Those that the folds need.
  llvm::SmallVector<Assumption> Assumptions;
  /// The instructions that fold, in order, and what to. A branch folds to the
  /// value of its condition, and a store folds if memory holds its value.
  llvm::MapVector<llvm::Instruction *, llvm::Value *> Folds;
  /// An estimate of the operations that folding saves, less what testing
  /// several assumptions costs.
  double Saved = 0;

  /// Of the condition that all the assumptions hold.
  Outcome getOdds() const;
};

class Folder {
public:
  /// For a load or store, the value that is at its address before it runs.
  using Contents = llvm::DenseMap<const llvm::Instruction *, llvm::Value *>;

  /// \p Insts run one after another, across branches too. A folded branch saves
  /// \p JumpWork.
  Folder(llvm::ArrayRef<llvm::Instruction *> Insts,
         const llvm::TargetTransformInfo &TTI, double JumpWork = 0,
         Contents InMemory = Contents());

  /// What folds before index \p End under \p Assumptions, less whatever would
  /// not pay for them. Every branch that can fold does.
  Specialization fold(llvm::ArrayRef<Assumption> Assumptions,
                      unsigned End) const;

  /// Keeps the instructions of \p Done out of later answers.
  void claim(const Specialization &Done);
  bool isClaimed(const llvm::Instruction *I) const {
    return getInfo(I).IsClaimed;
  }

private:
  struct Fold {
    llvm::Value *To;
    /// The instructions whose own folds this one needs.
    llvm::SmallVector<llvm::Instruction *, 2> Reasons;
    /// The operations saved here and further up, net of tests.
    double Gain;
  };
  using FoldMap = llvm::MapVector<llvm::Instruction *, Fold>;
  /// The defaults are those of a value from outside the sequence.
  struct Info {
    unsigned Index = ~0U, NumUses = 1;
    /// Its own work, and that with its share of its operands' work.
    double Own = 0, WithOperands = 0;
    bool IsClaimed = false;
  };

  Info getInfo(const llvm::Value *V) const { return Infos.lookup(V); }
  llvm::Value *follow(llvm::Value *V, const FoldMap &Known, Fold &Into) const;
  std::optional<Fold> foldArithmetic(llvm::Instruction &I,
                                     const FoldMap &Known) const;
  std::optional<Fold> tryFold(llvm::Instruction &I, const FoldMap &Known) const;

  std::vector<llvm::Instruction *> Insts;
  llvm::DenseMap<const llvm::Value *, Info> Infos;
  /// For phis and accesses, the one value that they depend on here.
  Contents Sources;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_FOLDING_H
