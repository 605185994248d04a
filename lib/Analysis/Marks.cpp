//===- Marks.cpp - What MuxOpt records in the IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace muxopt;

static constexpr StringLiteral PredictableTag = "muxopt.predictable";
static constexpr StringLiteral RequiredTag = "muxopt.required";
static constexpr StringLiteral StaleTag = "muxopt.stale";
static constexpr StringLiteral WithheldAttr = "muxopt-withheld";

static bool hasTag(const MDNode *Node, StringRef Tag) {
  return Node && any_of(Node->operands(),
                        [&](const MDOperand &Op) { return Op.equalsStr(Tag); });
}

Hint muxopt::getHint(const Instruction &I) {
  const MDNode *Node = I.getMetadata(LLVMContext::MD_unpredictable);
  if (!Node)
    return Hint::None;
  if (hasTag(Node, PredictableTag))
    return Hint::Predictable;
  return hasTag(Node, RequiredTag) ? Hint::Required : Hint::Unpredictable;
}

void muxopt::setHint(Instruction &I, Hint H) {
  LLVMContext &Ctx = I.getContext();
  SmallVector<Metadata *, 1> Tags;
  if (H == Hint::Predictable)
    Tags.push_back(MDString::get(Ctx, PredictableTag));
  else if (H == Hint::Required)
    Tags.push_back(MDString::get(Ctx, RequiredTag));
  I.setMetadata(LLVMContext::MD_unpredictable,
                H == Hint::None ? nullptr : MDNode::get(Ctx, Tags));
}

void muxopt::setProbability(Instruction &I, double Prob) {
  constexpr uint32_t Scale = 1 << 20;
  uint32_t Weight =
      std::clamp<uint32_t>(std::lround(Prob * Scale), 1, Scale - 1);
  setBranchWeights(I, {Weight, Scale - Weight}, /*IsExpected=*/false);
}

bool muxopt::isMarkedStale(const Instruction &I) {
  return hasTag(I.getMetadata(LLVMContext::MD_annotation), StaleTag);
}

void muxopt::setMarkedStale(Instruction &I, bool Stale) {
  if (Stale == isMarkedStale(I))
    return;
  if (Stale)
    return I.addAnnotationMetadata(StaleTag);
  SmallVector<Metadata *, 2> Others;
  for (const MDOperand &Op :
       I.getMetadata(LLVMContext::MD_annotation)->operands())
    if (!Op.equalsStr(StaleTag))
      Others.push_back(Op);
  I.setMetadata(LLVMContext::MD_annotation,
                Others.empty() ? nullptr : MDNode::get(I.getContext(), Others));
}

/// The number in a parameter's string attribute, or 0.
static uint64_t getNumber(const Argument &A, StringRef Name) {
  uint64_t Number = 0;
  to_integer(A.getParent()
                 ->getAttributes()
                 .getParamAttr(A.getArgNo(), Name)
                 .getValueAsString(),
             Number, 10);
  return Number;
}

uint64_t muxopt::getReadableBytes(const Argument &A) {
  return std::max({getNumber(A, ReadableAttr), getNumber(A, WithheldAttr),
                   A.getDereferenceableBytes(),
                   A.hasNonNullAttr() ? A.getDereferenceableOrNullBytes() : 0});
}

void muxopt::setWithheld(Argument &A, bool Withheld) {
  if (uint64_t Bytes = A.getDereferenceableBytes(); Bytes && Withheld) {
    A.removeAttr(Attribute::Dereferenceable);
    A.addAttr(Attribute::get(A.getContext(), WithheldAttr, utostr(Bytes)));
  } else if (uint64_t Bytes = getNumber(A, WithheldAttr); Bytes && !Withheld) {
    A.getParent()->removeParamAttr(A.getArgNo(), WithheldAttr);
    A.addAttr(Attribute::getWithDereferenceableBytes(A.getContext(), Bytes));
  }
}

bool muxopt::isSanitized(const Function &F) {
  return any_of(
      ArrayRef<Attribute::AttrKind>{
          Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
          Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
          Attribute::SanitizeThread, Attribute::SanitizeType},
      [&](Attribute::AttrKind K) { return F.hasFnAttribute(K); });
}
