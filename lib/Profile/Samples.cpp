//===- Samples.cpp - What the priors are fitted to ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/ConditionFeatures.h"
#include "muxopt/Profile/Describe.h"
#include "muxopt/Profile/Matcher.h"
#include "muxopt/Profile/Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static void printSample(const Instruction &Site, const MuxNote &Note,
                        const Counters &Counts, const LoopInfo &LI) {
  const Value *Cond = Site.getOperand(0);
  const ConditionFeatures Test = getFeatures(Cond, Site, LI);
  json::Array Features;
#define MUXOPT_FEATURE(Name)                                                   \
  if (Test.Features.has(Feature::Name))                                        \
    Features.push_back(#Name);
#include "muxopt/Cost/Features.def"
  const Evidence E = getEvidence(Counts);
  const Estimate Cycles = Note.getCycles(E);
  outs() << json::Object{{"function", Site.getFunction()->getName()},
                         {"place", formatv("{0}:{1}", Note.File, Note.Line)},
                         {"features", std::move(Features)},
                         {"is_joined", match(Cond, m_LogicalOp())},
                         {"is_select", isa<SelectInst>(Site)},
                         {"blocker", Note.Blocker},
                         {"executions", Counts.Count},
                         {"prob", Test.IsNegated ? 1 - E.Prob : E.Prob},
                         {"miss", E.Miss},
                         {"branch_cycles", Cycles.BranchCycles},
                         {"flat_cycles", Cycles.FlatCycles},
                         {"is_flat_by_default", Note.Default == Form::Flat}}
         << '\n';
}

static void printSamples(Function &F, FunctionAnalysisManager &FAM,
                         Matcher &Recorded) {
  const Sites All(F, FAM);
  const auto Counts = Recorded.match(
      getProfileName(F), F.hasLocalLinkage(),
      map_to_vector(All, [](const Site &S) { return S.Fingerprint; }));
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  const std::vector<MuxNote> Notes = describeMuxes(F, All, FAM, Strings);
  auto NextNote = Notes.begin();
  for (auto [S, C] : zip_equal(All, Counts)) {
    if (!isMux(S.Kind))
      continue;
    const MuxNote &Note = *NextNote++;
    if (C && C->Modeled && isa<BranchInst, SwitchInst, SelectInst>(S.Inst))
      printSample(*S.Inst, Note, *C, FAM.getResult<LoopAnalysis>(F));
  }
}

PreservedAnalyses PrintSamplesPass::run(Module &M,
                                        ModuleAnalysisManager &MAM) const {
  Expected<Profile> Data = Profile::open(Opts.ProfilePath);
  if (Error E =
          Data ? Data->load([](uint64_t) { return true; }) : Data.takeError()) {
    M.getContext().emitError(toString(std::move(E)));
    return PreservedAnalyses::all();
  }
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Matcher Recorded(*Data, M.getSourceFileName());
  for (Function &F : M)
    if (canProfile(F))
      printSamples(F, FAM, Recorded);
  return PreservedAnalyses::all();
}
