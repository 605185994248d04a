//===- Plugin.cpp - Registration with clang, opt, llc and lld -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Plugin/PassHooks.h"
#include "muxopt/Target/X86/CmovPolicy.h"
#include "muxopt/Target/X86/Dereferenceable.h"
#include "muxopt/Transforms/MuxOpt.h"
#include "muxopt/Transforms/Prepare/BoundReferences.h"
#include "muxopt/Transforms/Prepare/Configure.h"
#include "muxopt/Transforms/Prepare/Hints.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;
using namespace muxopt;

using Step = void(Module &, FunctionAnalysisManager &, const Options &);

static void readHints(Module &M, FunctionAnalysisManager &,
                      const Options &Opts) {
  readPolicyAnnotations(M);
  wrapHints(M, Opts);
}

static void recordFacts(Module &M, FunctionAnalysisManager &,
                        const Options &Opts) {
  recordSourceFacts(M, Opts);
}

template <bool IsLinked>
static void protect(Module &M, FunctionAnalysisManager &, const Options &Opts) {
  protectFunctions(M, Opts, IsLinked);
}

template <bool IsAfterInliner>
static void restore(Module &M, FunctionAnalysisManager &FAM, const Options &) {
  for (Function &F : M)
    if (restoreDereferenceable(F, FAM,
                               !IsAfterInliner && !F.use_empty() &&
                                   !F.hasFnAttribute(Attribute::NoInline)) &&
        IsAfterInliner)
      hoistFromLoops(F, FAM);
}

static bool isPreLink(ThinOrFullLTOPhase Phase) {
  return Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
         Phase == ThinOrFullLTOPhase::FullLTOPreLink;
}

static void hideFeatures(Module &M, FunctionAnalysisManager &FAM,
                         const Options &Opts) {
  for (Function &F : M)
    hideConditionalFaulting(F, Opts, FAM);
}

static void defer(Module &M, FunctionAnalysisManager &FAM, const Options &) {
  leaveForLinker(M, FAM);
}

namespace {

/// Runs one step as a module pass.
class MuxOptPass : public PassInfoMixin<MuxOptPass> {
public:
  MuxOptPass(Step &Run, Options Opts) : Run(&Run), Opts(std::move(Opts)) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) const {
    Run(M, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager(),
        Opts);
    return PreservedAnalyses::none();
  }
  static StringRef name() { return "MuxOptPass"; }
  /// Markers must be removed whatever passes are skipped.
  static bool isRequired() { return true; }

private:
  Step *Run;
  Options Opts;
};

/// `muxopt` inside a function pipeline.
class MuxOptFunctionPass : public PassInfoMixin<MuxOptFunctionPass> {
public:
  explicit MuxOptFunctionPass(Options Opts) : Opts(std::move(Opts)) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) const {
    optimizeMuxes(F, FAM, Opts);
    return PreservedAnalyses::none();
  }

private:
  Options Opts;
};

} // namespace

/// The options for a pipeline at \p Level, unless MuxOpt is to stay out of it.
static std::optional<Options> getOptions(OptimizationLevel Level) {
  Options Opts = Options::fromCommandLine();
  if (Level == OptimizationLevel::O0 || Opts.Default == Policy::Off)
    return std::nullopt;
  static constexpr StringLiteral Names[] = {"-O1", "-O2", "-O3", "-Os", "-Oz"};
  Opts.Level = Names[Level.getSizeLevel() ? 2 + Level.getSizeLevel()
                                          : Level.getSpeedupLevel() - 1];
  return Opts;
}

static void addSteps(ModulePassManager &MPM, const std::optional<Options> &Opts,
                     std::initializer_list<Step *> Steps) {
  if (Opts)
    for (Step *S : Steps)
      MPM.addPass(MuxOptPass(*S, *Opts));
}

/// The options of a pass called `muxopt` or `muxopt<...>`.
static std::optional<Options> parsePassName(StringRef Name) {
  if (!PassBuilder::checkParametrizedPassName(Name, "muxopt"))
    return std::nullopt;
  Expected<Options> Opts = PassBuilder::parsePassParameters(
      Options::fromPassParameters, Name, "muxopt");
  if (!Opts)
    reportFatalUsageError(Twine(toString(Opts.takeError())));
  return *Opts;
}

static void registerPassNames(PassBuilder &PB) {
  using Elements = ArrayRef<PassBuilder::PipelineElement>;
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &MPM, Elements) {
        std::optional<Options> Opts = parsePassName(Name);
        if (Opts && Opts->Default != Policy::Off)
          addSteps(MPM, Opts, {readHints, recordFacts, optimizeMuxes});
        return Opts.has_value();
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &FPM, Elements) {
        std::optional<Options> Opts = parsePassName(Name);
        if (Opts)
          FPM.addPass(MuxOptFunctionPass(*Opts));
        return Opts.has_value();
      });
}

static void registerCallbacks(PassBuilder &PB) {
  using Level = OptimizationLevel;
  using Phase = ThinOrFullLTOPhase;
  registerPassNames(PB);
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks())
    registerPassHooks(*Callbacks);

  PB.registerPipelineStartEPCallback([](ModulePassManager &MPM, Level L) {
    addSteps(MPM, getOptions(L), {readHints, protect<false>});
  });
  PB.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &MPM, Level L, Phase P) {
        if (P == Phase::ThinLTOPostLink)
          addSteps(MPM, getOptions(L), {readHints, protect<true>});
        addSteps(MPM, getOptions(L), {recordFacts});
        if (!isPreLink(P))
          addSteps(MPM, getOptions(L), {restore<false>});
      });
  PB.registerPeepholeEPCallback([](FunctionPassManager &FPM, Level L) {
    if (getOptions(L))
      FPM.addPass(FoldHintsPass());
  });
  PB.registerScalarOptimizerLateEPCallback([](FunctionPassManager &FPM,
                                              Level L) {
    if (std::optional<Options> Opts = getOptions(L); Opts && Opts->SkipMasked)
      FPM.addPass(BindReferencesPass());
  });
  PB.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &MPM, Level L, Phase P) {
        if (!isPreLink(P))
          addSteps(MPM, getOptions(L), {restore<true>});
        addSteps(MPM, getOptions(L), {hideFeatures});
      });
  PB.registerVectorizerStartEPCallback([](FunctionPassManager &FPM, Level L) {
    if (getOptions(L))
      FPM.addPass(UnwrapLoopHintsPass());
  });
  // This follows the last InstCombine, SimplifyCFG and SROA, any of which would
  // undo the rewrites.
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, Level L, Phase P) {
        if (isPreLink(P))
          addSteps(MPM, getOptions(L), {defer});
        else
          addSteps(MPM, getOptions(L), {optimizeMuxes});
      });

  // A full LTO link has extension points of its own.
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &MPM, Level L) {
        addSteps(MPM, getOptions(L),
                 {readHints, protect<true>, recordFacts, restore<false>,
                  hideFeatures});
      });
  PB.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &MPM, Level L) {
        addSteps(MPM, getOptions(L), {optimizeMuxes});
      });
}

static const RegisterTargetPassConfigCallback
    CodeGenHook([](TargetMachine &TM, PassManagerBase &,
                   TargetPassConfig *Config) { addCmovPolicy(TM, *Config); });

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MuxOpt", MUXOPT_VERSION, registerCallbacks};
}
