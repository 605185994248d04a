//===- ExposeGates.cpp - Masks as selects ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Model/ExposeGates.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Folding.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/Transforms/Model/AssumptionTest.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace muxopt;

/// One unusual guard sends all of its test's work down the slow path, and
/// another workload than the training run's will have some.
static constexpr unsigned MaxGuards = 32;
/// How far folds are followed. Values have to wait in registers for the branch.
static constexpr unsigned MaxSpan = 400;

class muxopt::BlockUnmasker {
public:
  BlockUnmasker(Unmasker &Owner, BasicBlock &BB)
      : Owner(Owner), Folds(BB, Owner.Advisor.getTTI()), Insts(Folds.insts()),
        Setting(Owner.Advisor.getContextCosts(BB)) {}

  /// Cuts the block into stretches, and tests each one's steady loads at once.
  void unmaskStretches(MemoryOrder &Order) {
    // How far a load can move up is how far it can move down the reversed
    // block.
    const unsigned Last = Insts.size() - 1;
    std::vector<unsigned> Limits =
        Order.findSinkLimits(to_vector(reverse(Insts)));
    SmallVector<Assumption> Guards;
    unsigned Start = 0;
    for (auto [Index, I] : enumerate(Insts)) {
      if (Constant *Steady = Owner.Measured.getSteadyValue(*I);
          Steady && canTestEarly(*I)) {
        if (Guards.empty())
          Start = Index;
        if (Last - Limits[Last - Index] <= Start)
          Guards.emplace_back(I, Steady);
      }
      bool IsBarrier = Index && Limits[Last - Index] == Last - Index;
      bool IsFull = Guards.size() >= MaxGuards || Index - Start >= MaxSpan;
      if (!Guards.empty() && (IsBarrier || (IsFull && isa<StoreInst>(I)))) {
        unmask(Guards, Index + 1, Insts[Start]);
        Guards.clear();
      }
    }
  }

  void unmaskSingles() {
    for (auto [Index, I] : enumerate(Insts))
      if (std::optional<UsualValue> Usual = Owner.Measured.getUsualValue(*I);
          Usual && !Folds.isClaimed(I) && mayPreferBranch(Usual->Test))
        unmask(Assumption(I, ConstantInt::get(I->getType(), Usual->Constant)),
               Index + MaxSpan, nullptr);
  }

private:
  /// Without a place for the test, the one guard is tested where it is.
  void unmask(ArrayRef<Assumption> Guards, unsigned End,
              Instruction *TestBefore) {
    MaskMux Mux = Folds.fold(Guards, End);
    if (Mux.Guards.empty())
      return;
    const Evidence Test = Owner.Measured.getEvidence(Mux.Guards);
    MuxCosts Costs = Setting;
    // The test is one more operation that only the branch needs.
    Costs.FalseWork = static_cast<float>(Mux.Saved - 1);
    if (Owner.Advisor.decide(Costs, Test, Form::Flat).Choice == Form::Flat ||
        !MuxAdvisor::mayRewrite())
      return;

    Value *Cond = TestBefore ? createEarlyTest(Mux.Guards, {}, *TestBefore)
                             : createTest(Mux.Guards.front());
    Folds.claim(Mux);
    for (auto [I, To] : Mux.Folds)
      wrap(*I, To, Cond, Mux, Test);
  }

  /// Gives unfolded users of \p I a select in its place. Each store gets its
  /// own, so that it can move into the branch's arms.
  void wrap(Instruction &I, Value *To, Value *Cond, const MaskMux &Mux,
            const Evidence &Test) {
    auto Create = [&](Instruction *Before) {
      auto *Select =
          SelectInst::Create(Cond, To, &I, "", Before->getIterator());
      Select->setDebugLoc(I.getDebugLoc());
      Owner.Measured.setEvidence(*Select, Test);
      Owner.Selects.emplace_back(Select);
      return Select;
    };
    SelectInst *Shared = nullptr;
    for (Use *U : to_vector(make_pointer_range(I.uses()))) {
      auto *User = cast<Instruction>(U->getUser());
      if (Mux.Folds.contains(User))
        continue;
      if (isa<StoreInst>(User) && User->getParent() == I.getParent())
        U->set(Create(User));
      else
        U->set(Shared ? Shared : (Shared = Create(I.getNextNode())));
    }
  }

  Unmasker &Owner;
  Folder Folds;
  ArrayRef<Instruction *> Insts;
  MuxCosts Setting;
};

void Unmasker::run(BasicBlock &BB, MemoryOrder &Order) {
  if (none_of(BB, [&](const Instruction &I) {
        return Measured.getUsualValue(I).has_value();
      }))
    return;
  BlockUnmasker Block(*this, BB);
  Block.unmaskStretches(Order);
  Block.unmaskSingles();
}

void Unmasker::undoRest() {
  SmallVector<WeakTrackingVH> Leftovers;
  for (Value *V : Selects)
    if (auto *Select = cast_or_null<SelectInst>(V)) {
      Select->replaceAllUsesWith(Select->getFalseValue());
      Leftovers.emplace_back(Select);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Leftovers);
}
