//===- MuxAdvisor.cpp - Evidence and decisions in one function ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Analysis/Choices.h"
#include "muxopt/Analysis/ConditionKinds.h"
#include "muxopt/Analysis/Regions.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/DebugCounter.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include <numeric>

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt"

DEBUG_COUNTER(Rewrites, "muxopt-rewrite", "Controls which muxes change form");

/// A function with this many instructions is taken to be generated code that,
/// outside its loops, runs through once and falls out of the caches.
static constexpr unsigned HugeFunction = 1500;
/// The chance that a branch with PGO weights is as random as they allow.
static constexpr double WeightedRandomness = 0.5;
/// Scheduling models stop short of what current cores issue in a tight loop. A
/// chain is the limit once it is longer than the loop's work at this width.
static constexpr double PeakWidth = 6;
/// The operations that a core has in flight.
static constexpr double WindowWork = 400;
static constexpr double LoadCycles = 5;
/// The chain of a loop too large to study, if the mux picks what it chases. A
/// branch starts those cache misses early: flat, SQLite's B-tree search made
/// its whole benchmark 10% slower.
static constexpr double PointerChaseCycles = 30;
/// What a shortcut pays for each guard in its test, and for each instruction
/// that it copies: only compile time. The models are not sensitive to either.
static constexpr double SharedTestWork = 1.5, CopyWork = 0.05;

static Machine findMachine(const Function &F) {
  static thread_local StringMap<Machine> Known;
  StringRef CPU = F.getFnAttribute("tune-cpu").getValueAsString();
  if (CPU.empty())
    CPU = F.getFnAttribute("target-cpu").getValueAsString();
  auto [It, IsNew] = Known.try_emplace(CPU);
  if (!IsNew)
    return It->second;
  const Triple &TT = F.getParent()->getTargetTriple();
  std::string Error;
  if (const Target *T = TargetRegistry::lookupTarget(TT, Error)) {
    std::unique_ptr<MCSubtargetInfo> STI(
        T->createMCSubtargetInfo(TT, CPU.empty() ? "generic" : CPU, ""));
    const MCSchedModel &Model = STI->getSchedModel();
    if (Model.hasInstrSchedModel())
      It->second = {static_cast<double>(Model.IssueWidth),
                    static_cast<double>(Model.MispredictPenalty)};
  }
  return It->second;
}

/// Whether \p I is a `__builtin_expect` that has yet to become weights.
static bool isExpectation(const Instruction &I) {
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  return II && (II->getIntrinsicID() == Intrinsic::expect ||
                II->getIntrinsicID() == Intrinsic::expect_with_probability);
}

bool muxopt::hasHints(const Function &F) {
  return F.hasProfileData() ||
         any_of(instructions(F), [](const Instruction &I) {
           return getHint(I) != Hint::None || hasBranchWeightOrigin(I) ||
                  isExpectation(I) ||
                  (isa<SelectInst>(I) && hasBranchWeightMD(I));
         });
}

MuxAdvisor::MuxAdvisor(Function &F, const Options &Opts,
                       const Measurements &Measured, const LoopInfo &LI,
                       const TargetTransformInfo &TTI,
                       OptimizationRemarkEmitter &ORE)
    : F(F), Opts(Opts), Measured(Measured), Rule(Opts.getPolicy(F)), LI(LI),
      TTI(TTI), ORE(ORE), Target(findMachine(F)),
      // Stress tests of plain IR would otherwise find no select to rewrite.
      ProtectsMasks(!Opts.SkipMasked && (Opts.Mode == Stress::None ||
                                         F.hasFnAttribute(TrackedAttr))),
      IsHuge(F.getInstructionCount() >= HugeFunction),
      RNG(Opts.Seed ^ xxh3_64bits(F.getName())) {}

bool MuxAdvisor::mayRewrite() { return DebugCounter::shouldExecute(Rewrites); }

bool MuxAdvisor::endsLoop(const BasicBlock &BB) const {
  const Loop *L = LI.getLoopFor(&BB);
  return L && L->isLoopExiting(&BB);
}

Evidence MuxAdvisor::getEvidence(const Instruction &Site) const {
  SmallVector<uint32_t, 2> Weights;
  extractBranchWeights(Site, Weights);
  const double Total = std::accumulate(Weights.begin(), Weights.end(), 0.0);
  const double Prob = Total > 0 ? Weights.front() / Total : 0.5;
  const Hint H = getHint(Site);
  if (H == Hint::Predictable)
    return {Prob, 0, Evidence::UserHint, "is hinted predictable"};
  if (H != Hint::None)
    return {Prob,
            0.5,
            Evidence::UserHint,
            "is hinted unpredictable",
            false,
            H == Hint::Required};

  if (std::optional<Evidence> E = Measured.getEvidence(Site))
    return *E;
  if (Total == 0)
    return guessEvidence(Site, LI);
  const double Minority = 1 - (*max_element(Weights) / Total);
  if (hasBranchWeightOrigin(Site) ||
      (!F.hasProfileData() && isa<SelectInst>(Site)))
    return {Prob, Minority, Evidence::UserHint, "has stated odds"};
  // Counts give the bias. Whether the minority is missed is still a guess.
  Evidence Guess = guessEvidence(Site, LI);
  double Randomness = std::max(WeightedRandomness, 2 * Guess.Miss);
  return {Prob, Minority * (Guess.Miss == 0 ? 0 : Randomness),
          Evidence::Weights, "has branch weights"};
}

const LoopCriticalPath *MuxAdvisor::getCriticalPath(const BasicBlock &BB) {
  Loop *L = LI.getLoopFor(&BB);
  if (!L)
    return nullptr;
  auto [It, IsNew] = CriticalPaths.try_emplace(L);
  if (IsNew && LoopCriticalPath::canStudy(*L))
    It->second = std::make_unique<LoopCriticalPath>(*L, LI, TTI);
  return It->second.get();
}

MuxCosts MuxAdvisor::getContextCosts(const BasicBlock &BB) {
  MuxCosts Costs;
  Costs.InTightLoop = getCriticalPath(BB);
  Costs.FrontendBound =
      Opts.SkipMasked ? !Costs.InTightLoop : IsHuge && !LI.getLoopFor(&BB);
  return Costs;
}

double MuxAdvisor::getMergeWork(Type *Ty) {
  if (Ty->isIntegerTy())
    return divideCeil(Ty->getIntegerBitWidth(), 64);
  // Anything else but a pointer needs a mask and three logic operations.
  return Ty->isPointerTy() ? 1 : 4;
}

double MuxAdvisor::getChainCycles(const BasicBlock &BB, ArrayRef<Merge> Merges,
                                  const Value *Cond, double Prob,
                                  bool GuardsLoad) {
  const LoopCriticalPath *R = getCriticalPath(BB);
  if (!R && LI.getLoopFor(&BB) && any_of(Merges, [](const Merge &M) {
        return countDependentLoads(M.Result) > 1;
      }))
    return PointerChaseCycles;
  if (!R || Merges.empty())
    return 0;
  double Flat = R->getFlatCycles(Merges, Cond, GuardsLoad ? LoadCycles : 0);
  double Branch = R->getBranchCycles(Merges, Prob);
  double Added =
      std::max(0.0, Flat - std::max(Branch, R->getLoopWork() / PeakWidth));

  // The core overlaps the chains of successive short runs of a loop.
  const BasicBlock *Latch = LI.getLoopFor(&BB)->getLoopLatch();
  const auto *Br =
      Latch ? dyn_cast<BranchInst>(Latch->getTerminator()) : nullptr;
  std::optional<Evidence> Again = Br ? Measured.getEvidence(*Br) : std::nullopt;
  if (!Again || !endsLoop(*Latch))
    return Added;
  double Leaves = LI.getLoopFor(&BB)->contains(Br->getSuccessor(0))
                      ? 1 - Again->Prob
                      : Again->Prob;
  return Added * R->getLoopWork() /
         std::max(R->getLoopWork(), Leaves * WindowWork);
}

StringRef MuxAdvisor::getReasonToStayFlat(const SelectInst &Select,
                                          const Evidence &E) {
  // A hint on `flag` is no consent to a jump on `flag && secret`.
  const bool IsHinted = E.Source == Evidence::UserHint &&
                        !isa<SelectInst, BinaryOperator>(Select.getCondition());
  if (ProtectsMasks && !IsHinted && !isChoice(Select))
    return "it may have been written as a mask";
  if (Opts.Mode != Stress::None)
    return Opts.Mode == Stress::Flatten ? "of the stress mode" : "";
  if (Rule == Policy::Branchless)
    return "the policy is branchless";
  if (Rule == Policy::Hinted && E.Source == Evidence::Heuristic)
    return "it has no hint";
  if (!mayPreferBranch(E))
    return "a jump would often be missed";
  if (E.Source != Evidence::Profile && Select.getType()->isIntegerTy(1))
    return "it is logic on flags";
  if (E.isWeak() && F.hasOptSize() && Measured.empty())
    return "the function is optimized for size";
  return "";
}

Decision MuxAdvisor::decide(const MuxCosts &Costs, const Evidence &E,
                            Form Current) {
  Decision D = muxopt::decide(Costs, E, Target, Current);
  auto Override = [&](Form Choice, StringRef Reason) {
    return Decision{Choice, Reason, D.BranchCycles, D.FlatCycles};
  };
  if (Opts.Mode != Stress::None) {
    bool Flat =
        Opts.Mode == Stress::Random ? RNG() % 2 : Opts.Mode == Stress::Flatten;
    return Override(Flat ? Form::Flat : Form::Branch, "of the stress mode");
  }
  if (Rule == Policy::Branchless)
    return Override(Form::Flat, "the policy is branchless");
  if (Rule == Policy::Hinted && E.Source == Evidence::Heuristic)
    return Override(Current, "it has no hint");
  return D;
}

std::optional<double> MuxAdvisor::guessLayout(const BasicBlock &BB) {
  const auto *Br = dyn_cast<BranchInst>(BB.getTerminator());
  if (!Br || Br->isUnconditional() || Rule == Policy::Hinted || !IsHuge ||
      !getContextCosts(BB).FrontendBound || hasBranchWeightMD(*Br) ||
      getHint(*Br) != Hint::None)
    return std::nullopt;
  std::optional<double> Prob = guessIdleSide(*Br);
  return Prob && mayRewrite() ? Prob : std::nullopt;
}

bool MuxAdvisor::wantsShortcut(const SteadyPath &Path, const Evidence &Test) {
  // The shortcut is a mux whose rare side holds the jumps that it replaces.
  MuxCosts Costs = getContextCosts(*Path.Blocks.front());
  Costs.FalseWork = static_cast<float>(
      (Path.NumBranches * (1 + getJumpWork(Costs))) -
      (static_cast<double>(Path.Guards.size()) * SharedTestWork) -
      (Path.Size * CopyWork));
  if (Path.NumBranches < 2 ||
      decide(Costs, Test, Form::Flat).Choice == Form::Flat || !mayRewrite())
    return false;
  ORE.emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "MadeShortcut",
                              Path.Blocks.front()->getTerminator())
           << "made one branch of " << ore::NV("Branches", Path.NumBranches)
           << " because none of them varied in training";
  });
  return true;
}

void MuxAdvisor::explain(const Instruction &Site, Form Before,
                         const Decision &D, const Evidence &E) const {
  auto Fill = [&](auto Remark, StringRef Action) {
    Remark << Action << " because " << ore::NV("Reason", D.Reason)
           << "; the condition " << ore::NV("Evidence", E.Why);
    if (D.FlatCycles > 0)
      Remark << " (cycles: "
             << ore::NV("Branch", formatv("{0:f1}", D.BranchCycles).str())
             << " as a branch, "
             << ore::NV("Flat", formatv("{0:f1}", D.FlatCycles).str())
             << " flat)";
    return Remark;
  };
  auto Passed = [&](StringRef Name, StringRef Action) {
    ORE.emit([&] {
      return Fill(OptimizationRemark(DEBUG_TYPE, Name, &Site), Action);
    });
  };
  if (Before == Form::Flat && D.Choice == Form::Flat)
    Passed("KeptSelect", "kept a select");
  else if (Before == Form::Flat)
    Passed("MadeBranch", "made a branch");
  else if (D.Choice == Form::Flat)
    Passed("Flattened", "flattened a branch");
  else
    ORE.emit([&] {
      return Fill(OptimizationRemarkMissed(DEBUG_TYPE, "KeptBranch", &Site),
                  "kept a branch");
    });

  if (D.Choice == Form::Branch && E.Required)
    F.getContext().diagnose(DiagnosticInfoOptimizationFailure(
        F, Site.getDebugLoc(),
        "MUX_UNPREDICTABLE was not honoured: " + D.Reason));
}
