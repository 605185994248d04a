//===- LoopCriticalPath.cpp - Loop-carried chains -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a few iterations of the loop on an infinitely wide machine, and reports
/// how fast the times at which its carried values are ready grow.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Choices.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/Analysis/Work.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Measurements.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/TinyPtrVector.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::PatternMatch;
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

static bool isLargerThan(ArrayRef<BasicBlock *> Blocks, size_t Limit) {
  size_t Size = 0;
  return any_of(Blocks, [&](const BasicBlock *BB) {
    Size += BB->size();
    return Size > Limit;
  });
}

bool muxopt::isTightLoop(const Loop &L) {
  return L.isInnermost() &&
         !isLargerThan(L.getBlocks(), param::MaxTightLoopSize);
}

/// Whether \p V is \p Cursor after some small steps. \p Budget counts down the
/// values that may yet be looked at.
static bool isStepFrom(const Value *V, const PHINode &Cursor, const Loop &L,
                       unsigned &Budget) {
  if (V == &Cursor || !Budget || L.isLoopInvariant(V))
    return V == &Cursor;
  --Budget;
  auto Follows = [&](const Value *X) {
    return isStepFrom(X, Cursor, L, Budget);
  };
  if (const auto *Phi = dyn_cast<PHINode>(V))
    return Phi->getParent() != Cursor.getParent() &&
           all_of(Phi->incoming_values(), Follows);
  if (const auto *Select = dyn_cast<SelectInst>(V))
    return all_of(drop_begin(Select->operand_values()), Follows);
  // A step is a stride, one of a few constants, or a length that is loaded.
  auto IsSmall = [&](const Value *X) {
    return L.isLoopInvariant(X) || mayBeMask(*X) ||
           match(X, m_ZExtOrSExtOrSelf(m_Load(m_Value())));
  };
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(V))
    return all_of(GEP->indices(), IsSmall) && Follows(GEP->getPointerOperand());
  const Value *A = nullptr, *B = nullptr;
  return match(V, m_AddLike(m_Value(A), m_Value(B))) &&
         ((IsSmall(B) && Follows(A)) || (IsSmall(A) && Follows(B)));
}

bool muxopt::isCursor(const PHINode &Phi, const Loop &L) {
  unsigned Budget = 256;
  return all_of(Phi.incoming_values(), [&](const Use &U) {
    return !L.contains(Phi.getIncomingBlock(U)) ||
           isStepFrom(U, Phi, L, Budget);
  });
}

bool muxopt::isSteered(const LoadInst &Load, const Loop &L) {
  auto IsMerge = [&](const Value *V) {
    return isa<SelectInst, PHINode>(V) && !L.isLoopInvariant(V) &&
           (isa<SelectInst>(V) ||
            cast<PHINode>(V)->getParent() != L.getHeader());
  };
  return mustDependOn(Load.getPointerOperand(), [&](const Value *V) {
    const auto *Phi = dyn_cast<PHINode>(V);
    return Phi && Phi->getParent() == L.getHeader() &&
           any_of(Phi->incoming_values(),
                  [&](const Value *In) { return mustDependOn(In, IsMerge); }) &&
           !isCursor(*Phi, L);
  });
}

/// Numbers, from 1, the *cells* of a loop: the fixed addresses that it both
/// loads and stores. Returns how many there are, and gives each access its
/// number.
static unsigned numberCells(ArrayRef<const Instruction *> Insts,
                            ValuePredicate IsInvariant,
                            DenseMap<const Instruction *, unsigned> &CellOf) {
  MapVector<std::pair<const Value *, int64_t>,
            TinyPtrVector<const Instruction *>>
      Accesses;
  for (const Instruction *I : Insts)
    if (isSimpleAccess(*I))
      if (const Address A = Address::of(*I); IsInvariant(A.Base))
        Accesses[{A.Base, A.Offset}].push_back(I);
  unsigned NumCells = 0;
  for (const auto &Same : make_second_range(Accesses)) {
    if (all_of(Same, IsaPred<LoadInst>) || all_of(Same, IsaPred<StoreInst>))
      continue;
    ++NumCells;
    for (const Instruction *I : Same)
      CellOf[I] = NumCells;
  }
  return NumCells;
}

LoopCriticalPath::LoopCriticalPath(ArrayRef<BasicBlock *> Blocks,
                                   const DominatorTree &DT,
                                   const TargetTransformInfo &TTI) {
  const BasicBlock *Header = Blocks.front();
  const SmallPtrSet<const BasicBlock *, 16> Inside(from_range, Blocks);
  // The walk stops at the exits, as it takes them to have been visited.
  SmallPtrSet<const BasicBlock *, 16> Visited;
  for (const BasicBlock *BB : Blocks)
    for (const BasicBlock *Succ : successors(BB))
      if (!Inside.contains(Succ))
        Visited.insert(Succ);
  SmallVector<const BasicBlock *> Order;
  for (const BasicBlock *BB : post_order_ext(Header, Visited))
    Order.push_back(BB);
  SmallVector<const Instruction *> Insts;
  for (const BasicBlock *BB : reverse(Order))
    append_range(Insts, make_pointer_range(*BB));

  DenseMap<const Instruction *, unsigned> CellOf;
  auto IsInvariant = [&](const Value *V) {
    const auto *I = dyn_cast<Instruction>(V);
    return !I || !Inside.contains(I->getParent());
  };
  const unsigned NumCells = numberCells(Insts, IsInvariant, CellOf);
  for (auto [Index, I] : enumerate(Insts))
    Numbers[I] = 1 + NumCells + Index;
  NumCarried = NumCells + range_size(Header->phis());
  auto RunsAlways = [&](const BasicBlock *BB) {
    return all_of(predecessors(Header), [&](const BasicBlock *Pred) {
      return !Inside.contains(Pred) || DT.dominates(BB, Pred);
    });
  };

  // The one input of a cell is its latest contents: in the end, those that the
  // next iteration starts with.
  Nodes.push_back({0, false, {}});
  for (unsigned Cell = 1; Cell <= NumCells; ++Cell)
    Nodes.push_back({0, true, {Cell}});
  for (const Instruction *I : Insts) {
    const unsigned Own = Nodes.size(), Cell = CellOf.lookup(I);
    const double Far = getFarShare(*I).value_or(0);
    Node N{getLatency(*I, TTI) + (Far * param::FarLoadCycles),
           isa<PHINode>(I),
           {}};
    for (const Use &U : I->operands()) {
      const unsigned Input = Numbers.lookup(U.get());
      if (Own <= NumCarried
              ? Inside.contains(cast<PHINode>(I)->getIncomingBlock(U))
              : Input < Own)
        N.Inputs.push_back(Input);
    }
    if (Cell && isa<LoadInst>(I)) {
      N.Inputs.push_back(Nodes[Cell].Inputs.front());
    } else if (Cell) {
      Replaced[I] = std::exchange(Nodes[Cell].Inputs.front(), Own);
      N = {0, true, {Numbers.lookup(I->getOperand(0))}};
      if (!RunsAlways(I->getParent()))
        N.Inputs.push_back(Replaced[I]);
    }
    Nodes.push_back(std::move(N));
    Work += getWork(*I, TTI);
    HasFarLoad |= Far > 0;
  }
  simulate({}, nullptr, Present);
}

SmallVector<Merge>
LoopCriticalPath::getStoredMerges(const BranchInst &Br) const {
  SmallVector<Merge> Merges;
  for (auto [Side, Arm] : enumerate(successors(&Br)))
    if (!Replaced.empty() && Arm->getSinglePredecessor())
      for (const Instruction &I : *Arm)
        if (Replaced.contains(&I))
          Merges.push_back(
              {&I, Side ? &I : I.getOperand(0), Side ? I.getOperand(0) : &I});
  return Merges;
}

std::pair<double, double> LoopCriticalPath::getSides(const Merge &M,
                                                     const Times &Ready) const {
  auto GetTime = [&](const Value *V) {
    return Ready[isa_and_present<StoreInst>(V) ? Replaced.lookup(V)
                                               : Numbers.lookup(V)];
  };
  return {GetTime(M.IfTrue), GetTime(M.IfFalse)};
}

double LoopCriticalPath::getFlatTime(const Merge &M, const Value *Cond,
                                     double Delay, const Times &Ready) const {
  auto [IfTrue, IfFalse] = getSides(M, Ready);
  // A load cannot take a value from a store before it knows where that goes.
  if (isa<StoreInst>(M.Result))
    Delay *= 2;
  return 1 + std::max({Ready[Numbers.lookup(Cond)] + Delay, IfTrue, IfFalse});
}

double LoopCriticalPath::getBranchTime(const Merge &M, double Prob,
                                       const Times &Ready) const {
  auto [IfTrue, IfFalse] = getSides(M, Ready);
  return (Prob * IfTrue) + ((1 - Prob) * IfFalse);
}

double LoopCriticalPath::simulate(ArrayRef<Merge> Merges,
                                  function_ref<double(const Merge &)> GetTime,
                                  Times &Ready) const {
  SmallVector<const Merge *, 64> MergeAt(Nodes.size());
  for (const Merge &M : Merges)
    MergeAt[Numbers.lookup(M.Result)] = &M;

  Ready.assign(Nodes.size(), 0);
  auto Evaluate = [&](unsigned Index) {
    const Node &N = Nodes[Index];
    if (MergeAt[Index])
      return GetTime(*MergeAt[Index]);
    double Slowest = 0, Sum = 0;
    for (unsigned Input : N.Inputs) {
      // A mux in an arm is priced for the iterations that take that arm.
      if (N.IsPhi && Input != 0 && MergeAt[Input])
        return Ready[Input];
      Slowest = std::max(Slowest, Ready[Input]);
      Sum += Ready[Input];
    }
    return N.IsPhi && !N.Inputs.empty()
               ? Sum / static_cast<double>(N.Inputs.size())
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
  Times Ready;
  return simulate(
      Merges,
      [&](const Merge &M) { return getFlatTime(M, Cond, Delay, Ready); },
      Ready);
}

double LoopCriticalPath::getBranchCycles(ArrayRef<Merge> Merges,
                                         double Prob) const {
  Times Ready;
  return simulate(
      Merges, [&](const Merge &M) { return getBranchTime(M, Prob, Ready); },
      Ready);
}

double LoopCriticalPath::getRecurrenceCycles(ArrayRef<Merge> Merges,
                                             const Value *Cond, double Delay,
                                             double Prob) const {
  BitVector Feeds(Nodes.size());
  for (SmallVector<unsigned, 32> Pending{Numbers.lookup(Cond)};
       !Pending.empty();)
    for (unsigned Input : Nodes[Pending.pop_back_val()].Inputs)
      if (Input && !Feeds.test(Input)) {
        Feeds.set(Input);
        Pending.push_back(Input);
      }
  // An output on a faster chain than the condition's has slack to spare, so it
  // is the least delay that counts.
  std::optional<double> Least;
  for (const Merge &M : Merges)
    if (Feeds.test(Numbers.lookup(M.Result))) {
      const double Later = getFlatTime(M, Cond, Delay, Present) -
                           getBranchTime(M, Prob, Present);
      Least = std::min(Least.value_or(Later), Later);
    }
  return Least.value_or(0);
}

CriticalPaths::CriticalPaths(Function &F, FunctionAnalysisManager &FAM)
    : F(F), FAM(FAM), LI(FAM.getResult<LoopAnalysis>(F)) {}

static std::unique_ptr<LoopCriticalPath>
createPath(ArrayRef<BasicBlock *> Blocks, Function &F,
           FunctionAnalysisManager &FAM) {
  return std::make_unique<LoopCriticalPath>(
      Blocks, FAM.getResult<DominatorTreeAnalysis>(F),
      FAM.getResult<TargetIRAnalysis>(F));
}

const LoopCriticalPath *CriticalPaths::get(const BasicBlock &BB) {
  const Loop *L = LI.getLoopFor(&BB);
  if (!L)
    return nullptr;
  auto [It, IsNew] = Tight.try_emplace(L->getHeader());
  if (IsNew && isTightLoop(*L))
    It->second = createPath(L->getBlocks(), F, FAM);
  return It->second.get();
}

// A decoder that can resume in the middle of its main loop has no natural loop.
const LoopCriticalPath *CriticalPaths::getCycle(const BasicBlock &BB) {
  const Cycle *C = FAM.getResult<CycleAnalysis>(F).getCycle(&BB);
  if (!C)
    return nullptr;
  auto [It, IsNew] = Cycles.try_emplace(C->getHeader());
  if (IsNew && C->getNumBlocks() <= param::MaxChainLoopSize) {
    SmallVector<BasicBlock *> Blocks(C->blocks());
    std::swap(Blocks.front(), *find(Blocks, C->getHeader()));
    if (!isLargerThan(Blocks, param::MaxChainLoopSize))
      It->second = createPath(Blocks, F, FAM);
  }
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
  const bool IsTight = get(BB);
  // A branch would start the cache misses of a chased pointer early.
  if (L && !IsTight && any_of(Merges, [](const Merge &M) {
        return countDependentLoads(M.Result) > 1;
      }))
    return param::PointerChaseCycles;
  const LoopCriticalPath *Path = IsTight ? get(BB) : getCycle(BB);
  if (!Path)
    return 0;

  SmallVector<Merge> Outputs(Merges);
  if (const auto *Br = dyn_cast<BranchInst>(BB.getTerminator());
      Br && Br->getOperand(0) == Cond &&
      none_of(Merges, [](const Merge &M) { return isa<SelectInst>(M.Result); }))
    append_range(Outputs, Path->getStoredMerges(*Br));
  if (Outputs.empty())
    return 0;
  const double Delay = HasGuard ? param::LoadCycles : 0;
  // With many paths, calls and inner loops, the times are rough. So no more is
  // charged than the guard and a load for the condition.
  if (!IsTight)
    return std::clamp(Path->getRecurrenceCycles(Outputs, Cond, Delay, Prob) -
                          param::LargeLoopSlack,
                      0.0, Delay + param::LoadCycles);

  const double Work = Path->getLoopWork();
  const double Flat = Path->getFlatCycles(Outputs, Cond, Delay);
  const double Branch = Path->getBranchCycles(Outputs, Prob);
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
