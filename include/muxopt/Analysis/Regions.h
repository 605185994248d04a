//===- Regions.h - Code that is worth specializing ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *region* is a part of a function with one way in and one way out. It may
/// be a few statements of a block, or span many branches. Training shows that
/// some values in it all but never change; if they hold, control takes one
/// *path* through the region, and much of that path folds away.
///
///     a = load A                    Assuming A == 0 and E == 0, the path
///     store (a & f(x)), R           skips the arm, and all that is left of it
///     e = load E                    is `store 0, R`.
///     if (e) { ... }
///
/// All the values can be read where the region begins, so one test covers them.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_REGIONS_H
#define MUXOPT_ANALYSIS_REGIONS_H

#include "muxopt/Analysis/Folding.h"
#include "muxopt/Analysis/MuxAdvisor.h"

namespace muxopt {

struct Region {
  /// The instructions of the path, in order, with its phis and branches.
  llvm::SmallVector<llvm::Instruction *, 0> Path;
  /// The block in which the region ends. The path has all of its phis.
  llvm::BasicBlock *Last;
  Specialization Special;
  Decision Result;
};

class Regions {
public:
  Regions(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// In reverse post-order. No two paths share an instruction.
  llvm::ArrayRef<Region> regions() const { return Found; }

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;

private:
  std::vector<Region> Found;
};

using RegionAnalysis = FunctionAnalysis<Regions>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_REGIONS_H
