//===- AdaptPlan.cpp - Which loops choose as they run ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/AdaptPlan.h"
#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/Choices.h"
#include "muxopt/Analysis/ConditionEvidence.h"
#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/Analysis/SelectPlan.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/IR/Policy.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static bool mayAdapt(const Function &F) {
  const Options Opts = getOptions(F);
  // Hardware models are short of instruction cache as it is.
  const bool IsModel = Opts.FrontendBound || Opts.SkipIdle;
  const std::optional<Function::ProfileCount> Entries =
      F.getEntryCount(/*AllowSynthetic=*/true);
  const bool IsCold =
      F.hasFnAttribute(Attribute::Cold) || (Entries && !Entries->getCount());
  return Opts.Adapt == Toggle::On && getPolicy(F) == Policy::Auto &&
         !F.hasOptSize() &&
         (Opts.StressMode == Stress::None ? !IsModel && !IsCold
                                          : Opts.StressMode == Stress::Random);
}

/// A call takes an unknown time, beside which the form of a mux counts for
/// little. It may also forbid copies, or have edges that cannot be moved.
static bool canCopy(const Instruction &I) {
  if (I.getType()->isTokenTy())
    return false;
  if (I.isTerminator())
    return isa<BranchInst, SwitchInst>(I);
  const auto *Call = dyn_cast<CallBase>(&I);
  return !Call || (isa<IntrinsicInst>(Call) && !Call->isConvergent() &&
                   !Call->cannotDuplicate());
}

static bool canCopy(const Loop &L) {
  return isTightLoop(L) && L.getLoopLatch() &&
         isa<BranchInst>(L.getLoopLatch()->getTerminator()) &&
         all_of(predecessors(L.getHeader()),
                [](const BasicBlock *Pred) {
                  return !isa<IndirectBrInst, CallBrInst>(
                      Pred->getTerminator());
                }) &&
         all_of(L.blocks(), [](const BasicBlock *BB) {
           return !BB->hasAddressTaken() &&
                  all_of(*BB, [](const Instruction &I) { return canCopy(I); });
         });
}

/// Whether the condition of \p Site may be computed whole, and steer jumps.
static bool canRecord(const Instruction &Site) {
  const Value *Cond = Site.getOperand(0);
  if (const auto *Select = dyn_cast<SelectInst>(&Site))
    return Cond->getType()->isIntegerTy() && isChoice(*Select);
  // The code generator splits a branch on `a && b`, so `b` may never run.
  return isa<BranchInst>(Site) &&
         !(match(Cond, m_LogicalOp()) && mayDependOn(Cond, [](const Value *V) {
             const auto *I = dyn_cast<Instruction>(V);
             return I && mayTrapInFloat(*I);
           }));
}

/// What a condition may do, for all that \p E says.
static Phases getPhases(const Instruction &Site, const Evidence &E) {
  if (E.Source == Evidence::Weights)
    return {1, 1, std::min(E.Prob, 1 - E.Prob)};
  if (E.Source == Evidence::Profile) {
    const double Calm = getCalmShare(Site).value_or(0);
    return {Calm, 1 - Calm, Calm < 1 ? std::min(0.5, E.Miss / (1 - Calm)) : 0};
  }
  // Training has passed such a site by.
  if (Site.getFunction()->hasFnAttribute(attr::Measured))
    return {0, 0, 0};
  return {1, 1, 0.5};
}

namespace {

/// Plans one loop.
class LoopPlanner {
public:
  LoopPlanner(Loop &L, FunctionAnalysisManager &FAM)
      : L(L), F(*L.getHeader()->getParent()), FAM(FAM),
        LI(FAM.getResult<LoopAnalysis>(F)),
        Advisor(FAM.getResult<MuxAdvisorAnalysis>(F)),
        Branches{&L, Form::Branch}, Flats{&L, Form::Flat} {}

  std::optional<AdaptiveLoop> plan();

private:
  template <typename Analysis> auto &get() const {
    return FAM.getResult<Analysis>(F);
  }
  bool dependsOnData(const Instruction &Site) const;
  bool isFree(const Instruction &Site) const;
  void add(ArrayRef<Instruction *> Sites, const MuxCosts &Costs,
           const Evidence &E, Form Current);
  SmallVector<Instruction *> getTests(unsigned Mux) const;
  void addBranches(BasicBlock &BB);
  void addSelects(BasicBlock &BB);
  double getShareOfFunction() const;
  bool runsBriefly(const AdaptiveLoop &Plan) const;
  const SCEV *countBackedges() const;

  Loop &L;
  Function &F;
  FunctionAnalysisManager &FAM;
  const LoopInfo &LI;
  MuxAdvisor &Advisor;
  /// The muxes at stake, by the form that they have now.
  AdaptiveLoop Branches, Flats;
};

} // namespace

/// Whether the condition of \p Site rests on what the loop reads, in this
/// iteration or an earlier one.
bool LoopPlanner::dependsOnData(const Instruction &Site) const {
  auto IsData = [&](const Value *V) {
    const auto *Load = dyn_cast<LoadInst>(V);
    return Load && !L.isLoopInvariant(Load->getPointerOperand());
  };
  return mayDependOn(Site.getOperand(0), [&](const Value *V) {
    const auto *Phi = dyn_cast<PHINode>(V);
    if (!Phi || !L.contains(Phi))
      return IsData(V);
    return Phi->getParent() != L.getHeader() ||
           mayDependOn(Phi->getIncomingValueForBlock(L.getLoopLatch()), IsData);
  });
}

/// Whether \p Site may have either form.
bool LoopPlanner::isFree(const Instruction &Site) const {
  return canRecord(Site) && getEvidence(Site, LI).Source != Evidence::UserHint;
}

/// Adds a mux, which is decided on the first of \p Sites, if it is at stake.
void LoopPlanner::add(ArrayRef<Instruction *> Sites, const MuxCosts &Costs,
                      const Evidence &E, Form Current) {
  if (!all_of(Sites, [&](const Instruction *Site) { return isFree(*Site); }))
    return;
  const Stake S =
      getStake(Costs, E.Source == Evidence::Heuristic ? 0.5 : E.Prob,
               getPhases(*Sites.front(), E), Advisor.getMachine(), Current);
  if (S.Loss <= 0 && !Advisor.isForced())
    return;
  AdaptiveLoop &Plan = Current == Form::Flat ? Flats : Branches;
  Plan.Sites.insert_range(Sites);
  Plan.Total += S;
}

/// The branches that go if \p Mux is flattened, its own first, and the hinted
/// selects that could then no longer become branches.
SmallVector<Instruction *> LoopPlanner::getTests(unsigned Mux) const {
  const BranchMuxes &Muxes = get<BranchMuxAnalysis>();
  SmallSetVector<Instruction *, 4> Tests;
  for (SmallVector<unsigned> Pending{Mux}; !Pending.empty();) {
    const unsigned Index = Pending.pop_back_val();
    Tests.insert(Muxes.muxes()[Index].Head->getTerminator());
    for (const BranchMux::Arm &Arm : Muxes.muxes()[Index].Arms) {
      if (Arm.Targets.size() == 2)
        Tests.insert(Arm.Blocks.back()->getTerminator());
      for (BasicBlock *BB : Arm.Blocks)
        for (Instruction &I : *BB)
          if (isa<SelectInst>(I) &&
              getEvidence(I, LI).Source == Evidence::UserHint)
            Tests.insert(&I);
    }
    append_range(Pending, Muxes.getPrerequisites(Index));
  }
  return SmallVector<Instruction *>(Tests.getArrayRef());
}

void LoopPlanner::addBranches(BasicBlock &BB) {
  if (BB.getTerminator()->getNumSuccessors() < 2 || L.isLoopExiting(&BB) ||
      !dependsOnData(*BB.getTerminator()))
    return;
  // Only the last mux at a head can leave it with no jump.
  ArrayRef<unsigned> Here = get<BranchMuxAnalysis>().getMuxesAt(&BB);
  if (Here.empty())
    return;
  const BranchPlan::Entry &Last = get<BranchPlanAnalysis>()[Here.back()];
  const SmallVector<Instruction *> Tests = getTests(Here.back());
  if (!Last.Costs.KeepsJump &&
      all_of(Tests, [&](const Instruction *I) { return L.contains(I); }))
    add(Tests, Last.Costs, Last.Test, Last.Result.Choice);
}

void LoopPlanner::addSelects(BasicBlock &BB) {
  SmallPtrSet<const SelectInst *, 8> Candidates;
  DenseMap<const Value *, Evidence> Tests;
  SmallPtrSet<const Value *, 4> Hinted;
  for (Instruction &I : BB) {
    auto *Select = dyn_cast<SelectInst>(&I);
    if (!Select || I.getType()->isIntegerTy(1) || !canRecord(I))
      continue;
    // Selects on one condition share a hint.
    if (!isFree(I))
      Hinted.insert(Select->getCondition());
    else if (dependsOnData(I) && Candidates.insert(Select).second)
      Tests.try_emplace(Select->getCondition(), getEvidence(I, LI));
  }
  Candidates.remove_if(
      [&](const SelectInst *S) { return Hinted.contains(S->getCondition()); });
  if (Candidates.empty())
    return;

  SelectPlan All(BB, get<MemoryOrderAnalysis>());
  All.Chosen = std::move(Candidates);
  All.Tests = std::move(Tests);
  All.regroup();
  const std::vector<MuxCosts> Costs = All.price(FAM);
  for (auto [Mux, C] : zip_equal(All.Muxes.muxes(), Costs)) {
    const SmallVector<SelectInst *> Selects = Mux.getSelects();
    const bool BecomesBranch =
        any_of(get<SelectPlanAnalysis>().plans(), [&](const SelectPlan &P) {
          return P.Chosen.contains(Selects.front());
        });
    add(to_vector_of<Instruction *>(Selects), C, All.Tests.at(Mux.Cond),
        BecomesBranch ? Form::Branch : Form::Flat);
  }
}

/// The loop's share of the instructions that a call of the function runs.
double LoopPlanner::getShareOfFunction() const {
  const BlockFrequencyInfo &BFI = get<BlockFrequencyAnalysis>();
  double Own = 0, All = 0;
  for (const BasicBlock &BB : F) {
    const double Run =
        static_cast<double>(BFI.getBlockFreq(&BB).getFrequency()) *
        static_cast<double>(BB.size());
    All += Run;
    Own += L.contains(&BB) ? Run : 0;
  }
  return Own / All;
}

/// Whether the loop is known to end before a probe could pay. Within another
/// loop its runs add up, and only the shortest are not worth counting.
bool LoopPlanner::runsBriefly(const AdaptiveLoop &Plan) const {
  const uint64_t Needed =
      L.isOutermost() ? Plan.Times.MinRun : param::MinNestedTrips;
  const unsigned Most =
      get<ScalarEvolutionAnalysis>().getSmallConstantMaxTripCount(&L);
  const bool IsOneSearch =
      L.isOutermost() && !Plan.Backedges &&
      none_of(L.getHeader()->phis(),
              [&](const PHINode &Phi) { return isCursor(Phi, L); });
  return (Most && Most < Needed) || IsOneSearch ||
         getLoopEstimatedTripCount(&L).value_or(Needed) < Needed;
}

const SCEV *LoopPlanner::countBackedges() const {
  if (L.getExitingBlock() != L.getLoopLatch())
    return nullptr;
  ScalarEvolution &SE = get<ScalarEvolutionAnalysis>();
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Count) ||
      SE.getTypeSizeInBits(Count->getType()) > 64)
    return nullptr;
  const BasicBlock *Before = L.getLoopPredecessor();
  SCEVExpander Expander(SE, "");
  return Before && Expander.isSafeToExpandAt(Count, Before->getTerminator()) &&
                 !Expander.isHighCostExpansion(
                     Count, &L, 2 * SCEVCheapExpansionBudget,
                     &get<TargetIRAnalysis>(), Before->getTerminator())
             ? Count
             : nullptr;
}

std::optional<AdaptiveLoop> LoopPlanner::plan() {
  for (BasicBlock *BB : L.blocks()) {
    addBranches(*BB);
    addSelects(*BB);
  }
  AdaptiveLoop &Plan =
      Flats.Sites.empty() || (!Branches.Sites.empty() &&
                              Branches.Total.Loss > Flats.Total.Loss)
          ? Branches
          : Flats;
  if (Plan.Sites.empty())
    return std::nullopt;
  const LoopCriticalPath &Path =
      *get<CriticalPathAnalysis>().get(*L.getHeader());
  if (Path.getLoopWork() > param::MaxAdaptWork)
    return std::nullopt;

  SmallPtrSet<const Value *, 4> Conditions;
  unsigned NumOutcomes = 0;
  for (const BasicBlock *BB : L.blocks())
    for (Instruction *Site : Plan.Sites)
      if (Site->getParent() == BB &&
          Conditions.insert(Site->getOperand(0)).second) {
        Plan.Recorded.push_back(Site);
        NumOutcomes +=
            get<DominatorTreeAnalysis>().dominates(BB, L.getLoopLatch());
      }
  const double Cycles = std::max(Path.getBranchCycles({}, 0),
                                 Path.getLoopWork() / param::PeakWidth);
  Plan.Backedges = countBackedges();
  if (Advisor.isForced()) {
    // Changes copy every few iterations.
    Plan.Times = {2, 1, 4, 2, 0, 1};
  } else {
    // A probe would not fill its history.
    if (NumOutcomes == 0)
      return std::nullopt;
    Plan.Times = getSchedule(Plan.Total, Cycles, NumOutcomes);
    if (!isWorthAdapting(Plan.Total, Cycles) || runsBriefly(Plan) ||
        getShareOfFunction() < param::MinAdaptShare)
      return std::nullopt;
  }
  return std::move(Plan);
}

AdaptPlan::AdaptPlan(Function &F, FunctionAnalysisManager &FAM) {
  if (F.size() == 1 || !mayAdapt(F))
    return;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (canCopy(*L) && !FAM.getResult<MuxAdvisorAnalysis>(F).isHuge())
      if (std::optional<AdaptiveLoop> Plan = LoopPlanner(*L, FAM).plan())
        Loops.push_back(std::move(*Plan));
}

void AdaptPlan::print(raw_ostream &OS, Function &) const {
  for (const AdaptiveLoop &Plan : Loops) {
    const Schedule &Times = Plan.Times;
    OS << formatv("  {0}: starts {1}, which may lose {2:f1} cycles\n"
                  "    {3}: probes for {4}, runs for {5} to {6} flat or {7} "
                  "with branches\n"
                  "    tolerates {8} breaks, or {9} in short runs\n",
                  Plan.L->getHeader()->getNameOrAsOperand(),
                  Plan.Guess == Form::Flat ? "flat" : "with branches",
                  Plan.Total.Loss, Plan.Backedges ? "counted" : "not counted",
                  Times.Probe, Times.MinRun, Times.MaxFlatRun,
                  Times.MaxBranchRun, Times.Tolerance, Times.ShortRunTolerance);
    for (const Instruction *Site : Plan.Sites)
      OS << "  " << *Site << '\n';
  }
}
