//===- Epochs.cpp - Stretches in which nothing is freed -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Epochs.h"
#include "muxopt/IR/Marks.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

bool muxopt::mayFreeOrSynchronize(const Instruction &I) {
  if (I.isAtomic() || I.isVolatile())
    return true;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<MemIntrinsic>(Call))
    return false;
  if (Call->isInlineAsm() || Call->getIntrinsicID() == Intrinsic::stackrestore)
    return true;
  if (Call->doesNotAccessMemory())
    return false;
  if ((Call->onlyReadsMemory() || Call->hasFnAttr(Attribute::NoFree)) &&
      Call->hasFnAttr(Attribute::NoSync))
    return false;
  return !Call->hasFnAttr(attr::NoFree);
}

EpochCounter::EpochCounter(Function &F, DominatorTree &DT, Predicate Ends)
    : Ends(Ends) {
  SmallPtrSet<BasicBlock *, 16> Ending;
  for (BasicBlock &BB : F)
    if (DT.isReachableFromEntry(&BB) && any_of(BB, Ends))
      Ending.insert(&BB);
  SmallVector<BasicBlock *> Frontier;
  ForwardIDFCalculator IDF(DT);
  IDF.setDefiningBlocks(Ending);
  IDF.calculate(Frontier);
  Merges.insert_range(Frontier);
}

void EpochCounter::enter(const DomTreeNode &Node) {
  if (Merges.contains(Node.getBlock()))
    Current = ++Last;
  else if (Node.getIDom())
    Current = AtExit.lookup(Node.getIDom()->getBlock());
}

void EpochCounter::step(const Instruction &I) {
  if (Ends(I))
    Current = ++Last;
  if (I.isTerminator())
    AtExit[I.getParent()] = Current;
}
