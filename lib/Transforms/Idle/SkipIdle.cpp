//===- SkipIdle.cpp - Run segments through the runtime --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Idle/Outline.h"
#include "muxopt/Transforms/Idle/Passes.h"
#include "muxopt/Transforms/Idle/Tables.h"
#include "muxopt/Transforms/Idle/Training.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-skip-idle"

STATISTIC(NumSegments, "Number of segments tracked");
STATISTIC(NumSlices, "Number of slices outlined");

namespace {
/// A segment whose slices and tables have been emitted.
struct Emitted {
  const SegmentPlan *Plan;
  Frame Layout;
  GlobalVariable *Tables;
  /// Null unless this is a training build.
  Function *Probes;
  /// The blocks that start with its first instruction, and with its end.
  BasicBlock *Original = nullptr, *Join = nullptr;
};
} // namespace

static Emitted emit(const SegmentPlan &Plan, Function &F,
                    FunctionAnalysisManager &FAM, const std::string &Name) {
  std::vector<SliceContents> Contents;
  Contents.reserve(Plan.Slices.size());
  for (const Slice &S : Plan.Slices)
    Contents.emplace_back(Plan, S);
  Frame Layout(Plan, Contents);
  SmallVector<Function *> Code;
  for (auto [Index, C] : enumerate(Contents))
    Code.push_back(outlineSlice(Plan, Index, C, Layout, F, FAM,
                                Name + "." + Twine(Index)));
  for (auto [S, Body] : zip_equal(Plan.Slices, Code))
    rescaleMeasurements(*Body, S);
  Function *Probes = getOptions(F).Instrument
                         ? emitActivityProbes(Plan, Code, Layout, Name)
                         : nullptr;
  GlobalVariable *Tables =
      emitTables(Plan, FAM.getResult<IdlePlanAnalysis>(F).getFootprints(),
                 Contents, Code, Layout, Name);
  ++NumSegments;
  NumSlices += Code.size();
  return {&Plan, std::move(Layout), Tables, Probes};
}

/// Makes the code after a segment take its results from either path.
static void mergeResults(const Emitted &S, Value *Start, BasicBlock &Tracked,
                         BasicBlock &Original, BasicBlock &Join) {
  auto IsOutside = [&](const Use &U) {
    return !S.Plan->Graph.contains(U.getUser());
  };
  for (Instruction *I : S.Plan->Code.Body)
    if (stripOffset(I) != I && any_of(I->uses(), IsOutside)) {
      Instruction *Copy = I->clone();
      Copy->insertBefore(Join.begin());
      I->replaceUsesWithIf(Copy, IsOutside);
    }
  IRBuilder<> B(Tracked.getTerminator());
  for (Instruction *I : S.Plan->Graph.getOutputs()) {
    PHINode *Phi = PHINode::Create(I->getType(), 2, "", Join.begin());
    I->replaceUsesWithIf(Phi, IsOutside);
    Phi->addIncoming(S.Layout.load(B, Start, I), &Tracked);
    Phi->addIncoming(I, &Original);
  }
}

static void addTrackedPath(const Emitted &S, AllocaInst &Inputs) {
  BasicBlock *Original = S.Original, *Head = Original->getSinglePredecessor();
  BasicBlock *Join = S.Join, *Last = Join->getSinglePredecessor();
  Function &F = *Head->getParent();
  auto *Ask = BasicBlock::Create(F.getContext(), "idle.ask", &F, Original);
  auto *Tracked =
      BasicBlock::Create(F.getContext(), "idle.tracked", &F, Original);

  IRBuilder<> B(Head->getTerminator());
  Type *SlotTy =
      ArrayType::get(B.getInt64Ty(), sizeof(idle::Slot) / sizeof(int64_t));
  Value *Slot = B.CreateThreadLocalAddress(new GlobalVariable(
      *F.getParent(), SlotTy, /*isConstant=*/false,
      GlobalValue::InternalLinkage, Constant::getNullValue(SlotTy),
      "muxopt.idle.slot", nullptr, GlobalValue::GeneralDynamicTLSModel));
  Value *Rest = B.CreateSub(B.CreateLoad(B.getInt64Ty(), Slot), B.getInt64(1));
  B.CreateStore(Rest, Slot);
  setProbability(*B.CreateCondBr(B.CreateIsNeg(Rest), Ask, Original), 0.75);
  Head->back().eraseFromParent();

  B.SetInsertPoint(Ask);
  for (Value *V : S.Layout.getInputs())
    S.Layout.store(B, &Inputs, V, V);
  Value *Start =
      B.CreateCall(getIdleRuntime(*F.getParent()), {S.Tables, Slot, &Inputs});
  setProbability(*B.CreateCondBr(B.CreateIsNull(Start), Original, Tracked),
                 0.125);
  B.SetInsertPoint(Tracked);
  if (S.Probes)
    B.CreateCall(S.Probes, Start);
  B.CreateBr(Join);
  mergeResults(S, Start, *Tracked, *Last, *Join);
}

static bool skipIdle(Function &F, FunctionAnalysisManager &FAM) {
  if (!beginRewrite(F, FAM))
    return false;
  const IdlePlan &Plan = FAM.getResult<IdlePlanAnalysis>(F);
  std::vector<Emitted> Segments;
  uint32_t InputBytes = 0;
  for (const SegmentPlan &S : Plan.segments()) {
    if (!mayRewrite())
      continue;
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemark("muxopt", "SkipIdle", S.Code.Body.front())
             << "cut " << ore::NV("Instructions", S.Code.Body.size())
             << " instructions into " << ore::NV("Slices", S.Slices.size())
             << " slices that are skipped while idle";
    });
    Segments.push_back(emit(S, F, FAM, (F.getName() + S.Suffix).str()));
    InputBytes = std::max(InputBytes, Segments.back().Layout.InputBytes);
  }
  if (Segments.empty())
    return false;

  // The tracked path would bypass these.
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Plan.getFootprints().get(I).Kind == Footprint::Ignorable)
      I.eraseFromParent();
  for (Attribute::AttrKind Kind :
       {Attribute::Memory, Attribute::NoFree, Attribute::NoSync})
    F.removeFnAttr(Kind);
  IRBuilder<> B(&F.getEntryBlock().front());
  AllocaInst *Inputs = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), divideCeil(InputBytes, sizeof(int64_t))));
  for (Emitted &S : Segments) {
    Instruction *First = S.Plan->Code.Body.front(), *End = S.Plan->Code.End;
    S.Original = First->getParent()->splitBasicBlock(First, "idle.original");
    S.Join = End->getParent()->splitBasicBlock(End, "idle.join");
  }
  // Backwards, so that no segment's inputs are replaced before it has used
  // them.
  for (const Emitted &S : reverse(Segments))
    addTrackedPath(S, *Inputs);
  return true;
}

PreservedAnalyses SkipIdlePass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function *F : to_vector(make_pointer_range(M)))
    if (!F->isDeclaration() && skipIdle(*F, FAM)) {
      FAM.invalidate(*F, PreservedAnalyses::none());
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
