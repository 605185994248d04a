//===- Marks.cpp - What MuxOpt records in the IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace muxopt;

static constexpr StringLiteral PredictableMD = "muxopt.predictable";
static constexpr StringLiteral RequiredTag = "muxopt.required";

static bool hasString(const MDNode *Node, StringRef Text) {
  return Node && any_of(Node->operands(), [&](const MDOperand &Op) {
           return Op.equalsStr(Text);
         });
}

Hint muxopt::getHint(const Instruction &I) {
  if (const MDNode *Node = I.getMetadata(LLVMContext::MD_unpredictable))
    return hasString(Node, RequiredTag) ? Hint::Required : Hint::Unpredictable;
  return I.hasMetadataOtherThanDebugLoc() && I.hasMetadata(PredictableMD)
             ? Hint::Predictable
             : Hint::None;
}

void muxopt::setHint(Instruction &I, Hint H) {
  LLVMContext &Ctx = I.getContext();
  SmallVector<Metadata *, 1> Tags;
  if (H == Hint::Required)
    Tags.push_back(MDString::get(Ctx, RequiredTag));
  MDNode *Node = MDNode::get(Ctx, Tags);
  I.setMetadata(LLVMContext::MD_unpredictable,
                H > Hint::Predictable ? Node : nullptr);
  I.setMetadata(PredictableMD, H == Hint::Predictable ? Node : nullptr);
}

void muxopt::setProbability(Instruction &I, double Prob) {
  constexpr uint32_t Scale = 1 << 20;
  uint32_t Weight =
      std::clamp<uint32_t>(std::lround(Prob * Scale), 1, Scale - 1);
  setBranchWeights(I, {Weight, Scale - Weight}, /*IsExpected=*/false);
}

static StringRef getName(Tag T) {
  static constexpr StringLiteral Names[] = {
      "muxopt.choice", "muxopt.choice.condition", "muxopt.tested",
      "muxopt.tested.predictable"};
  return Names[static_cast<unsigned>(T)];
}

bool muxopt::hasTag(const Value &V, Tag T) {
  const auto *I = dyn_cast<Instruction>(&V);
  return I && hasString(I->getMetadata(LLVMContext::MD_annotation), getName(T));
}

void muxopt::setTag(Instruction &I, Tag T, bool Present) {
  if (Present == hasTag(I, T))
    return;
  if (Present)
    return I.addAnnotationMetadata(getName(T));
  SmallVector<Metadata *, 2> Others;
  for (const MDOperand &Op :
       I.getMetadata(LLVMContext::MD_annotation)->operands())
    if (!Op.equalsStr(getName(T)))
      Others.push_back(Op);
  I.setMetadata(LLVMContext::MD_annotation,
                Others.empty() ? nullptr : MDNode::get(I.getContext(), Others));
}

/// The number in a string attribute of a parameter or a call's result, or 0.
static uint64_t getNumber(const Value &V, StringRef Name) {
  Attribute Attr;
  if (const auto *A = dyn_cast<Argument>(&V))
    Attr = A->getParent()->getAttributes().getParamAttr(A->getArgNo(), Name);
  else if (const auto *Call = dyn_cast<CallBase>(&V))
    Attr = Call->getAttributes().getRetAttrs().getAttribute(Name);
  uint64_t Number = 0;
  to_integer(Attr.getValueAsString(), Number, 10);
  return Number;
}

uint64_t muxopt::getDroppedBytes(const Value &Ptr) {
  return getNumber(Ptr, DroppedAttr);
}

uint64_t muxopt::getReadableBytes(const Value &Ptr) {
  uint64_t Bytes = std::max(getDroppedBytes(Ptr), getNumber(Ptr, BoundAttr));
  if (const auto *A = dyn_cast<Argument>(&Ptr))
    return std::max(
        {Bytes, A->getDereferenceableBytes(),
         A->hasNonNullAttr() ? A->getDereferenceableOrNullBytes() : 0});
  return Bytes;
}

bool muxopt::isSanitized(const Function &F) {
  return any_of(
      ArrayRef<Attribute::AttrKind>{
          Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
          Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
          Attribute::SanitizeThread, Attribute::SanitizeType,
          Attribute::OptForFuzzing},
      [&](Attribute::AttrKind K) { return F.hasFnAttribute(K); });
}
