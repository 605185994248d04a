//===- FunctionOptimizer.h - Deciding one function ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_FUNCTIONOPTIMIZER_H
#define MUXOPT_TRANSFORMS_FUNCTIONOPTIMIZER_H

#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/Transforms/Mux/FloatGuard.h"
#include "muxopt/Transforms/Mux/Guard.h"
#include "llvm/IR/PassManager.h"

namespace muxopt {

class Instrumenter;
class Matcher;

/// Takes one function through Find, Evidence, Decide and Rewrite. Keeps the
/// analysis manager up to date.
class FunctionOptimizer {
public:
  FunctionOptimizer(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
                    const Options &Opts);

  /// The name under which a profile records \p F.
  static llvm::StringRef getStableName(const llvm::Function &F);

  /// Looks the function's sites up in a profile.
  void measure(Matcher &Profile);

  /// Makes the function record its sites. Its muxes keep their forms.
  void instrument(Instrumenter &Output);

  /// Decides and rewrites every mux.
  void optimize();

private:
  template <typename Analysis> typename Analysis::Result &get() {
    return FAM.getResult<Analysis>(F);
  }
  void invalidate(bool KeepsCFG = false);
  MuxAdvisor makeJudge();
  void prepare();
  std::vector<Site> exposeSites();
  /// Returns whether any was flattened.
  bool decideBranches();
  void decidePaths();
  void decideSelectedLoads();
  void decideSelects();

  llvm::Function &F;
  llvm::FunctionAnalysisManager &FAM;
  const Options &Opts;
  MemoryGuard Memory;
  FloatGuard Floats;
  bool IsPrepared = false;
  Measurements Measured;
  std::optional<ReadableInfo> Readable;
  /// The selects still to be decided.
  llvm::SmallVector<llvm::WeakVH> Selects;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_FUNCTIONOPTIMIZER_H
