//===- Regions.cpp - Code that is worth specializing ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// From each statement that reads a dominant value, a walk follows the branches
/// that training all but always took, and collects what could be assumed. The
/// path is then folded, cut back to the part that gains, and priced.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Regions.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace muxopt;

/// One value that fails sends the work of all the others down the slow path, so
/// only those that all but never change are assumed.
static std::optional<Assumption> getAssumption(Instruction &I) {
  std::optional<DominantValue> Dominant = getDominantValue(I);
  if (!Dominant || Dominant->Odds.Prob < param::MinAssumedProb)
    return std::nullopt;
  return Assumption{&I, *Dominant};
}

/// The value that the condition of \p I all but always has, if it is a branch.
static std::optional<DominantValue> getDirection(const Instruction &I) {
  const auto *Br = dyn_cast<BranchInst>(&I);
  std::optional<Outcome> Odds =
      Br && Br->isConditional() ? getOutcome(I) : std::nullopt;
  if (!Odds || std::max(Odds->Prob, 1 - Odds->Prob) < param::MinAssumedProb)
    return std::nullopt;
  return DominantValue{{std::max(Odds->Prob, 1 - Odds->Prob), Odds->Miss},
                       ConstantInt::getBool(I.getContext(), Odds->Prob > 0.5)};
}

/// A test reads memory early, so it cannot look past anything else.
static bool canBeOnPath(const Instruction &I) {
  return isa<PHINode, BranchInst>(I) || isSimpleAccess(I) || isPure(I);
}

namespace {

class PathWalker {
public:
  PathWalker(Instruction &Start, FunctionAnalysisManager &FAM)
      : First(*Start.getParent()), F(*First.getParent()), FAM(FAM),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        Order(FAM.getResult<MemoryOrderAnalysis>(F)) {
    walk(Start);
  }

  /// The region, if it pays.
  std::optional<Region> finish();
  /// Where to look for another region if it does not.
  Instruction *getEndInFirstBlock() const { return EndInFirstBlock; }

private:
  /// A place where the region may end: after so many instructions of the path.
  struct End {
    unsigned Size;
    BasicBlock *Block;
  };

  void walk(Instruction &Start);
  BasicBlock *getNextBlock(BranchInst &Br) const;
  void add(Instruction &I);
  bool isUnchangedSince(const Instruction &Access, size_t NumStores);
  bool canReadAtStart(const Instruction &Load);

  BasicBlock &First;
  Function &F;
  FunctionAnalysisManager &FAM;
  const DominatorTree &DT;
  MemoryOrder &Order;

  SmallVector<Instruction *, 0> Path;
  SmallVector<End> Ends;
  Instruction *EndInFirstBlock = nullptr;
  /// The path's instructions, and those from outside that it has looked at.
  SmallPtrSet<const Instruction *, 32> Seen;
  SmallVector<Assumption> Candidates;
  SmallVector<const Instruction *> Stores;
  /// The latest access to each address, and the number of stores up to it.
  DenseMap<std::pair<const Value *, int64_t>, std::pair<Instruction *, size_t>>
      Latest;
  Folder::Contents InMemory;
};

} // namespace

BasicBlock *PathWalker::getNextBlock(BranchInst &Br) const {
  std::optional<DominantValue> Direction = getDirection(Br);
  if (Br.isConditional() && !Direction)
    return nullptr;
  BasicBlock *Next = Br.getSuccessor(Direction && Direction->Value->isZero());
  // A way into the region from its side would make a cycle without the first
  // block. With a goto, that cycle need not be a loop to LoopInfo.
  const auto &Cycles = FAM.getResult<CycleAnalysis>(F);
  return DT.properlyDominates(&First, Next) &&
                 !DT.dominates(Next, Br.getParent()) &&
                 !Seen.contains(&Next->front()) &&
                 Cycles.getCycle(Next) == Cycles.getCycle(&First)
             ? Next
             : nullptr;
}

void PathWalker::walk(Instruction &Start) {
  // Whether every way through the region comes to the present block.
  bool MayEnd = true;
  for (Instruction *I = &Start;;) {
    BasicBlock *BB = I->getParent();
    if (BB == &First)
      EndInFirstBlock = I;
    const Instruction *Previous = I->getPrevNode();
    const bool IsBoundary =
        I->isTerminator() || !canBeOnPath(*I) ||
        (!isa<PHINode>(I) && (!Previous || isa<PHINode, StoreInst>(Previous)));
    if (IsBoundary && MayEnd && I != &Start)
      Ends.push_back({static_cast<unsigned>(Path.size()), BB});
    const bool IsFull = Candidates.size() >= param::MaxAssumptions ||
                        Path.size() >= param::MaxFoldDistance;
    if (!canBeOnPath(*I) || (IsFull && IsBoundary && MayEnd) ||
        Path.size() >= 2 * size_t(param::MaxFoldDistance))
      return;
    auto *Br = dyn_cast<BranchInst>(I);
    BasicBlock *Next = Br ? getNextBlock(*Br) : nullptr;
    if (Br && !Next)
      return;
    add(*I);
    I = Next ? &Next->front() : I->getNextNode();
    if (Next)
      MayEnd =
          FAM.getResult<PostDominatorTreeAnalysis>(F).dominates(Next, &First);
  }
}

bool PathWalker::isUnchangedSince(const Instruction &Access, size_t NumStores) {
  return all_of(drop_begin(Stores, NumStores), [&](const Instruction *Store) {
    return Order.canPass(Access, *Store);
  });
}

bool PathWalker::canReadAtStart(const Instruction &Load) {
  if (!canTestEarly(Load) || !isUnchangedSince(Load, 0))
    return false;
  if (Load.getParent() == &First)
    return true;
  const BasicBlock *Proof = FAM.getResult<ReadableAnalysis>(F).getProof(Load);
  return Proof && DT.dominates(Proof, &First);
}

void PathWalker::add(Instruction &I) {
  Path.push_back(&I);
  Seen.insert(&I);
  // What was computed before the region can be tested as it stands.
  for (Value *Operand : I.operand_values()) {
    auto *Def = dyn_cast<Instruction>(Operand);
    if (!Def || isa<PHINode>(I) || !Seen.insert(Def).second)
      continue;
    if (std::optional<DominantValue> Direction = getDirection(I))
      Candidates.push_back({Def, *Direction});
    else if (std::optional<Assumption> A = getAssumption(*Def))
      Candidates.push_back(*A);
  }
  if (!isSimpleAccess(I))
    return;

  if (std::optional<Assumption> A = getAssumption(I); A && canReadAtStart(I))
    Candidates.push_back(*A);
  const Address At = Address::of(I);
  auto &[Earlier, NumStores] = Latest[{At.Base, At.Offset}];
  if (Earlier && isSameLocation(*Earlier, I) &&
      isUnchangedSince(*Earlier, NumStores))
    InMemory[&I] = isa<StoreInst>(Earlier) ? Earlier->getOperand(0) : Earlier;
  if (isa<StoreInst>(I))
    Stores.push_back(&I);
  Earlier = &I;
  NumStores = Stores.size();
}

std::optional<Region> PathWalker::finish() {
  if (Candidates.empty() || Ends.empty())
    return std::nullopt;
  auto &Advisor = FAM.getResult<MuxAdvisorAnalysis>(F);
  MuxCosts Costs = Advisor.getContextCosts(First);
  const Folder Folds(Path, FAM.getResult<TargetIRAnalysis>(F),
                     getJumpWork(Costs), std::move(InMemory));

  // The region must end before any branch that the assumptions do not decide.
  Specialization Special = Folds.fold(Candidates, Ends.back().Size);
  const size_t Undecided =
      find_if(Path,
              [&](Instruction *I) {
                std::optional<DominantValue> Direction = getDirection(*I);
                return Direction && Special.Folds.lookup(I) != Direction->Value;
              }) -
      Path.begin();
  if (Undecided < Ends.back().Size) {
    erase_if(Ends, [&](End E) { return E.Size > Undecided; });
    if (Ends.empty())
      return std::nullopt;
    Special = Folds.fold(Candidates, Ends.back().Size);
  }
  if (Special.Assumptions.empty())
    return std::nullopt;

  // Statements at either end in which nothing folds need not be copied.
  auto Matters = [&](Instruction *I) {
    return I->isTerminator() || Special.Folds.contains(I) ||
           any_of(Special.Assumptions,
                  [&](const Assumption &A) { return A.Inst == I; });
  };
  const size_t FirstUse = find_if(Path, Matters) - Path.begin();
  const size_t LastUse = find(Path, Special.Folds.back().first) - Path.begin();
  size_t Begin = 0;
  for (End E : Ends)
    if (E.Size <= FirstUse)
      Begin = E.Size;
  const End Stop = *find_if(Ends, [&](End E) { return E.Size > LastUse; });

  // It is a mux whose rare side holds the work that is saved. The comparison in
  // the test is one more operation that only the branch needs.
  Costs.FalseWork = static_cast<float>(
      Special.Saved - 1 -
      (static_cast<double>(Stop.Size - Begin) * param::CopyWork));
  const Outcome Odds = Special.getOdds();
  const Decision Result = Advisor.decide(
      Costs, Evidence::measured(Odds.Prob, Odds.Miss), Form::Flat);
  if (Result.Choice == Form::Flat)
    return std::nullopt;
  return Region{to_vector<0>(ArrayRef(Path).slice(Begin, Stop.Size - Begin)),
                Stop.Block, std::move(Special), Result};
}

/// The start of the first statement at or after \p From that a region may gain
/// from, or null.
static Instruction *findStart(Instruction *From) {
  Instruction *Statement = From;
  for (Instruction *I = From; I; I = I->getNextNode()) {
    if (getDirection(*I) ||
        (isa<LoadInst>(I) && canTestEarly(*I) && getAssumption(*I)))
      return Statement;
    if (isa<PHINode, StoreInst>(I) || !canBeOnPath(*I))
      Statement = I->getNextNode();
  }
  return nullptr;
}

Regions::Regions(Function &F, FunctionAnalysisManager &FAM) {
  // Where the search goes on in a block that a path has entered. It is null if
  // the path covers the block.
  DenseMap<const BasicBlock *, Instruction *> Resume;
  // An alloca is static only in the entry block, which a region would split.
  for (Instruction &I : F.getEntryBlock())
    if (isa<AllocaInst>(I))
      Resume[I.getParent()] = I.getNextNode();

  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    Instruction *From = Resume.lookup_or(BB, &BB->front());
    while (Instruction *Start = findStart(From)) {
      PathWalker Walker(*Start, FAM);
      std::optional<Region> R = Walker.finish();
      if (!R) {
        Instruction *End = Walker.getEndInFirstBlock();
        From = End == Start || End->isTerminator() ? End->getNextNode() : End;
        continue;
      }
      for (Instruction *I : R->Path)
        Resume[I->getParent()] = I->getNextNode();
      From = Resume[BB];
      Found.push_back(std::move(*R));
    }
  }
}

void Regions::print(raw_ostream &OS, Function &) const {
  for (const Region &R : Found) {
    OS << formatv("  {0} instructions to {1}, saving {2:f1} operations, from\n",
                  R.Path.size(), R.Last->getNameOrAsOperand(), R.Special.Saved)
       << "  " << *R.Path.front() << '\n';
    for (const Assumption &A : R.Special.Assumptions)
      OS << "    assumes " << A.Inst->getNameOrAsOperand() << " is "
         << *A.Dominant.Value << '\n';
  }
}
