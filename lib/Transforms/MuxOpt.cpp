//===- MuxOpt.cpp - Deciding every mux of a module ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Applies the policy and the profile options to each function. To try it:
///
///     opt -load-pass-plugin MuxOpt.so -passes='muxopt<policy=auto>'
///
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/MuxOpt.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Profile/Instrument.h"
#include "muxopt/Profile/Matcher.h"
#include "muxopt/Target/X86/EarlyLoads.h"
#include "muxopt/Transforms/FunctionOptimizer.h"
#include "muxopt/Transforms/Prepare/Configure.h"
#include "muxopt/Transforms/Prepare/Hints.h"
#include "muxopt/Transforms/Prepare/TrackChoices.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace muxopt;

/// A smaller loss would print as 0.0%.
static constexpr double MinReportedLoss = 0.0005;

static void undoPreparation(Function &F, FunctionAnalysisManager &FAM) {
  if (hasMarkers(F)) {
    unwrapHints(F);
    FAM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  }
  showConditionalFaulting(F, FAM);
}

/// Resolvers run before thread-local storage is set up.
static bool canInstrument(const Function &F) {
  return !F.hasFnAttribute(Attribute::NoProfile) &&
         none_of(F.users(), IsaPred<GlobalIFunc>);
}

/// Whether \p F is safe only if the stock code generator sinks its loads.
static bool needsStockCodeGen(Function &F, FunctionAnalysisManager &FAM) {
  if ((F.hasFnAttribute(ProtectedAttr) &&
       !F.getParent()->getNamedMetadata(UnprotectedMD)) ||
      !mayLoadFreedMemory(F))
    return false;
  FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
    return OptimizationRemarkMissed("muxopt", "LeftAsStock", &F)
           << "left the function as stock because it was optimized without the "
              "plugin, and may load from freed memory";
  });
  return true;
}

/// Returns whether MuxOpt has taken charge of \p F's muxes.
static bool decide(Function &F, FunctionAnalysisManager &FAM,
                   const Options &Opts, Matcher *Profile,
                   Instrumenter *Output) {
  const Policy P = Opts.getPolicy(F);
  if (!canInstrument(F)) {
    Profile = nullptr;
    Output = nullptr;
  }
  const bool NeedsProfile = P == Policy::Hinted && !Output && !hasHints(F);
  if (P == Policy::Off ||
      (NeedsProfile &&
       !(Profile && Profile->hasRun(FunctionOptimizer::getStableName(F),
                                    F.hasLocalLinkage()))) ||
      needsStockCodeGen(F, FAM))
    return false;

  FunctionOptimizer Optimizer(F, FAM, Opts);
  if (Output) {
    Optimizer.instrument(*Output);
    return true;
  }
  if (Profile)
    Optimizer.measure(*Profile);
  Optimizer.optimize();
  return true;
}

static void process(Function &F, FunctionAnalysisManager &FAM,
                    const Options &Opts, Matcher *Profile,
                    Instrumenter *Output) {
  if (F.isDeclaration() || Opts.Default == Policy::Off)
    return;
  undoPreparation(F, FAM);
  // A scratch slot must not end up in a coroutine's frame.
  if (F.isPresplitCoroutine())
    return;
  F.addFnAttr(DoneAttr,
              decide(F, FAM, Opts, Profile, Output) ? DoneDecided : DoneStock);
  forgetChoices(F);
}

void muxopt::optimizeMuxes(Function &F, FunctionAnalysisManager &FAM,
                           const Options &Opts) {
  process(F, FAM, Opts, nullptr, nullptr);
}

/// What can be seen here of the flags that change which sites there are.
static std::string describeFlags(const Module &M, const Options &Opts) {
  std::string Flags = Opts.Level.str();
  auto First = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  if (First != M.end() && First->hasFnAttribute("target-cpu"))
    Flags += " -march=" +
             First->getFnAttribute("target-cpu").getValueAsString().str();
  if (M.getProfileSummary(/*IsCS=*/false))
    Flags += " -fprofile-use";
  if (M.getModuleFlag("EnableSplitLTOUnit"))
    Flags += " -flto";
  if (Opts.SkipMasked)
    Flags += " -fmux-skip-masked";
  return StringRef(Flags).ltrim().str();
}

static void reportLoss(Module &M, const Matcher &Profile, const Options &Opts) {
  const std::string Flags = describeFlags(M, Opts);
  const std::optional<StringRef> Trained = Profile.getTrainedFlags();
  if (Profile.getLostShare() < MinReportedLoss)
    return;
  std::string Message = formatv("{0:P1} of the profile for '{1}' is lost, and "
                                "those muxes get the default policy",
                                Profile.getLostShare(), M.getSourceFileName());
  if (!Trained)
    Message += ": it has none of that file's functions";
  else if (*Trained != Flags)
    Message += formatv(": it was trained with '{0}', and this is '{1}'",
                       *Trained, Flags);
  else
    Message += ": the code or its flags have changed since training";
  M.getContext().diagnose(
      DiagnosticInfoPGOProfile(Opts.ProfilePath.c_str(), Message, DS_Warning));
}

void muxopt::optimizeMuxes(Module &M, FunctionAnalysisManager &FAM,
                           const Options &Opts) {
  std::optional<Profile> Data;
  std::optional<Matcher> Sites;
  std::optional<Instrumenter> Output;
  if (Opts.Instrument && !Opts.ProfilePath.empty())
    M.getContext().emitError(
        "MuxOpt's profile-generate and profile-use cannot be combined");
  else if (Opts.Instrument)
    Output.emplace(M, describeFlags(M, Opts));
  else if (Error E = Opts.ProfilePath.empty()
                         ? Error::success()
                         : Profile::read(Opts.ProfilePath).moveInto(Data))
    M.getContext().emitError(toString(std::move(E)));
  if (Data)
    Sites.emplace(*Data, M.getSourceFileName());

  for (Function &F : M)
    process(F, FAM, Opts, Sites ? &*Sites : nullptr,
            Output ? &*Output : nullptr);
  eraseMarkerDeclaration(M);
  if (Output)
    Output->finish();
  if (Sites)
    reportLoss(M, *Sites, Opts);
}

void muxopt::leaveForLinker(Module &M, FunctionAnalysisManager &FAM) {
  for (Function &F : M)
    undoPreparation(F, FAM);
  eraseMarkerDeclaration(M);
}
