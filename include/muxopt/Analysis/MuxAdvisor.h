//===- MuxAdvisor.h - The cost model, under a function's policy -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_MUXADVISOR_H
#define MUXOPT_ANALYSIS_MUXADVISOR_H

#include "muxopt/Cost/Decision.h"
#include "muxopt/IR/Pass.h"
#include <random>

namespace llvm {
class LoopInfo;
class SelectInst;
} // namespace llvm

namespace muxopt {

class CriticalPaths;

/// A decision on one mux, with all that its remark says.
struct Verdict {
  const llvm::Instruction *Site;
  Form Before;
  Decision Result;
  Evidence Test;

  /// Such as "flattened a branch".
  llvm::StringRef getAction() const;
  void print(llvm::raw_ostream &OS) const;
};

/// Every rewrite asks this whether it pays. It passes the question on to
/// Cost/Decision.h, and then applies the policy and any stress mode.
class MuxAdvisor {
public:
  MuxAdvisor(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  const Machine &getMachine() const { return Target; }
  /// Whether the policy or a stress mode overrides all evidence.
  bool isForced() const {
    return Rule == Policy::Branchless || Opts.StressMode != Stress::None;
  }
  /// Whether the function is so large that it is taken to be generated code.
  bool isHuge() const { return IsHuge; }

  /// Costs with only the surroundings of a mux in \p BB filled in.
  MuxCosts getContextCosts(const llvm::BasicBlock &BB);

  /// Why a select must stay one whatever it costs, or empty.
  llvm::StringRef getReasonToStayFlat(const llvm::SelectInst &Select,
                                      const Evidence &E) const;

  /// Decides a mux that now has the form \p Current.
  Decision decide(const MuxCosts &Costs, const Evidence &E, Form Current);

  /// Prints the machine, and the surroundings of each block.
  void print(llvm::raw_ostream &OS, llvm::Function &F);

private:
  const llvm::LoopInfo &LI;
  CriticalPaths &Paths;
  Options Opts;
  Policy Rule;
  Machine Target;
  bool IsHuge;
  std::mt19937_64 RNG;
};

using MuxAdvisorAnalysis = FunctionAnalysis<MuxAdvisor>;

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_MUXADVISOR_H
