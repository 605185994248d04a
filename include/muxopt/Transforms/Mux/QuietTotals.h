//===- QuietTotals.h - Totals that a neutral step leaves alone ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adding -0.0 changes no number, but it traps on a signalling NaN and makes it
/// quiet. Arithmetic never gives such a NaN, so only the first value of a total
/// can be one. If that value is unknown, the loop starts from its quiet form
/// and notes whether it takes any step. If it takes none, the result is the
/// first value as it was.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUX_QUIETTOTALS_H
#define MUXOPT_TRANSFORMS_MUX_QUIETTOTALS_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
class PHINode;
class Value;
} // namespace llvm

namespace muxopt {

/// Whether \p V is a call of `fmuladd` or `fma`.
bool isMultiplyAdd(const llvm::Value *V);

class QuietTotals {
public:
  QuietTotals(llvm::Function &F, llvm::FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM) {}

  /// Sees to it that \p Total, a value in \p L, is never a signalling NaN.
  /// Returns false if it cannot.
  bool makeQuiet(llvm::Value &Total, llvm::Loop &L);

  bool hasChangedCFG() const { return ChangedCFG; }

private:
  bool quietStart(llvm::PHINode &Total, llvm::Loop &L);

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  /// The first values that have been made quiet.
  llvm::SmallPtrSet<const llvm::Value *, 4> Starts;
  bool ChangedCFG = false;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUX_QUIETTOTALS_H
