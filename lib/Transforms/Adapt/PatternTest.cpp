//===- PatternTest.cpp - Whether outcomes repeat --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     for (Period = 1; Period <= 24; ++Period)
///       if (popcount((History ^ History << Period) >> Period) <=
///           Tolerance * (33 - Period) / 32)
///         return true;
///
/// Each further period is one more chance for random bits to pass, and compares
/// fewer of them, so the tolerance falls. Bits are counted by clearing them, as
/// x86-64's baseline has no `popcnt`, and its expansion would take five
/// registers from the code around.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Adapt/PatternTest.h"
#include "muxopt/Cost/Adaptation.h"
#include "muxopt/IR/Marks.h"

using namespace llvm;
using namespace muxopt;

/// A longer period would leave too few bits to compare.
static constexpr unsigned MaxPeriod = 24;

BranchInst *muxopt::createSteadyBranch(IRBuilderBase &B, Value *Cond,
                                       BasicBlock *IfTrue, BasicBlock *IfFalse,
                                       double Prob) {
  BranchInst *Br = B.CreateCondBr(Cond, IfTrue, IfFalse);
  setHint(*Br, Hint::Predictable);
  addMark(*Br, Mark::Adapted);
  setProbability(*Br, Prob);
  return Br;
}

Value *muxopt::emitPatternTest(IRBuilderBase &B, Value *History,
                               Value *Tolerance) {
  BasicBlock *Entry = B.GetInsertBlock(), *Following = Entry->getNextNode();
  auto CreateBlock = [&](StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name, Entry->getParent(),
                              Following);
  };
  BasicBlock *Compare = CreateBlock("adapt.compare"),
             *Count = CreateBlock("adapt.count"),
             *Forgive = CreateBlock("adapt.forgive"),
             *Lengthen = CreateBlock("adapt.lengthen"),
             *Done = CreateBlock("adapt.verdict");
  auto CreatePhi = [&](Value *First, BasicBlock *From) {
    PHINode *Phi = B.CreatePHI(First->getType(), 2);
    Phi->addIncoming(First, From);
    return Phi;
  };
  Value *One = B.getInt64(1);
  B.CreateBr(Compare);

  B.SetInsertPoint(Compare);
  PHINode *Period = CreatePhi(One, Entry);
  Value *AllBreaks =
      B.CreateLShr(B.CreateXor(History, B.CreateShl(History, Period)), Period);
  constexpr uint64_t Half = HistoryBits / 2;
  Value *Scaled =
      B.CreateMul(Tolerance, B.CreateSub(B.getInt64(Half + 1), Period));
  Value *AllAllowed = B.CreateLShr(Scaled, Log2_64(Half));
  B.CreateBr(Count);

  B.SetInsertPoint(Count);
  PHINode *Breaks = CreatePhi(AllBreaks, Compare);
  PHINode *Allowed = CreatePhi(AllAllowed, Compare);
  createSteadyBranch(B, B.CreateIsNull(Breaks), Done, Forgive, 0.25);

  B.SetInsertPoint(Forgive);
  Breaks->addIncoming(B.CreateAnd(Breaks, B.CreateSub(Breaks, One)), Forgive);
  Allowed->addIncoming(B.CreateSub(Allowed, One), Forgive);
  createSteadyBranch(B, B.CreateIsNull(Allowed), Lengthen, Count, 0.5);

  B.SetInsertPoint(Lengthen);
  Period->addIncoming(B.CreateAdd(Period, One), Lengthen);
  createSteadyBranch(B, B.CreateICmpEQ(Period, B.getInt64(MaxPeriod)), Done,
                     Compare, 0.5);

  B.SetInsertPoint(Done);
  PHINode *Repeats = CreatePhi(B.getTrue(), Count);
  Repeats->addIncoming(B.getFalse(), Lengthen);
  return Repeats;
}
