//===- SelectToBranch.cpp - Selects into branches -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Deals a block's instructions out to their arms, in an order that keeps each
/// after its operands. An arm with no work gets no block.
///
///     %x = udiv ...                      br %c, %true, %join
///     %s = select %c, %x, %y    =>     true:  %x = udiv ...
///                                      join:  %s = phi [%x, %true], [%y, ...]
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/SelectPlan.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-select-to-branch"

STATISTIC(NumBranches, "Number of branches made of selects");

namespace {

class BranchMaker {
public:
  explicit BranchMaker(const SelectPlan &Plan)
      : Plan(Plan), Muxes(Plan.Muxes), Slots(Muxes.slots()),
        Contents(SelectMuxes::getArm(Muxes.muxes().size(), 0)) {}

  void run() {
    BasicBlock *BB = Slots.front().Inst->getParent();
    bypassMembers();
    schedule();
    Instruction *Term = BB->getTerminator();
    Term->removeFromParent();
    BasicBlock *Last = emitArm(SelectMuxes::Root, BB);
    Term->insertInto(Last, Last->end());
    Last->replaceSuccessorsPhiUsesWith(BB, Last);
    eraseLeftovers();
  }

private:
  /// An instruction or a whole mux, and the index at which it runs.
  struct Item {
    unsigned Position;
    bool IsInst;
    unsigned Number;

    bool operator<(const Item &Other) const {
      return std::tie(Position, IsInst, Number) <
             std::tie(Other.Position, Other.IsInst, Other.Number);
    }
  };

  /// Inside a mux's arms, its own selects are just one of their operands.
  void bypassMembers() {
    for (const SelectMuxes::Slot &S : Slots)
      if (S.Mux)
        for (Use &U : make_early_inc_range(S.Inst->uses()))
          if (std::optional<unsigned> Side = Muxes.getSideOfUse(U, *S.Mux))
            U.set(S.Inst->getOperand(*Side + 1));
  }

  void schedule() {
    std::vector<unsigned> Positions(Slots.size());
    for (auto [Index, S] : enumerate(Slots)) {
      unsigned &Position = Positions[Index];
      Position = S.Mux ? Muxes.muxes()[*S.Mux].Anchor : Index;
      if (!isScheduled(S))
        continue;
      for (const Use &U : S.Inst->operands())
        if (std::optional<unsigned> Def = Muxes.getIndex(U.get());
            Def && Slots[*Def].Arm == S.Arm)
          Position = std::max(Position, Positions[*Def]);
    }
    for (unsigned Index : reverse(seq<unsigned>(Slots.size()))) {
      if (!isScheduled(Slots[Index]))
        continue;
      Positions[Index] = getLatestPosition(Index, Positions);
      Contents[Slots[Index].Arm].push_back({Positions[Index], true, Index});
    }
    for (auto [Index, Mux] : enumerate(Muxes.muxes()))
      Contents[Mux.Parent].push_back(
          {Mux.Anchor, false, static_cast<unsigned>(Index)});
    for (auto &Items : Contents)
      sort(Items);
  }

  /// A value waits for its first user where it can, so that it takes up no
  /// register across branches. That pays if it frees as many as it holds.
  unsigned getLatestPosition(unsigned Index,
                             ArrayRef<unsigned> Positions) const {
    const SelectMuxes::Slot &S = Slots[Index];
    if (S.Inst->use_empty() ||
        count_if(S.Inst->operand_values(), [&](const Value *V) {
          std::optional<unsigned> Def = Muxes.getIndex(V);
          return Def && !V->hasOneUse() && !V->getType()->isPointerTy();
        }) > 1)
      return Positions[Index];
    unsigned Latest = Slots.size();
    for (const User *U : S.Inst->users())
      if (std::optional<unsigned> At = Muxes.getIndex(U);
          At && isScheduled(Slots[*At]) && Slots[*At].Arm == S.Arm)
        Latest = std::min(Latest, Positions[*At]);
    return std::max(Positions[Index],
                    std::min(Latest, std::max(S.Deadline, 1U) - 1));
  }

  /// The rest stay at the top of the block, where an alloca is still static, or
  /// are erased.
  static bool isScheduled(const SelectMuxes::Slot &S) {
    const auto *Alloca = dyn_cast<AllocaInst>(S.Inst);
    return !S.Mux && S.Arm != SelectMuxes::Dead && !S.Inst->isTerminator() &&
           !isa<PHINode>(S.Inst) && !S.Inst->isEHPad() &&
           !(Alloca && Alloca->isStaticAlloca());
  }

  /// Appends an arm to \p BB, and returns the block in which it ends.
  BasicBlock *emitArm(unsigned Arm, BasicBlock *BB) {
    for (const Item &It : Contents[Arm]) {
      if (It.IsInst)
        Slots[It.Number].Inst->moveBeforePreserving(*BB, BB->end());
      else
        BB = emitMux(It.Number, BB);
    }
    return BB;
  }

  /// The store's own address may be computed in the other arm.
  static void storeConstant(IRBuilderBase &B, StoreInst &Like,
                            Value *Constant) {
    Value *Ptr = createPointer(B, Address::of(Like));
    B.CreateAlignedStore(Constant, Ptr, Like.getAlign())
        ->copyMetadata(Like, {LLVMContext::MD_tbaa, LLVMContext::MD_dbg});
  }

  BasicBlock *emitMux(unsigned Index, BasicBlock *Head) {
    const SelectMux &Mux = Muxes.muxes()[Index];
    SelectInst *First = Mux.getSelects().front();
    auto CreateBlock = [&](StringRef Name, BasicBlock *After) {
      return BasicBlock::Create(Head->getContext(), Name, Head->getParent(),
                                After->getNextNode());
    };
    BasicBlock *Join = CreateBlock("mux.join", Head);
    std::array<BasicBlock *, 2> Starts{Join, Join}, Ends{Head, Head};
    IRBuilder<> B(Head->getContext());
    B.SetCurrentDebugLocation(First->getDebugLoc());

    const double Prob = Plan.Tests.at(Mux.Cond).Prob;
    auto IsEmpty = [&](unsigned Side) {
      return Contents[SelectMuxes::getArm(Index, Side)].empty() &&
             Mux.ConstantStores[Side].empty();
    };
    for (unsigned Side : {1, 0}) {
      // The phis need two predecessors, so if neither side has work, the rarer
      // one gets an empty block.
      if (IsEmpty(Side) && !(IsEmpty(1 - Side) && Side == (Prob > 0.5)))
        continue;
      Starts[Side] = CreateBlock(Side ? "mux.false" : "mux.true", Head);
      Ends[Side] = emitArm(SelectMuxes::getArm(Index, Side), Starts[Side]);
      B.SetInsertPoint(Ends[Side]);
      for (SelectInst *Select : reverse(Mux.ConstantStores[Side]))
        storeConstant(B, *cast<StoreInst>(Select->user_back()),
                      Select->getOperand(Side + 1));
      B.CreateBr(Join);
    }

    B.SetInsertPoint(Head);
    Value *Cond = First->getCondition();
    if (!isGuaranteedNotToBeUndefOrPoison(Cond))
      Cond = B.CreateFreeze(Cond);
    setProbability(*B.CreateCondBr(Cond, Starts[0], Starts[1]), Prob);

    B.SetInsertPoint(Join);
    for (SelectInst *Select : reverse(Mux.Members)) {
      PHINode *Phi = B.CreatePHI(Select->getType(), 2);
      Phi->addIncoming(Select->getTrueValue(), Ends[0]);
      Phi->addIncoming(Select->getFalseValue(), Ends[1]);
      Phi->takeName(Select);
      Phi->setDebugLoc(Select->getDebugLoc());
      Select->replaceAllUsesWith(Phi);
    }
    return Join;
  }

  void eraseLeftovers() {
    for (const SelectMuxes::Slot &S : reverse(Slots)) {
      if (S.Implied)
        S.Inst->replaceAllUsesWith(
            S.Inst->getOperand(SelectMuxes::getSide(S.Arm) + 1));
      if (S.Implied || S.Mux || S.Arm == SelectMuxes::Dead)
        S.Inst->eraseFromParent();
    }
  }

  const SelectPlan &Plan;
  const SelectMuxes &Muxes;
  ArrayRef<SelectMuxes::Slot> Slots;
  std::vector<SmallVector<Item, 0>> Contents;
};

} // namespace

/// Drops the selects that the debug counter does not allow.
static void applyCounter(SelectPlan &Plan) {
  const size_t NumChosen = Plan.Chosen.size();
  for (const SelectMuxes::Slot &S : Plan.Muxes.slots())
    if (auto *Select = dyn_cast<SelectInst>(S.Inst);
        Plan.Chosen.contains(Select) && !mayRewrite())
      Plan.Chosen.erase(Select);
  if (Plan.Chosen.size() != NumChosen)
    Plan.regroup();
}

/// Removes the tentative selects that have not become branches, and their
/// tests.
static bool removeTentativeSelects(Function &F) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(F))
    if (auto *Select = dyn_cast<SelectInst>(&I);
        Select && hasMark(I, Mark::Tentative)) {
      Select->replaceAllUsesWith(Select->getFalseValue());
      Dead.emplace_back(Select);
    }
  return RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

Change SelectToBranchPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  auto &Plans = FAM.getResult<SelectPlanAnalysis>(F);
  if (Plans.verdicts().empty())
    return Change::None;
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  for (const Verdict &V : Plans.verdicts()) {
    LLVM_DEBUG(V.print(dbgs()));
    emitRemark(ORE, V);
  }
  // Regrouping reads conditions that another block's branches may replace.
  for_each(Plans.plans(), applyCounter);
  Change Result = Change::None;
  for (const SelectPlan &Plan : Plans.plans())
    if (!Plan.Muxes.muxes().empty()) {
      NumBranches += Plan.Muxes.muxes().size();
      BranchMaker(Plan).run();
      Result = Change::CFG;
    }
  return removeTentativeSelects(F) ? std::max(Result, Change::Instructions)
                                   : Result;
}
