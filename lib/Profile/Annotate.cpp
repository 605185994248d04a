//===- Annotate.cpp - A profile, onto the IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/IdlePlan.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Profile/Matcher.h"
#include "muxopt/Profile/Passes.h"
#include "muxopt/Profile/Sites.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScaledNumber.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-annotate"

STATISTIC(NumUnitsRead, "Number of the profile's units that were decoded");
STATISTIC(NumMeasured, "Number of functions with measurements");

using SiteCounts = ArrayRef<std::optional<Counters>>;

static void weighSwitch(SwitchInst &Switch, SiteCounts Cases) {
  DenseMap<const BasicBlock *, uint64_t> Edges, Counts;
  for (const BasicBlock *Succ : successors(&Switch))
    ++Edges[Succ];
  for (auto [Succ, Case] : zip_first(getDistinctSuccessors(Switch), Cases))
    Counts[Succ] = Case ? Case->Count : 0;
  SmallVector<uint64_t> Weights;
  for (const BasicBlock *Succ : successors(&Switch))
    Weights.push_back((Counts[Succ] / Edges[Succ] / 2) + 1);
  setFittedBranchWeights(Switch, Weights, /*IsExpected=*/false);
}

static void weighBranches(ArrayRef<Site> All, SiteCounts Counts) {
  for (auto [Index, S, C] : enumerate(All, Counts)) {
    if (C && C->Count && S.Kind == SiteKind::Branch)
      setProbability(*S.Inst, getEvidence(*C).Prob);
    else if (C && C->Count && S.Kind == SiteKind::Switch)
      weighSwitch(*cast<SwitchInst>(S.Inst), Counts.drop_front(Index + 1));
  }
}

/// No site counts entries, so they are worked out from the first that ran.
static void setEntryCount(Function &F, ArrayRef<Site> All, SiteCounts Counts,
                          FunctionAnalysisManager &FAM) {
  for (auto [S, C] : zip_equal(All, Counts)) {
    if (!C || !C->Count)
      continue;
    uint64_t Entries = C->Count;
    if (!S.Inst->getParent()->isEntryBlock()) {
      const auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
      using Scaled = ScaledNumber<uint64_t>;
      Entries = (Scaled::get(Entries) *
                 Scaled::getFraction(
                     BFI.getEntryFreq().getFrequency(),
                     BFI.getBlockFreq(S.Inst->getParent()).getFrequency()))
                    .toInt<uint64_t>();
    }
    return F.setEntryCount(std::clamp<uint64_t>(Entries, 1, INT64_MAX),
                           Function::PCT_Synthetic);
  }
  if (all_of(Counts,
             [](const std::optional<Counters> &C) { return C.has_value(); }))
    F.setEntryCount(0, Function::PCT_Synthetic);
}

static DominantValue findDominantValue(const Instruction &I,
                                       const Counters &Counts) {
  auto *Ty = cast<IntegerType>(I.getType());
  const Evidence IsZero = getEvidence(Counts);
  if (Counts.Ones <= Counts.True)
    return {{IsZero.Prob, IsZero.Miss}, ConstantInt::get(Ty, 0)};
  // The predictor model saw only whether the value was zero.
  Counters AsOne = Counts;
  AsOne.True = Counts.Ones;
  const Evidence IsOne = getEvidence(AsOne);
  return {
      {IsOne.Prob, IsOne.Miss + std::max(0.0, 1 - IsOne.Prob - IsZero.Prob)},
      ConstantInt::get(Ty, 1)};
}

static void attachOutcome(Instruction &I, const Counters &Counts) {
  const Evidence E = getEvidence(Counts);
  setOutcome(I, {E.Prob, E.Miss});
  if (Counts.Ones && Counts.Modeled && Counts.LoneMisses)
    setCalmShare(I, static_cast<double>(Counts.Ones) /
                        static_cast<double>(Counts.Modeled));
}

/// Returns whether any site ran often enough.
static bool attachMeasurements(ArrayRef<Site> All, SiteCounts Counts) {
  bool IsMeasured = false;
  for (auto [S, C] : zip_equal(All, Counts)) {
    if (!C || C->Count < param::MinExecutions || S.Kind == SiteKind::Case)
      continue;
    if (S.Kind == SiteKind::Load) {
      if (const double Far = getEvidence(*C).Prob; Far >= param::MinFarShare)
        setFarShare(*S.Inst, Far);
    } else if (S.Kind != SiteKind::Value) {
      attachOutcome(*S.Inst, *C);
      IsMeasured = true;
      for (Instruction *Select : S.Selects)
        attachOutcome(*Select, *C);
    } else if (DominantValue Dominant = findDominantValue(*S.Inst, *C);
               Dominant.Odds.Prob >= param::MinDominantProb) {
      setDominantValue(*S.Inst, Dominant);
      IsMeasured = true;
    }
  }
  return IsMeasured;
}

static void reportLoss(Module &M, const Matcher &Profile, const Options &Opts) {
  // A smaller loss would print as 0.0%.
  constexpr double MinReportedLoss = 0.0005;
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

static SmallVector<uint32_t, 0> getFingerprints(ArrayRef<Site> All) {
  return map_to_vector<0>(All, [](const Site &S) { return S.Fingerprint; });
}

/// The fingerprints under which runs of \p F are recorded as it is now. Earlier
/// versions recorded no loads, and a profile may hold runs of both kinds.
static SmallVector<SmallVector<uint32_t, 0>, 2>
findRecordings(const Function &F, ArrayRef<Site> All, const Matcher &Recorded) {
  SmallVector<SmallVector<uint32_t, 0>, 2> Found;
  for (ArrayRef<Site> Some : {All, All.take_until([](const Site &S) {
                                return S.Kind == SiteKind::Load;
                              })})
    if (auto Prints = getFingerprints(Some);
        !is_contained(Found, Prints) &&
        Recorded.isUnchanged(getProfileName(F), F.hasLocalLinkage(), Prints))
      Found.push_back(std::move(Prints));
  return Found;
}

/// Format 1 measured a function after two rewrites, and knew no implicit
/// selects. Its sites are found again by making those rewrites early.
static Sites findFormat1Sites(Function &F, FunctionAnalysisManager &FAM) {
  const Options Opts = getOptions(F);
  FunctionPassManager FPM;
  FPM.addPass(ExposeSelectsPass());
  if (Opts.ModelRewrites)
    FPM.addPass(ReloadPass());
  FPM.run(F, FAM);
  return {F, LoopInfo(), Opts.ProfileValues};
}

/// Writes onto each instruction how often its slice was awake in training. A
/// profile that lacks this is no loss, as the runtime adapts.
static void attachActivity(Function &F, FunctionAnalysisManager &FAM,
                           Matcher &Recorded) {
  const IdlePlan Trained(F, FAM, /*IsTraining=*/true);
  for (const SegmentPlan &Plan : Trained.segments()) {
    const std::string Name = (getProfileName(F) + Plan.Suffix).str();
    if (!Recorded.getFormat(Name, /*IsLocal=*/true))
      continue;
    const auto Counts = Recorded.match(
        Name, /*IsLocal=*/true, map_to_vector(Plan.Slices, [&](const Slice &S) {
          return getFingerprint(Plan.Graph, S);
        }));
    for (auto [S, C] : zip_equal(Plan.Slices, Counts))
      if (C && C->Count >= param::MinExecutions)
        for (unsigned N : S.Nodes)
          setActivity(*Plan.Graph.nodes()[N].Own.front(),
                      1 - getEvidence(*C).Prob);
  }
}

static Error annotate(Module &M, FunctionAnalysisManager &FAM,
                      const Options &Opts) {
  MapVector<Function *, std::vector<Site>> Subjects;
  SmallVector<uint64_t> Names;
  SmallVector<Function *> Tracked;
  for (Function &F : M) {
    if (!canProfile(F) || !beginRewrite(F, FAM))
      continue;
    if (Sites All(F, FAM); !All.empty()) {
      Subjects[&F] = std::move(All);
      Names.push_back(UnitInfo::hashName(getProfileName(F)));
    }
    // A function may have slices, and no site of its own.
    if (Opts.SkipIdle) {
      Tracked.push_back(&F);
      Names.push_back(
          UnitInfo::hashName((getProfileName(F) + getSegmentSuffix(0)).str()));
    }
  }
  sort(Names);

  Expected<Profile> Data = Profile::open(Opts.ProfilePath);
  if (!Data)
    return Data.takeError();
  if (Error E =
          Data->load([&](uint64_t Name) { return binary_search(Names, Name); }))
    return E;
  Matcher Recorded(*Data, M.getSourceFileName());
  // Such a function is going to be stock's, so it misses no profile.
  Subjects.remove_if([&](const auto &Subject) {
    const Function &F = *Subject.first;
    return getPolicy(F) == Policy::Hinted && !hasHints(F) &&
           !Recorded.getFormat(getProfileName(F), F.hasLocalLinkage());
  });
  bool HasChanges = false;
  for (auto &[F, All] : Subjects) {
    if (Recorded.getFormat(getProfileName(*F), F->hasLocalLinkage()) == 1)
      All = findFormat1Sites(*F, FAM);
    HasChanges |= findRecordings(*F, All, Recorded).empty();
  }
  if (HasChanges) {
    if (Error E = Data->load([](uint64_t) { return true; }))
      return E;
    Recorded = Matcher(*Data, M.getSourceFileName());
  }
  NumUnitsRead += count_if(
      Data->units(), [](const Profile::Unit &U) { return U.Info.has_value(); });

  for (auto &[F, All] : Subjects) {
    auto Recordings = findRecordings(*F, All, Recorded);
    if (Recordings.empty())
      Recordings.push_back(getFingerprints(All));
    else
      All.resize(Recordings.front().size());
    std::vector<std::optional<Counters>> Counts(All.size());
    for (ArrayRef<uint32_t> Prints : Recordings)
      for (auto [More, Sum] : zip_first(
               Recorded.match(getProfileName(*F), F->hasLocalLinkage(), Prints),
               Counts))
        if (More)
          (Sum ? *Sum : Sum.emplace()).add(*More);
    const bool IsMeasured = attachMeasurements(All, Counts);
    NumMeasured += IsMeasured;
    if (IsMeasured)
      F->addFnAttr(attr::Measured);
    // Such a function may yet have to be stock's.
    const bool Weighs =
        !F->hasProfileData() && (IsMeasured || getPolicy(*F) != Policy::Hinted);
    if (Weighs)
      weighBranches(All, Counts);
    FAM.invalidate(*F, PreservedAnalyses::none());
    if (Weighs)
      setEntryCount(*F, All, Counts, FAM);
  }
  reportLoss(M, Recorded, Opts);
  for (Function *F : Tracked)
    attachActivity(*F, FAM, Recorded);
  return Error::success();
}

PreservedAnalyses AnnotatePass::run(Module &M,
                                    ModuleAnalysisManager &MAM) const {
  if (Error E = annotate(
          M, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager(),
          Opts))
    M.getContext().emitError(toString(std::move(E)));
  return PreservedAnalyses::none();
}
