//===- Training.cpp - Slices and profiles ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Idle/Training.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/IR/RuntimeData.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

/// A report looks for a signal's name in the lines of so many stores.
static constexpr size_t MaxLines = 4;

static MDNode *describe(const SegmentPlan &Plan, const Slice &S) {
  const Function &F = *Plan.Code.End->getFunction();
  LLVMContext &Ctx = F.getContext();
  auto GetNumber = [&](uint32_t N) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Ctx), N));
  };
  const std::string Path =
      F.getSubprogram() ? getSourcePath(*F.getSubprogram()) : "";
  SmallSetVector<Metadata *, MaxLines> Lines;
  for (bool WantsStores : {true, false})
    for (unsigned N : S.Nodes)
      for (const Instruction *I : Plan.Graph.nodes()[N].Own) {
        const DILocation *Loc = I->getDebugLoc();
        while (Loc && Loc->getInlinedAt() &&
               Loc->getFile() != F.getSubprogram()->getFile())
          Loc = Loc->getInlinedAt();
        if (Loc && Loc->getLine() && I->mayWriteToMemory() == WantsStores &&
            Lines.size() < MaxLines)
          Lines.insert(GetNumber(Loc->getLine()));
      }
  SmallVector<Metadata *> Parts{GetNumber(getFingerprint(Plan.Graph, S)),
                                GetNumber(std::lround(S.Work)),
                                MDString::get(Ctx, Path)};
  append_range(Parts, Lines);
  return MDNode::get(Ctx, Parts);
}

Function *muxopt::emitActivityProbes(const SegmentPlan &Plan,
                                     ArrayRef<Function *> Code, Frame &Layout,
                                     const Twine &Name) {
  Function &F = *Plan.Code.End->getFunction();
  IRBuilder<> B(F.getContext());
  Function *Reader = Function::Create(
      FunctionType::get(B.getVoidTy(), B.getPtrTy(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Name, F.getParent());
  Reader->addFnAttrs(
      AttrBuilder(F.getContext(), Code.front()->getAttributes().getFnAttrs()));
  auto *Body = BasicBlock::Create(F.getContext(), "entry", Reader);

  uint32_t Offset = Layout.Bytes;
  for (auto [S, Part] : zip_equal(Plan.Slices, Code)) {
    auto Set = [&](Value *Start, uint8_t Ran) {
      return B.CreateStore(B.getInt8(Ran), B.CreateConstInBoundsGEP1_64(
                                               B.getInt8Ty(), Start, Offset));
    };
    B.SetInsertPoint(Part->getEntryBlock().getTerminator());
    Set(Part->getArg(1), 1);
    B.SetInsertPoint(Body);
    B.SetCurrentDebugLocation({});
    StoreInst *Clear = Set(Reader->getArg(0), 0);
    B.SetInsertPoint(Clear);
    setMark(*B.CreateLoad(B.getInt8Ty(), Clear->getPointerOperand()),
            Mark::SliceRan, describe(Plan, S));
    ++Offset;
  }
  B.SetInsertPoint(Body);
  B.CreateRetVoid();
  Layout.Bytes = alignTo(Offset, idle::LineBytes);
  return Reader;
}

/// All that is rare may have happened while the slice was awake.
static Outcome rescale(Outcome Odds, double Activity, bool IsBranch) {
  const bool IsMostlyFalse = IsBranch && Odds.Prob < 0.5;
  const double Rare =
      std::min((IsMostlyFalse ? Odds.Prob : 1 - Odds.Prob) / Activity,
               IsBranch ? 0.5 : 1);
  return {IsMostlyFalse ? Rare : 1 - Rare, std::min(Odds.Miss / Activity, 0.5)};
}

void muxopt::rescaleMeasurements(Function &Code, const SliceCosts &Costs) {
  if (Costs.isBusy() || !Code.hasFnAttribute(attr::Measured))
    return;
  if (Costs.isUnexplored())
    Code.removeFnAttr(attr::Measured);
  for (Instruction &I : instructions(Code)) {
    if (Costs.isUnexplored()) {
      setMark(I, Mark::Outcome, nullptr);
      setMark(I, Mark::DominantValue, nullptr);
      I.setMetadata(LLVMContext::MD_prof, nullptr);
      continue;
    }
    if (const std::optional<Outcome> Odds = getOutcome(I)) {
      const Outcome New = rescale(*Odds, *Costs.Activity, /*IsBranch=*/true);
      setOutcome(I, New);
      if (isa<BranchInst>(I))
        setProbability(I, New.Prob);
    }
    if (const std::optional<DominantValue> Usual = getDominantValue(I))
      setDominantValue(
          I, {rescale(Usual->Odds, *Costs.Activity, /*IsBranch=*/false),
              Usual->Value});
  }
}
