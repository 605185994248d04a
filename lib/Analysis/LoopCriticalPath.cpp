//===- LoopCriticalPath.cpp - Loop-carried chains -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a few iterations of the loop on an infinitely wide machine, and reports
/// how fast the times at which the header's phis are ready grow.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Work.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Measurements.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace muxopt;

static constexpr unsigned WarmUpIterations = 2, TimedIterations = 2;

/// The most loads in a row that wait for \p V, each for its address. Only near
/// users are searched, so this is a lower bound: it can show that \p V is
/// chased, but never that it is not.
static unsigned countDependentLoads(const Value *V) {
  constexpr size_t MaxVisited = 64;
  SmallMapVector<const Value *, unsigned, MaxVisited> Loads;
  Loads[V] = 0;
  unsigned Most = 0;
  for (size_t Next = 0; Next != Loads.size() && Loads.size() < MaxVisited;
       ++Next) {
    auto [From, Count] = Loads.begin()[Next];
    Most = std::max(Most, Count);
    for (const User *U : From->users())
      if (Loads.size() < MaxVisited && !isa<CallBase, CmpInst, StoreInst>(U))
        Loads.try_emplace(U, Count + isa<LoadInst>(U));
  }
  return Most;
}

bool muxopt::isTightLoop(const Loop &L) {
  if (!L.isInnermost())
    return false;
  size_t Size = 0;
  for (const BasicBlock *BB : L.blocks())
    Size += BB->size();
  return Size <= param::MaxTightLoopSize;
}

LoopCriticalPath::LoopCriticalPath(Loop &L, const LoopInfo &LI,
                                   const TargetTransformInfo &TTI) {
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  SmallVector<const Instruction *> Insts;
  for (const BasicBlock *BB : Blocks)
    for (const Instruction &I : *BB) {
      Insts.push_back(&I);
      Numbers[&I] = Insts.size();
    }
  NumCarried = range_size(L.getHeader()->phis());

  Nodes.push_back({0, false, {}});
  for (const Instruction *I : Insts) {
    Node N{getLatency(*I, TTI), isa<PHINode>(I), {}};
    for (const Use &U : I->operands())
      if (!N.IsPhi || L.contains(cast<PHINode>(I)->getIncomingBlock(U)))
        N.Inputs.push_back(Numbers.lookup(U.get()));
    Nodes.push_back(std::move(N));
    Work += getWork(*I, TTI);
  }
}

template <typename Fn>
double LoopCriticalPath::simulate(ArrayRef<Merge> Merges, Fn MergeTime) const {
  SmallVector<const Merge *, 64> MergeAt(Nodes.size());
  for (const Merge &M : Merges)
    MergeAt[Numbers.lookup(M.Result)] = &M;

  SmallVector<double, 64> Ready(Nodes.size());
  auto Evaluate = [&](unsigned Index) {
    const Node &N = Nodes[Index];
    if (MergeAt[Index])
      return MergeTime(*MergeAt[Index], [&](const Value *V) {
        return Ready[Numbers.lookup(V)];
      });
    double Slowest = 0, Sum = 0;
    for (unsigned Input : N.Inputs) {
      // A mux in an arm is priced for the iterations that take that arm.
      if (N.IsPhi && Input != 0 && MergeAt[Input])
        return Ready[Input];
      Slowest = std::max(Slowest, Ready[Input]);
      Sum += Ready[Input];
    }
    return N.IsPhi ? Sum / static_cast<double>(N.Inputs.size())
                   : Slowest + N.Latency;
  };

  SmallVector<double> Carried(NumCarried), AfterWarmUp;
  for (unsigned Iteration = 0; Iteration != WarmUpIterations + TimedIterations;
       ++Iteration) {
    if (Iteration == WarmUpIterations)
      AfterWarmUp = Carried;
    copy(Carried, Ready.begin() + 1);
    for (unsigned Index = NumCarried + 1; Index != Nodes.size(); ++Index)
      Ready[Index] = Evaluate(Index);
    for (unsigned Index = 0; Index != NumCarried; ++Index)
      Carried[Index] = Evaluate(Index + 1);
  }
  double Cycles = 0;
  for (auto [End, Start] : zip_equal(Carried, AfterWarmUp))
    Cycles = std::max(Cycles, (End - Start) / TimedIterations);
  return Cycles;
}

double LoopCriticalPath::getFlatCycles(ArrayRef<Merge> Merges,
                                       const Value *Cond, double Delay) const {
  return simulate(Merges, [&](const Merge &M, auto Ready) {
    return 1 +
           std::max({Ready(Cond) + Delay, Ready(M.IfTrue), Ready(M.IfFalse)});
  });
}

double LoopCriticalPath::getBranchCycles(ArrayRef<Merge> Merges,
                                         double Prob) const {
  return simulate(Merges, [&](const Merge &M, auto Ready) {
    return (Prob * Ready(M.IfTrue)) + ((1 - Prob) * Ready(M.IfFalse));
  });
}

CriticalPaths::CriticalPaths(Function &F, FunctionAnalysisManager &FAM)
    : LI(FAM.getResult<LoopAnalysis>(F)),
      TTI(FAM.getResult<TargetIRAnalysis>(F)) {}

const LoopCriticalPath *CriticalPaths::get(const BasicBlock &BB) {
  Loop *L = LI.getLoopFor(&BB);
  if (!L)
    return nullptr;
  auto [It, IsNew] = Paths.try_emplace(L);
  if (IsNew && isTightLoop(*L))
    It->second = std::make_unique<LoopCriticalPath>(*L, LI, TTI);
  return It->second.get();
}

/// The measured chance that an iteration of \p L is its last, or 0.
static double getExitProb(const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  const auto *Br =
      Latch ? dyn_cast<BranchInst>(Latch->getTerminator()) : nullptr;
  std::optional<Outcome> Odds = Br ? getOutcome(*Br) : std::nullopt;
  if (!Odds || !L.isLoopExiting(Latch))
    return 0;
  return L.contains(Br->getSuccessor(0)) ? 1 - Odds->Prob : Odds->Prob;
}

double CriticalPaths::getAddedCycles(const BasicBlock &BB,
                                     ArrayRef<Merge> Merges, const Value *Cond,
                                     double Prob, bool HasGuard) {
  const Loop *L = LI.getLoopFor(&BB);
  const LoopCriticalPath *Path = get(BB);
  // A branch would start the cache misses of a chased pointer early.
  if (L && !Path && any_of(Merges, [](const Merge &M) {
        return countDependentLoads(M.Result) > 1;
      }))
    return param::PointerChaseCycles;
  if (!Path || Merges.empty())
    return 0;
  const double Work = Path->getLoopWork();
  const double Flat =
      Path->getFlatCycles(Merges, Cond, HasGuard ? param::LoadCycles : 0);
  const double Branch = Path->getBranchCycles(Merges, Prob);
  const double Added =
      std::max(0.0, Flat - std::max(Branch, Work / param::PeakWidth));
  // The core overlaps the chains of successive short runs of a loop.
  const double InFlight = getExitProb(*L) * param::WindowWork;
  return InFlight > Work ? Added * Work / InFlight : Added;
}

void CriticalPaths::print(raw_ostream &OS, Function &) {
  for (const Loop *L : LI.getLoopsInPreorder()) {
    const LoopCriticalPath *Path = get(*L->getHeader());
    OS << "  " << L->getHeader()->getNameOrAsOperand() << ": ";
    if (Path)
      OS << formatv("{0:f1} cycles, {1:f1} operations\n",
                    Path->getBranchCycles({}, 0), Path->getLoopWork());
    else
      OS << "not a tight loop\n";
  }
}
