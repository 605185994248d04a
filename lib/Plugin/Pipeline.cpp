//===- Pipeline.cpp - The order of MuxOpt's passes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Plugin/Pipeline.h"
#include "muxopt/Profile/Passes.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Target/X86/Passes.h"
#include "muxopt/Transforms/Adapt/Passes.h"
#include "muxopt/Transforms/Idle/Passes.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace muxopt;

PreservedAnalyses PrintStatisticsPass::run(Module &, ModuleAnalysisManager &) {
  printStatisticsIfAsked();
  return PreservedAnalyses::all();
}

template <typename... PassTs>
static void addFunctionPasses(ModulePassManager &MPM, PassTs &&...Passes) {
  FunctionPassManager FPM;
  (FPM.addPass(std::forward<PassTs>(Passes)), ...);
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(FPM)));
}

/// Branches are decided first, and then the selects that were there from the
/// start, so that no mux is decided twice.
static FunctionPassManager buildRewrites(const Options &Opts) {
  FunctionPassManager FPM;
  FPM.addPass(ClaimPass());
  // Guesses about what `expose-selects` and `reload` uncover would not be worth
  // acting on. The first must see each block as it was measured.
  const bool HasProfile = !Opts.ProfilePath.empty();
  if (HasProfile)
    FPM.addPass(ExposeSelectsPass());
  // A measured search is priced with its element carried. The priors are fitted
  // to searches as they are written, so any other is decided first.
  if (HasProfile)
    FPM.addPass(CarryLoadsPass());
  FPM.addPass(LoadFieldsPass());
  FPM.addPass(GuardFloatsPass<false>());
  if (HasProfile && Opts.ModelRewrites)
    FPM.addPass(ReloadPass());
  FPM.addPass(AdaptLoopsPass());
  FPM.addPass(IfConvertPass());
  FPM.addPass(WeighEnablesPass());
  if (Opts.ModelRewrites) {
    FPM.addPass(SplitLoadsPass());
    FPM.addPass(VersionRegionsPass());
    FPM.addPass(ExposeGatesPass());
  }
  FPM.addPass(SelectToBranchPass());
  FPM.addPass(CarryLoadsPass());
  FPM.addPass(SelectAddendsPass());
  if (HasProfile && Opts.ModelRewrites)
    FPM.addPass(VectorizePass());
  FPM.addPass(ProtectWriteBacksPass());
  FPM.addPass(PinSelectsPass());
  FPM.addPass(FinishPass());
  return FPM;
}

static void addHintPasses(ModulePassManager &MPM, const Options &Opts) {
  MPM.addPass(ReadPoliciesPass());
  addFunctionPasses(MPM, ConfigurePass(Opts), WrapHintsPass(),
                    KeepPolicyPass());
}

/// Starts to look after a module, before LLVM's optimizer can change it.
template <bool IsLinked>
static void addStartPasses(ModulePassManager &MPM, const Options &Opts) {
  if (!IsLinked && !Opts.Library.empty()) {
    MPM.addPass(ReadPoliciesPass());
    MPM.addPass(InlineFromPass(Opts));
  }
  addHintPasses(MPM, Opts);
  addFunctionPasses(MPM, TrackChoicesPass());
  MPM.addPass(DropDereferenceablePass<IsLinked>(Opts));
}

/// Takes out whatever a compiler without the plugin could not digest.
static void addUnwrapPasses(ModulePassManager &MPM) {
  addFunctionPasses(MPM, UnwrapHintsPass());
  MPM.addPass(EraseMarkersPass());
  MPM.addPass(ShowConditionalFaultingPass());
}

/// These see the same IR in a training build as in one that uses its profile.
/// The slices then get the same rewrites as any other function.
static void addIdlePasses(ModulePassManager &MPM, const Options &Opts) {
  if (!Opts.SkipIdle)
    return;
  addFunctionPasses(MPM, ClaimPass());
  MPM.addPass(SkipIdlePass());
  MPM.addPass(EraseIndicesPass());
}

/// These must follow the last InstCombine, SimplifyCFG and SROA, any of which
/// would undo the rewrites.
static void addFinalPasses(ModulePassManager &MPM, const Options &Opts) {
  addUnwrapPasses(MPM);
  if (Opts.Instrument) {
    addFunctionPasses(MPM, ClaimPass(), NumberSitesPass());
    addIdlePasses(MPM, Opts);
    addFunctionPasses(MPM, ExposeSelectsPass(), GuardFloatsPass<true>());
    MPM.addPass(InstrumentPass(Opts));
    addFunctionPasses(MPM, ProtectWriteBacksPass(), FinishPass());
  } else {
    if (!Opts.ProfilePath.empty())
      MPM.addPass(AnnotatePass(Opts));
    addIdlePasses(MPM, Opts);
    addFunctionPasses(MPM, buildRewrites(Opts));
  }
  MPM.addPass(PrintStatisticsPass());
}

void muxopt::addStandalonePasses(ModulePassManager &MPM, const Options &Opts) {
  addHintPasses(MPM, Opts);
  addFunctionPasses(MPM, NoteJoinedTestsPass());
  addFinalPasses(MPM, Opts);
}

void muxopt::addStandalonePasses(FunctionPassManager &FPM,
                                 const Options &Opts) {
  Options NoProfile = Opts;
  NoProfile.Instrument = false;
  NoProfile.ProfilePath.clear();
  FPM.addPass(ConfigurePass(NoProfile));
  FPM.addPass(UnwrapHintsPass());
  FPM.addPass(buildRewrites(NoProfile));
}

/// Wraps a callback so that it gets the options in place of the level, and does
/// nothing if MuxOpt is to stay out of the pipeline.
template <typename Fn> static auto ifEnabled(Fn Callback) {
  return [Callback](auto &Manager, OptimizationLevel Level, auto... Phase) {
    Options Opts = Options::fromCommandLine();
    if (Level == OptimizationLevel::O0 || Opts.DefaultPolicy == Policy::Off)
      return;
    static constexpr StringLiteral Names[] = {"-O1", "-O2", "-O3", "-Os",
                                              "-Oz"};
    Opts.Level = Names[Level.getSizeLevel() ? 2 + Level.getSizeLevel()
                                            : Level.getSpeedupLevel() - 1];
    Callback(Manager, Opts, Phase...);
  };
}

static bool isPreLink(ThinOrFullLTOPhase Phase) {
  return Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
         Phase == ThinOrFullLTOPhase::FullLTOPreLink;
}

void muxopt::registerExtensionPoints(PassBuilder &PB) {
  using Phase = ThinOrFullLTOPhase;
  PB.registerPipelineStartEPCallback(ifEnabled(addStartPasses<false>));
  // This comes after the first SROA and before the first InstCombine.
  PB.registerPipelineEarlySimplificationEPCallback(
      ifEnabled([](ModulePassManager &MPM, const Options &Opts, Phase P) {
        if (P == Phase::ThinLTOPostLink)
          addStartPasses<true>(MPM, Opts);
        addFunctionPasses(MPM, NoteJoinedTestsPass(), FoldHintsPass());
        if (Opts.BindReferences)
          addFunctionPasses(MPM, NoteReferencesPass());
        if (Opts.SkipIdle && !isPreLink(P))
          MPM.addPass(NoteIndicesPass());
        if (!isPreLink(P))
          addFunctionPasses(MPM, RestoreDereferenceablePass<false>());
      }));
  PB.registerPeepholeEPCallback(
      ifEnabled([](FunctionPassManager &FPM, const Options &Opts) {
        FPM.addPass(FoldHintsPass());
        if (Opts.SkipIdle)
          FPM.addPass(FoldIndicesPass());
      }));
  // A function's callees have been inlined here, and it has not been yet.
  PB.registerScalarOptimizerLateEPCallback(
      ifEnabled([](FunctionPassManager &FPM, const Options &Opts) {
        if (Opts.BindReferences)
          FPM.addPass(BindReferencesPass());
      }));
  PB.registerOptimizerEarlyEPCallback(
      ifEnabled([](ModulePassManager &MPM, const Options &, Phase P) {
        if (!isPreLink(P))
          addFunctionPasses(MPM, RestoreDereferenceablePass<true>());
        MPM.addPass(HideConditionalFaultingPass());
      }));
  PB.registerVectorizerStartEPCallback(
      ifEnabled([](FunctionPassManager &FPM, const Options &) {
        FPM.addPass(UnwrapLoopHintsPass());
      }));
  PB.registerOptimizerLastEPCallback(
      ifEnabled([](ModulePassManager &MPM, const Options &Opts, Phase P) {
        if (isPreLink(P))
          addUnwrapPasses(MPM);
        else
          addFinalPasses(MPM, Opts);
      }));

  // A full LTO link has extension points of its own.
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      ifEnabled([](ModulePassManager &MPM, const Options &Opts) {
        addStartPasses<true>(MPM, Opts);
        addFunctionPasses(MPM, NoteJoinedTestsPass(),
                          RestoreDereferenceablePass<false>());
        MPM.addPass(HideConditionalFaultingPass());
      }));
  PB.registerFullLinkTimeOptimizationLastEPCallback(ifEnabled(addFinalPasses));
}
