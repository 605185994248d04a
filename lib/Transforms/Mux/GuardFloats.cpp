//===- GuardFloats.cpp - Floating point that LLVM has run early -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Mux/FloatGuard.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace muxopt;

/// The deepest block that dominates all uses of \p I and lies in no other loop.
static BasicBlock *findSinkTarget(Instruction &I, const DominatorTree &DT,
                                  const LoopInfo &LI) {
  BasicBlock *Target = nullptr;
  for (const Use &U : I.uses()) {
    auto *User = cast<Instruction>(U.getUser());
    BasicBlock *BB = isa<PHINode>(User)
                         ? cast<PHINode>(User)->getIncomingBlock(U)
                         : User->getParent();
    Target = Target ? DT.findNearestCommonDominator(Target, BB) : BB;
  }
  while (Target != I.getParent() &&
         (Target->isEHPad() ||
          LI.getLoopFor(Target) != LI.getLoopFor(I.getParent())))
    Target = DT.getNode(Target)->getIDom()->getBlock();
  return Target;
}

/// Moves each operation that can trap into the arm that uses it, as the stock
/// code generator would. If that arm is then flattened, it gets a guard.
static bool sinkFloats(Function &F, const DominatorTree &DT,
                       const LoopInfo &LI) {
  bool Changed = false;
  for (BasicBlock *BB : post_order(&F)) {
    SmallSetVector<Instruction *, 8> Floats;
    for (Instruction &I : *BB)
      if (isPure(I) && !I.use_empty() &&
          (mayTrapInFloat(I) ||
           (!Floats.empty() && any_of(I.operand_values(), [&](Value *V) {
             return Floats.contains(dyn_cast<Instruction>(V));
           }))))
        Floats.insert(&I);
    for (Instruction *I : reverse(Floats))
      if (BasicBlock *Target = findSinkTarget(*I, DT, LI);
          Target != BB && mayRewrite()) {
        I->moveBefore(*Target, Target->getFirstInsertionPt());
        Changed = true;
      }
  }
  return Changed;
}

// This runs before any decision, so that a select's price includes its guards,
// and a branch can take their place.
template <bool IsRecorded>
Change GuardFloatsPass<IsRecorded>::rewrite(Function &F,
                                            FunctionAnalysisManager &FAM) {
  if (none_of(instructions(F), mayTrapInFloat))
    return Change::None;
  bool Changed = sinkFloats(F, FAM.getResult<DominatorTreeAnalysis>(F),
                            FAM.getResult<LoopAnalysis>(F));
  FloatGuard Floats(FAM.getResult<TargetIRAnalysis>(F));
  for (BasicBlock &BB : F)
    Changed |= Floats.guardSelected(BB, IsRecorded);
  return Changed ? Change::Instructions : Change::None;
}

template struct muxopt::GuardFloatsPass<false>;
template struct muxopt::GuardFloatsPass<true>;
