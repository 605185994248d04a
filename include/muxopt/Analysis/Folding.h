//===- Folding.h - What follows if values are constant --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_FOLDING_H
#define MUXOPT_ANALYSIS_FOLDING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <vector>

namespace llvm {
class BasicBlock;
class Constant;
class Instruction;
class TargetTransformInfo;
class Value;
} // namespace llvm

namespace muxopt {

/// An instruction and the constant that it usually is.
using Assumption = std::pair<llvm::Instruction *, llvm::Constant *>;

/// What \p I is known to equal if it has these operands, or null.
llvm::Value *simplifyWith(llvm::Instruction &I,
                          llvm::ArrayRef<llvm::Value *> Operands);

/// A mux that is spelled as logic. `x & g`, `x | g` and a whole AND-OR tree are
/// each a choice between their full value and what they fold to when the guards
/// have their usual values.
struct MaskMux {
  /// The assumptions that the folds need.
  llvm::SmallVector<Assumption> Guards;
  /// The instructions that fold, in order, and what to.
  llvm::MapVector<llvm::Instruction *, llvm::Value *> Folds;
  /// An estimate of the operations that folding saves, less what testing
  /// several guards costs.
  double Saved = 0;
};

/// Finds mask muxes in one block. No instruction is given to two.
class Folder {
public:
  Folder(llvm::BasicBlock &BB, const llvm::TargetTransformInfo &TTI);

  /// The block's instructions as they were at first.
  llvm::ArrayRef<llvm::Instruction *> insts() const { return Insts; }

  /// What folds before index \p End under \p Assumptions, less whatever would
  /// not pay for its guards.
  MaskMux fold(llvm::ArrayRef<Assumption> Assumptions, unsigned End) const;

  /// Keeps the instructions of \p Mux out of later ones.
  void claim(const MaskMux &Mux);
  bool isClaimed(const llvm::Instruction *I) const {
    return Claimed.contains(I);
  }

private:
  struct Fold {
    llvm::Value *To;
    /// The operands whose own folds this one needs.
    llvm::SmallVector<llvm::Instruction *, 2> Reasons;
    /// The operations saved here and further up, net of tests.
    double Gain;
  };
  using FoldMap = llvm::MapVector<llvm::Instruction *, Fold>;

  std::optional<Fold> tryFold(llvm::Instruction &I, const FoldMap &Known) const;

  std::vector<llvm::Instruction *> Insts;
  llvm::DenseMap<const llvm::Value *, unsigned> Indices;
  /// For each instruction, its own work and its share of its operands'.
  std::vector<double> Own, Cone;
  std::vector<unsigned> NumUses;
  llvm::DenseSet<const llvm::Instruction *> Claimed;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_FOLDING_H
