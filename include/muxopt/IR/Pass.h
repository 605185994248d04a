//===- Pass.h - What MuxOpt's passes have in common -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_PASS_H
#define MUXOPT_IR_PASS_H

#include "muxopt/Support/Options.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"

namespace muxopt {

/// What a pass has changed.
enum class Change : uint8_t { None, Instructions, CFG };

llvm::PreservedAnalyses getPreserved(Change C);

/// Whether MuxOpt may rewrite \p F. If so, removes its unreachable blocks,
/// which may break the rules of dominance.
bool beginRewrite(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

/// A pass that runs `Derived::rewrite` on the functions that MuxOpt decides.
template <typename Derived> struct RewritePass : llvm::PassInfoMixin<Derived> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM) {
    return getPreserved(beginRewrite(F, FAM)
                            ? static_cast<Derived *>(this)->rewrite(F, FAM)
                            : Change::None);
  }

private:
  RewritePass() = default;
  friend Derived;
};

/// A pass on which correctness rests, so that LLVM must never skip it.
struct RequiredPass {
  static bool isRequired() { return true; }
};

/// A pass whose parameters are options.
template <typename Derived>
struct PassWithOptions : llvm::PassInfoMixin<Derived>, RequiredPass {
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)> GetName) {
    OS << GetName(Derived::name()) << '<' << Opts.str() << '>';
  }

private:
  explicit PassWithOptions(Options Opts) : Opts(std::move(Opts)) {}
  friend Derived;
  Options Opts;
};

/// Prints the result of \p Analysis for each function.
template <typename Analysis>
struct PrinterPass : llvm::PassInfoMixin<PrinterPass<Analysis>>, RequiredPass {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM) {
    llvm::errs() << "Function '" << F.getName() << "':\n";
    FAM.getResult<Analysis>(F).print(llvm::errs(), F);
    return llvm::PreservedAnalyses::all();
  }
};

/// An analysis whose result is constructed from a function and its analyses.
template <typename ResultT>
struct FunctionAnalysis : llvm::AnalysisInfoMixin<FunctionAnalysis<ResultT>> {
  struct Result : ResultT {
    using ResultT::ResultT;
    /// It holds instructions and other analyses, so any change ends it.
    bool invalidate(llvm::Function &, const llvm::PreservedAnalyses &PA,
                    llvm::FunctionAnalysisManager::Invalidator &) {
      return !PA.areAllPreserved();
    }
  };
  static inline llvm::AnalysisKey Key;
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &FAM) {
    return Result(F, FAM);
  }
};

} // namespace muxopt

#endif // MUXOPT_IR_PASS_H
