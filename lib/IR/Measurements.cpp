//===- Measurements.cpp - A profile, as metadata --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Measurements.h"
#include "muxopt/IR/Marks.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;
using namespace muxopt;

/// Malformed metadata counts as none.
static std::optional<Outcome> readOutcome(const MDNode *Node,
                                          unsigned NumOperands) {
  if (!Node || Node->getNumOperands() != NumOperands)
    return std::nullopt;
  const auto *Prob =
      mdconst::dyn_extract_or_null<ConstantFP>(Node->getOperand(0));
  const auto *Miss =
      mdconst::dyn_extract_or_null<ConstantFP>(Node->getOperand(1));
  if (!Prob || !Miss || !Prob->getType()->isDoubleTy() ||
      !Miss->getType()->isDoubleTy())
    return std::nullopt;
  return Outcome{Prob->getValue().convertToDouble(),
                 Miss->getValue().convertToDouble()};
}

static MDNode *createNode(LLVMContext &Ctx, Outcome Odds,
                          Constant *Value = nullptr) {
  SmallVector<Metadata *, 3> Operands;
  for (double Share : {Odds.Prob, Odds.Miss})
    Operands.push_back(
        ConstantAsMetadata::get(ConstantFP::get(Ctx, APFloat(Share))));
  if (Value)
    Operands.push_back(ConstantAsMetadata::get(Value));
  return MDNode::get(Ctx, Operands);
}

std::optional<Outcome> muxopt::getOutcome(const Instruction &I) {
  return readOutcome(getMark(I, Mark::Outcome), 2);
}

void muxopt::setOutcome(Instruction &I, Outcome Odds) {
  setMark(I, Mark::Outcome, createNode(I.getContext(), Odds));
}

std::optional<DominantValue> muxopt::getDominantValue(const Instruction &I) {
  if (!I.getType()->isIntegerTy() || I.getType()->getIntegerBitWidth() > 64 ||
      I.isTerminator() || isa<PHINode>(I))
    return std::nullopt;
  const MDNode *Node = getMark(I, Mark::DominantValue);
  std::optional<Outcome> Odds = readOutcome(Node, 3);
  auto *Value =
      Odds ? mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(2))
           : nullptr;
  if (!Value || Value->getType() != I.getType())
    return std::nullopt;
  return DominantValue{*Odds, Value};
}

void muxopt::setDominantValue(Instruction &I, DominantValue Dominant) {
  assert(Dominant.Value->getType() == I.getType() && "a value of another type");
  setMark(I, Mark::DominantValue,
          createNode(I.getContext(), Dominant.Odds, Dominant.Value));
}

static std::optional<double> getShare(const Instruction &I, Mark M) {
  const MDNode *Node = getMark(I, M);
  const auto *Share =
      Node && Node->getNumOperands() == 1
          ? mdconst::dyn_extract_or_null<ConstantFP>(Node->getOperand(0))
          : nullptr;
  if (!Share || !Share->getType()->isDoubleTy() || Share->isNaN())
    return std::nullopt;
  return std::clamp(Share->getValue().convertToDouble(), 0.0, 1.0);
}

static void setShare(Instruction &I, Mark M, double Share) {
  LLVMContext &Ctx = I.getContext();
  setMark(I, M,
          MDNode::get(Ctx, ConstantAsMetadata::get(
                               ConstantFP::get(Ctx, APFloat(Share)))));
}

std::optional<double> muxopt::getCalmShare(const Instruction &I) {
  return getShare(I, Mark::Calm);
}

void muxopt::setCalmShare(Instruction &I, double Share) {
  setShare(I, Mark::Calm, Share);
}

std::optional<double> muxopt::getFarShare(const Instruction &I) {
  return getShare(I, Mark::Far);
}

void muxopt::setFarShare(Instruction &I, double Share) {
  setShare(I, Mark::Far, Share);
}

std::optional<double> muxopt::getActivity(const Instruction &I) {
  return getShare(I, Mark::Activity);
}

void muxopt::setActivity(Instruction &I, double Share) {
  setShare(I, Mark::Activity, Share);
}

bool muxopt::neverRan(const Function &F) {
  std::optional<Function::ProfileCount> Count =
      F.getEntryCount(/*AllowSynthetic=*/true);
  return Count && Count->isSynthetic() && Count->getCount() == 0;
}
