//===- Marks.cpp - What MuxOpt records in the IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Marks.h"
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

uint64_t muxopt::getReadableBytes(const Argument &A) {
  uint64_t Recorded = 0;
  Attribute Attr =
      A.getParent()->getAttributes().getParamAttr(A.getArgNo(), ReadableAttr);
  if (Attr.isValid() && Attr.getValueAsString().getAsInteger(10, Recorded))
    Recorded = 0;
  uint64_t Declared = A.getDereferenceableBytes();
  if (A.hasNonNullAttr())
    Declared = std::max(Declared, A.getDereferenceableOrNullBytes());
  return std::max(Recorded, Declared);
}

bool muxopt::isSanitized(const Function &F) {
  return any_of(
      ArrayRef<Attribute::AttrKind>{
          Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
          Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
          Attribute::SanitizeThread, Attribute::SanitizeType},
      [&](Attribute::AttrKind K) { return F.hasFnAttribute(K); });
}
