//===- CarriedLoads.h - Loads whose value a loop already has --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A search for the best element often keeps only its index:
///
///     for (I = 1; I < N; ++I)
///       if (A[I] > A[Best])
///         Best = I;
///
/// Each load of `A[Best]` then waits for the comparison before it. But if the
/// loop does not write the array, that load gives either what it gave last time
/// or what `A[I]` gave, so the value can be chosen along with the index.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_CARRIEDLOADS_H
#define MUXOPT_ANALYSIS_CARRIEDLOADS_H

#include "muxopt/IR/Pass.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <vector>

namespace llvm {
class LoadInst;
class Loop;
class PHINode;
} // namespace llvm

namespace muxopt {

/// An index is any integer or pointer from which an address is computed, and
/// its *element* is what that address holds.
struct CarriedLoad {
  llvm::Loop *L;
  /// The header's phi of the best index so far.
  llvm::PHINode *Best;
  /// A load of its element that runs whenever the loop is entered.
  llvm::LoadInst *First;
  /// The instructions in the loop that compute that address from `Best`. Each
  /// comes after its operands.
  llvm::SmallSetVector<llvm::Instruction *, 4> AddressCode;
  /// The selects and phis through which the next best index is chosen. Each
  /// comes after its operands.
  llvm::SmallSetVector<llvm::Instruction *, 4> Muxes;
  /// For each new index that those choose from, a load of its element that runs
  /// before all of them.
  llvm::DenseMap<const llvm::Value *, llvm::LoadInst *> Candidates;
  /// The loads to replace, each with its index: `Best` or one of `Muxes`.
  llvm::SmallMapVector<llvm::LoadInst *, llvm::Instruction *, 4> Reloads;
};

/// Those of a function's tight loops. No load is replaced by two of them.
struct CarriedLoads : std::vector<CarriedLoad> {
  CarriedLoads(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
  void print(llvm::raw_ostream &OS, llvm::Function &F) const;
};

using CarriedLoadAnalysis = FunctionAnalysis<CarriedLoads>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_CARRIEDLOADS_H
