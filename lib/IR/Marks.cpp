//===- Marks.cpp - What MuxOpt records in the IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace muxopt;

static constexpr StringLiteral MarkNames[] = {
    "muxopt.predictable", "muxopt.joined.test", "muxopt.merged.test",
    "muxopt.stays.flat",  "muxopt.tentative",   "muxopt.adapted",
    "muxopt.guarded",     "muxopt.reference",   "muxopt.outcome",
    "muxopt.calm",        "muxopt.far",         "muxopt.dominant.value",
    "muxopt.activity",    "muxopt.slice.ran",   "muxopt.site"};
static_assert(std::size(MarkNames) == static_cast<size_t>(Mark::Site) + 1);
static constexpr StringLiteral RequiredTag = "muxopt.required";

static bool hasString(const MDNode *Node, StringRef Text) {
  return Node && any_of(Node->operands(), [&](const MDOperand &Op) {
           return Op.equalsStr(Text);
         });
}

static unsigned getKind(LLVMContext &Ctx, Mark M) {
  return Ctx.getMDKindID(MarkNames[static_cast<unsigned>(M)]);
}

MDNode *muxopt::getMark(const Instruction &I, Mark M) {
  return I.hasMetadataOtherThanDebugLoc()
             ? I.getMetadata(getKind(I.getContext(), M))
             : nullptr;
}

void muxopt::setMark(Instruction &I, Mark M, MDNode *Node) {
  if (Node || I.hasMetadataOtherThanDebugLoc())
    I.setMetadata(getKind(I.getContext(), M), Node);
}

void muxopt::addMark(Instruction &I, Mark M) {
  setMark(I, M, MDNode::get(I.getContext(), {}));
}

SmallVector<unsigned, 2> muxopt::getSpeculatableMarks(LLVMContext &Ctx) {
  return {getKind(Ctx, Mark::Outcome), getKind(Ctx, Mark::DominantValue)};
}

Function *muxopt::getMarker(Module &M, StringRef Name, Type *Ty, Type *NoteTy) {
  auto *F =
      cast<Function>(M.getOrInsertFunction(Name, Ty, Ty, NoteTy).getCallee());
  F->setDoesNotAccessMemory();
  for (Attribute::AttrKind Kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync,
        Attribute::NoFree, Attribute::NoCallback, Attribute::Speculatable})
    F->addFnAttr(Kind);
  F->addFnAttr("call-inline-cost", "0");
  return F;
}

std::optional<BoundedIndex> muxopt::getBoundedIndex(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || Call->getCalledOperand()->getName() != IndexMarkerName)
    return std::nullopt;
  // LLVM may merge calls with different counts.
  const auto *Count = dyn_cast<ConstantInt>(Call->getArgOperand(1));
  return BoundedIndex{Call->getArgOperand(0),
                      Count ? Count->getZExtValue() : INT64_MAX};
}

Hint muxopt::getHint(const Instruction &I) {
  if (const MDNode *Node = I.getMetadata(LLVMContext::MD_unpredictable))
    return hasString(Node, RequiredTag) ? Hint::Required : Hint::Unpredictable;
  return hasMark(I, Mark::Predictable) ? Hint::Predictable : Hint::None;
}

void muxopt::setHint(Instruction &I, Hint H) {
  LLVMContext &Ctx = I.getContext();
  SmallVector<Metadata *, 1> Tags;
  if (H == Hint::Required)
    Tags.push_back(MDString::get(Ctx, RequiredTag));
  MDNode *Node = MDNode::get(Ctx, Tags);
  I.setMetadata(LLVMContext::MD_unpredictable,
                H > Hint::Predictable ? Node : nullptr);
  setMark(I, Mark::Predictable, H == Hint::Predictable ? Node : nullptr);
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

void muxopt::removeMarks(Function &F) {
  for (StringRef Name : {attr::Options, attr::Tracked, attr::Measured})
    F.removeFnAttr(Name);
  SmallVector<unsigned, std::size(MarkNames)> Kinds;
  for (StringRef Name : MarkNames)
    Kinds.push_back(F.getContext().getMDKindID(Name));
  for (Instruction &I : instructions(F)) {
    if (!I.hasMetadataOtherThanDebugLoc())
      continue;
    I.eraseMetadataIf(
        [&](unsigned Kind, MDNode *) { return is_contained(Kinds, Kind); });
    if (I.hasMetadata(LLVMContext::MD_annotation))
      for (Tag T : {Tag::Choice, Tag::ChoiceCondition})
        setTag(I, T, false);
  }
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
  return getNumber(Ptr, attr::DroppedDereferenceable);
}

uint64_t muxopt::getReadableBytes(const Value &Ptr) {
  uint64_t Bytes = std::max(getDroppedBytes(Ptr), getNumber(Ptr, attr::Bound));
  if (const auto *A = dyn_cast<Argument>(&Ptr))
    return std::max(
        {Bytes, A->getDereferenceableBytes(),
         A->hasNonNullAttr() ? A->getDereferenceableOrNullBytes() : 0});
  return Bytes;
}

void muxopt::removeMarker(Instruction &Call) {
  Call.replaceAllUsesWith(Call.getOperand(0));
  Call.eraseFromParent();
}
