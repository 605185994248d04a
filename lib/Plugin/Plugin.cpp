//===- Plugin.cpp - Registration with LLVM --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/AdaptPlan.h"
#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/CarriedLoads.h"
#include "muxopt/Analysis/Idle/IdlePlan.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Analysis/Regions.h"
#include "muxopt/Analysis/SelectPlan.h"
#include "muxopt/Plugin/PassHooks.h"
#include "muxopt/Plugin/Pipeline.h"
#include "muxopt/Profile/Passes.h"
#include "muxopt/Profile/Sites.h"
#include "muxopt/Target/X86/CmovPolicy.h"
#include "muxopt/Target/X86/Passes.h"
#include "muxopt/Transforms/Adapt/Passes.h"
#include "muxopt/Transforms/Idle/Passes.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;
using namespace muxopt;

/// The options in \p Text, if it is \p Name with or without parameters.
static std::optional<Options> parseOptions(StringRef Text, StringRef Name) {
  if (!PassBuilder::checkParametrizedPassName(Text, Name))
    return std::nullopt;
  Expected<Options> Opts = PassBuilder::parsePassParameters(
      [](StringRef Params) { return Options::fromCommandLine().with(Params); },
      Text, Name);
  if (!Opts)
    reportFatalUsageError(Twine(toString(Opts.takeError())));
  return *Opts;
}

template <typename ManagerT>
static bool parseStandalone(StringRef Text, ManagerT &Manager) {
  std::optional<Options> Opts = parseOptions(Text, "muxopt");
  if (Opts && Opts->DefaultPolicy != Policy::Off)
    addStandalonePasses(Manager, *Opts);
  return Opts.has_value();
}

template <typename PassT, typename ManagerT>
static bool parsePass(StringRef Text, StringRef Name, ManagerT &Manager) {
  if constexpr (std::is_constructible_v<PassT, Options>) {
    std::optional<Options> Opts = parseOptions(Text, Name);
    if (Opts)
      Manager.addPass(PassT(*Opts));
    return Opts.has_value();
  } else {
    if (Text == Name)
      Manager.addPass(PassT());
    return Text == Name;
  }
}

template <typename AnalysisT>
static bool parseAnalysis(StringRef Text, StringRef Name,
                          FunctionPassManager &FPM) {
  return parsePass<PrinterPass<AnalysisT>>(Text, ("print<" + Name + ">").str(),
                                           FPM) ||
         parseAnalysisUtilityPasses<AnalysisT>(Name, Text, FPM);
}

using Elements = ArrayRef<PassBuilder::PipelineElement>;

static bool parseModulePass(StringRef Text, ModulePassManager &MPM, Elements) {
#define MODULE_PASS(NAME, CLASS)                                               \
  if (parsePass<CLASS>(Text, "muxopt-" NAME, MPM))                             \
    return true;
#include "PassRegistry.def"
  return parseStandalone(Text, MPM);
}

static bool parseFunctionPass(StringRef Text, FunctionPassManager &FPM,
                              Elements) {
#define FUNCTION_PASS(NAME, CLASS)                                             \
  if (parsePass<CLASS>(Text, "muxopt-" NAME, FPM))                             \
    return true;
#define FUNCTION_ANALYSIS(NAME, CLASS)                                         \
  if (parseAnalysis<CLASS>(Text, "muxopt-" NAME, FPM))                         \
    return true;
#include "PassRegistry.def"
  return parseStandalone(Text, FPM);
}

static void registerAnalyses(FunctionAnalysisManager &FAM) {
#define FUNCTION_ANALYSIS(NAME, CLASS) FAM.registerPass([] { return CLASS(); });
#include "PassRegistry.def"
}

/// These are for `-print-pipeline-passes`, `-print-after` and the like.
static void registerNames(PassInstrumentationCallbacks &Callbacks) {
#define MODULE_PASS(NAME, CLASS)                                               \
  Callbacks.addClassToPassName(CLASS::name(), "muxopt-" NAME);
#define FUNCTION_PASS MODULE_PASS
#define FUNCTION_ANALYSIS(NAME, CLASS)                                         \
  MODULE_PASS(NAME, CLASS)                                                     \
  Callbacks.addClassToPassName(PrinterPass<CLASS>::name(),                     \
                               "print<muxopt-" NAME ">");
#include "PassRegistry.def"
}

static void registerCallbacks(PassBuilder &PB) {
  PB.registerAnalysisRegistrationCallback(registerAnalyses);
  PB.registerPipelineParsingCallback(parseModulePass);
  PB.registerPipelineParsingCallback(parseFunctionPass);
  registerExtensionPoints(PB);
  if (PassInstrumentationCallbacks *Callbacks =
          PB.getPassInstrumentationCallbacks()) {
    registerNames(*Callbacks);
    registerPassHooks(*Callbacks);
  }
}

/// Decides a function that the optimizer has not, as under llc.
static void decideLate(Function &F, TargetMachine &TM) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB(&TM);
  PB.registerFunctionAnalyses(FAM);
  registerAnalyses(FAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  FunctionPassManager FPM;
  addStandalonePasses(FPM, Options::fromCommandLine());
  FPM.run(F, FAM);
}

static const RegisterTargetPassConfigCallback CodeGenHook(
    [](TargetMachine &TM, PassManagerBase &, TargetPassConfig *Config) {
      addCmovPolicy(TM, *Config, decideLate);
    });

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MuxOpt", MUXOPT_VERSION, registerCallbacks};
}
