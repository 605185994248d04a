//===- LoopCriticalPath.cpp - Loop-carried chains -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a few rounds of the loop on an infinitely wide machine, and reports how
/// fast the times at which the header's phis are ready grow.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/LoopCriticalPath.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

static constexpr unsigned MaxLoopSize = 400;
static constexpr unsigned WarmUpIterations = 2, TimedIterations = 2;
/// TTI prices a division like a few additions. Current x86 cores need 10 to 18
/// cycles, in a unit that takes one at a time.
static constexpr double DivisionCycles = 14, DivisionWork = 32;

static bool isDivision(const Instruction &I) {
  return (I.isIntDivRem() && !isa<Constant>(I.getOperand(1))) ||
         I.getOpcode() == Instruction::FRem;
}

static double getCost(const Instruction &I, const TargetTransformInfo &TTI,
                      TargetTransformInfo::TargetCostKind Kind) {
  if (isa<PHINode, FreezeInst>(I) || I.isDebugOrPseudoInst())
    return 0;
  InstructionCost Cost = TTI.getInstructionCost(&I, Kind);
  return Cost.isValid() ? static_cast<double>(Cost.getValue()) : DivisionWork;
}

double muxopt::getWork(const Instruction &I, const TargetTransformInfo &TTI) {
  if (I.isTerminator())
    return 0;
  if (isDivision(I))
    return DivisionWork;
  double Size = getCost(I, TTI, TargetTransformInfo::TCK_SizeAndLatency);
  if (!isa<CallBase>(I) && I.getOpcode() != Instruction::FDiv)
    return Size;
  return std::max(Size,
                  getCost(I, TTI, TargetTransformInfo::TCK_RecipThroughput));
}

unsigned muxopt::countDependentLoads(const Value *V) {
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

bool LoopCriticalPath::canStudy(const Loop &L) {
  if (!L.isInnermost())
    return false;
  size_t Size = 0;
  for (const BasicBlock *BB : L.blocks())
    Size += BB->size();
  return Size <= MaxLoopSize;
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
    double Latency = isDivision(*I)
                         ? DivisionCycles
                         : getCost(*I, TTI, TargetTransformInfo::TCK_Latency);
    Node N{Latency, isa<PHINode>(I), {}};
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
