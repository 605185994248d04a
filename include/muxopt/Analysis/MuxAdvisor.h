//===- MuxAdvisor.h - Evidence and decisions in one function --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_MUXADVISOR_H
#define MUXOPT_ANALYSIS_MUXADVISOR_H

#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Cost/Decision.h"
#include "muxopt/Support/Options.h"
#include <memory>
#include <random>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Loop;
class LoopInfo;
class OptimizationRemarkEmitter;
class SelectInst;
class TargetTransformInfo;
class Type;
} // namespace llvm

namespace muxopt {

class Measurements;
struct SteadyPath;

/// Whether \p F has any hint or PGO data.
bool hasHints(const llvm::Function &F);

/// What the planners for branches and for selects share: it gathers evidence,
/// applies the policy to the cost model's answer, and explains the result.
class MuxAdvisor {
public:
  MuxAdvisor(llvm::Function &F, const Options &Opts,
             const Measurements &Measured, const llvm::LoopInfo &LI,
             const llvm::TargetTransformInfo &TTI,
             llvm::OptimizationRemarkEmitter &ORE);

  const llvm::TargetTransformInfo &getTTI() const { return TTI; }
  const Machine &getMachine() const { return Target; }
  /// Whether the policy or a stress mode overrides all evidence.
  bool isForced() const {
    return Rule == Policy::Branchless || Opts.Mode != Stress::None;
  }

  /// Counts one rewrite. False if `-debug-counter=muxopt-rewrite=` forbids it.
  static bool mayRewrite();

  /// Whether the jump at the end of \p BB can leave a loop.
  bool endsLoop(const llvm::BasicBlock &BB) const;

  /// The best evidence on the condition of a branch, switch or select.
  Evidence getEvidence(const llvm::Instruction &Site) const;

  /// Costs with only the surroundings of a mux in \p BB filled in.
  MuxCosts getContextCosts(const llvm::BasicBlock &BB);

  /// The work of choosing between two values of type \p Ty without a jump.
  static double getMergeWork(llvm::Type *Ty);

  /// Cycles that the flat form of a mux in \p BB adds to a round of its loop.
  /// \p GuardsLoad says that an address would wait for the condition.
  double getChainCycles(const llvm::BasicBlock &BB,
                        llvm::ArrayRef<Merge> Merges, const llvm::Value *Cond,
                        double Prob, bool GuardsLoad);

  /// Why a select must stay one whatever it costs, or empty.
  llvm::StringRef getReasonToStayFlat(const llvm::SelectInst &Select,
                                      const Evidence &E);

  /// Decides a mux that now has the form \p Current.
  Decision decide(const MuxCosts &Costs, const Evidence &E, Form Current);

  /// How likely the branch that ends \p BB is to be true, if it is in sprawling
  /// code and nothing better is known. There, a taken jump is dear.
  std::optional<double> guessLayout(const llvm::BasicBlock &BB);

  /// Whether \p Path should get a copy behind one test. If so, gives a remark.
  bool wantsShortcut(const SteadyPath &Path, const Evidence &Test);

  /// Gives the one remark for a mux that was \p Before and ends up as decided.
  void explain(const llvm::Instruction &Site, Form Before, const Decision &D,
               const Evidence &E) const;

private:
  const LoopCriticalPath *getCriticalPath(const llvm::BasicBlock &BB);

  llvm::Function &F;
  const Options &Opts;
  const Measurements &Measured;
  const Policy Rule;
  const llvm::LoopInfo &LI;
  const llvm::TargetTransformInfo &TTI;
  llvm::OptimizationRemarkEmitter &ORE;
  const Machine Target;
  const bool ProtectsMasks;
  const bool IsHuge;
  std::mt19937_64 RNG;
  llvm::DenseMap<const llvm::Loop *, std::unique_ptr<LoopCriticalPath>>
      CriticalPaths;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_MUXADVISOR_H
