//===- Regions.cpp - Runs of branches that never vary ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Regions.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Readable.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

static constexpr unsigned MaxGuards = 32, MaxSize = 600, MaxStores = 96,
                          MaxDepth = 6;
/// A longer block would be copied for too little gain.
static constexpr unsigned MaxBlockSize = 40;

namespace {

class PathWalker {
public:
  PathWalker(BasicBlock &Start, const PathAnalyses &Known,
             function_ref<Constant *(Instruction &)> GetUsual,
             const SmallPtrSetImpl<const BasicBlock *> &Taken)
      : Start(Start), Known(Known), GetUsual(GetUsual), Taken(Taken) {}

  /// The longest path from the start, which may be empty.
  SteadyPath walk() {
    SteadyPath Best;
    Path.Blocks.push_back(&Start);
    for (BasicBlock *BB = &Start;
         Path.Guards.size() < MaxGuards && Path.Size < MaxSize;) {
      BB = getNext(*BB);
      if (!BB || Known.LI.getLoopFor(BB) != Known.LI.getLoopFor(&Start) ||
          Known.LI.isLoopHeader(BB) || !Known.DT.dominates(&Start, BB))
        break;
      Path.Blocks.push_back(BB);
      if (Known.PDT.dominates(BB, &Start))
        Best = Path;
      if (!cross(*BB))
        break;
    }
    return Best;
  }

private:
  BasicBlock *getNext(BasicBlock &BB) {
    auto *Br = dyn_cast<BranchInst>(BB.getTerminator());
    if (!Br || Br->isUnconditional())
      return Br ? Br->getSuccessor(0) : nullptr;
    SmallVector<Assumption> Needed;
    auto *Outcome =
        dyn_cast_or_null<ConstantInt>(evaluate(Br->getCondition(), Needed, 0));
    if (!Outcome)
      return nullptr;
    for (const Assumption &Guard : Needed)
      if (!is_contained(Path.Guards, Guard))
        Path.Guards.push_back(Guard);
    ++Path.NumBranches;
    return Br->getSuccessor(Outcome->isZero());
  }

  /// Notes the stores of \p BB, and the loads that can be read at the start.
  bool cross(BasicBlock &BB) {
    if (hasNItemsOrMore(BB, MaxBlockSize))
      return false;
    for (Instruction &I : BB) {
      ++Path.Size;
      if (isa<CallBase>(I)
              ? I.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&I)
              : isa<AllocaInst>(I) ||
                    (I.mayReadOrWriteMemory() && !isSimpleAccess(I)))
        return false;
      if (isa<StoreInst>(I))
        Stores.push_back(&I);
      else if (isa<LoadInst>(I) && isUnchanged(I, Stores))
        Early.insert(&I);
    }
    return Stores.size() < MaxStores;
  }

  bool isUnchanged(const Instruction &Load,
                   ArrayRef<const Instruction *> Writes) const {
    return all_of(Writes, [&](const Instruction *Store) {
      return Known.Order.canPass(Load, *Store);
    });
  }

  /// Whether the test at the end of the first block can know \p Load's value.
  bool canTest(const Instruction &Load) const {
    // Another path's shortcut may go around an earlier block.
    if (Known.DT.dominates(Load.getParent(), &Start))
      return Load.getParent() == &Start || !Taken.contains(Load.getParent());
    const BasicBlock *Proof = Known.Readable.getProof(Load);
    return Early.contains(&Load) && canTestEarly(Load) && Proof &&
           Known.DT.dominates(Proof, &Start);
  }

  /// The constant that \p V is under the guards that this adds to \p Needed.
  Constant *evaluate(Value *V, SmallVectorImpl<Assumption> &Needed,
                     unsigned Depth) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return dyn_cast<ConstantInt>(V);
    // What is known before the path may be tested as it stands.
    if (Constant *Usual = GetUsual(*I); Usual && canTest(*I)) {
      Needed.emplace_back(I, Usual);
      return Usual;
    }
    if (Depth == MaxDepth ||
        !isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(I))
      return nullptr;
    const size_t NumNeeded = Needed.size();
    SmallVector<Value *, 3> Operands(I->operand_values());
    for (Value *&Operand : Operands)
      if (Constant *C = evaluate(Operand, Needed, Depth + 1)) {
        Operand = C;
        if (auto *Result =
                dyn_cast_or_null<ConstantInt>(simplifyWith(*I, Operands)))
          return Result;
      }
    Needed.truncate(NumNeeded);
    return nullptr;
  }

  BasicBlock &Start;
  const PathAnalyses &Known;
  function_ref<Constant *(Instruction &)> GetUsual;
  const SmallPtrSetImpl<const BasicBlock *> &Taken;
  SteadyPath Path;
  SmallVector<const Instruction *> Stores;
  SmallPtrSet<const Instruction *, 32> Early;
};

} // namespace

std::vector<SteadyPath>
muxopt::findSteadyPaths(Function &F, const PathAnalyses &Known,
                        function_ref<Constant *(Instruction &)> GetUsual,
                        function_ref<bool(const SteadyPath &)> IsWorthwhile) {
  std::vector<SteadyPath> Paths;
  ReversePostOrderTraversal<Function *> Blocks(&F);
  // Control could then enter a path in the middle.
  if (containsIrreducibleCFG<BasicBlock *>(Blocks, Known.LI))
    return Paths;
  SmallPtrSet<const BasicBlock *, 32> Taken;
  for (BasicBlock *BB : Blocks) {
    if (Taken.contains(BB) || BB->getTerminator()->getNumSuccessors() != 2)
      continue;
    SteadyPath Path = PathWalker(*BB, Known, GetUsual, Taken).walk();
    if (Path.Guards.empty() ||
        any_of(Path.Blocks,
               [&](const BasicBlock *Part) { return Taken.contains(Part); }) ||
        !IsWorthwhile(Path))
      continue;
    Taken.insert_range(drop_end(Path.Blocks));
    Paths.push_back(std::move(Path));
  }
  return Paths;
}
