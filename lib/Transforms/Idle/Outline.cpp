//===- Outline.cpp - A slice as a function --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Idle/Outline.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace muxopt;

/// Counting less work than this would cost too large a share of it.
static constexpr double MinCountedWork = 8;

namespace {

class Outliner {
public:
  Outliner(const SegmentPlan &Plan, const Slice &Part,
           const SliceContents &Contents, const Frame &Layout, Function &Old,
           FunctionAnalysisManager &FAM, Function &New)
      : Plan(Plan), Contents(Contents), Layout(Layout),
        Prints(FAM.getResult<IdlePlanAnalysis>(Old).getFootprints()),
        PDT(FAM.getResult<PostDominatorTreeAnalysis>(Old)),
        TTI(FAM.getResult<TargetIRAnalysis>(Old)), New(New),
        B(New.getContext()) {
    for (unsigned N : Part.Nodes)
      Own.insert_range(Plan.Graph.nodes()[N].Own);
  }

  void run();

private:
  void copyInstructions();
  void connect(Instruction &Old, Instruction &Copy);
  Value *getValue(Value *V, Instruction &Before);
  BasicBlock *getTarget(BasicBlock *BB);
  void reportWork();

  const SegmentPlan &Plan;
  const SliceContents &Contents;
  const Frame &Layout;
  const Footprints &Prints;
  const PostDominatorTree &PDT;
  const TargetTransformInfo &TTI;
  Function &New;
  IRBuilder<> B;
  SmallPtrSet<const Instruction *, 32> Own;
  DenseMap<const Value *, Value *> Copies;
  /// Imports and offsets, in each block that has made them.
  DenseMap<std::pair<const Value *, const BasicBlock *>, Value *> Rebuilt;
  DenseMap<const BasicBlock *, BasicBlock *> Targets;
  BasicBlock *Exit = nullptr;
};

} // namespace

/// The first block of the slice that runs once \p BB is reached.
BasicBlock *Outliner::getTarget(BasicBlock *BB) {
  // No other can be reached from it first, or the slice would have the branch
  // that leads there, and its block.
  SmallVector<const BasicBlock *> Passed;
  BasicBlock *Target = nullptr;
  for (; !Target; BB = PDT.getNode(BB)->getIDom()->getBlock()) {
    Passed.push_back(BB);
    if (Value *Copy = Copies.lookup(BB))
      Target = cast<BasicBlock>(Copy);
    else
      Target = BB == Plan.Code.End->getParent() ? Exit : Targets.lookup(BB);
  }
  for (const BasicBlock *Skipped : Passed)
    Targets[Skipped] = Target;
  return Target;
}

/// Within a block, this must be called from the top down.
Value *Outliner::getValue(Value *V, Instruction &Before) {
  // Two runs on the same bytes must store the same.
  if (isa<UndefValue>(V))
    return Constant::getNullValue(V->getType());
  if (!isa<Instruction, Argument>(V))
    return V;
  if (Value *Copy = Copies.lookup(V);
      Copy && !Contents.Borrowed.contains(dyn_cast<Instruction>(V)))
    return Copy;
  if (Value *Known = Rebuilt.lookup({V, Before.getParent()}))
    return Known;
  Instruction *Result = nullptr;
  if (Value *Ptr = stripOffset(V); Ptr != V) {
    Result = cast<Instruction>(V)->clone();
    Result->setOperand(0, getValue(Ptr, Before));
    Result->insertBefore(Before.getIterator());
  } else {
    B.SetInsertPoint(&Before);
    Result = Layout.load(B, New.getArg(1), V);
    if (const auto *Def = dyn_cast<Instruction>(V))
      setMark(*Result, Mark::DominantValue, getMark(*Def, Mark::DominantValue));
  }
  return Rebuilt[{V, Before.getParent()}] = Result;
}

void Outliner::copyInstructions() {
  for (BasicBlock *BB : Contents.Blocks)
    Copies[BB] = BasicBlock::Create(New.getContext(), BB->getName(), &New);
  Exit = BasicBlock::Create(New.getContext(), "exit", &New);
  for (Instruction *I : Contents.Insts) {
    if (Contents.Lent.contains(I))
      continue;
    auto *BB = cast<BasicBlock>(Copies[I->getParent()]);
    Instruction *Copy = I->clone();
    Copy->insertInto(BB, BB->end());
    Copy->setName(I->getName());
    // These hold only among the instructions of the old function.
    for (unsigned Kind : {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
                          LLVMContext::MD_DIAssignID})
      Copy->setMetadata(Kind, nullptr);
    setMark(*Copy, Mark::Site, nullptr);
    Copies[I] = Copy;
  }
  for (BasicBlock *BB : Contents.Blocks)
    if (auto *Copy = cast<BasicBlock>(Copies[BB]); !Copy->getTerminator())
      BranchInst::Create(
          BB == Plan.Code.End->getParent()
              ? Exit
              : getTarget(PDT.getNode(BB)->getIDom()->getBlock()),
          Copy);
}

/// Gives \p Copy the operands of the new function, and stores what other code
/// needs of it. Phis get their operands later.
void Outliner::connect(Instruction &Old, Instruction &Copy) {
  if (!isa<PHINode>(Old) && !Contents.Lent.contains(&Old))
    for (Use &U : Copy.operands()) {
      const bool IsBorrowed =
          U.getOperandNo() == 0 && Contents.Borrowed.contains(&Old);
      if (auto *Succ = dyn_cast<BasicBlock>(U))
        U = getTarget(Succ);
      else
        U = getValue(IsBorrowed ? &Old : U.get(), Copy);
    }
  if (!Own.contains(&Old) || !Layout.contains(&Old))
    return;
  Value *Result =
      Old.isTerminator() ? getValue(Old.getOperand(0), Copy) : &Copy;
  B.SetInsertPoint(Old.isTerminator() ? Copy.getIterator()
                                      : *Copy.getInsertionPointAfterDef());
  Layout.store(B, New.getArg(1), &Old, Result);
}

/// The runtime learns from the result what the original code would cost, which
/// depends on the branches that are taken.
void Outliner::reportWork() {
  struct Report {
    double Work = 0;
    bool RunsAgain = false;
  };
  DenseMap<const BasicBlock *, Report> Reports;
  for (Instruction *I : Contents.Insts) {
    Report &R = Reports[cast<BasicBlock>(Copies[I->getParent()])];
    R.Work += getSliceWork(*I, TTI);
    R.RunsAgain |= !Plan.Graph.getBases().isTracked(Prints.get(*I));
  }

  B.SetInsertPoint(New.getEntryBlock().getTerminator());
  B.SetCurrentDebugLocation({});
  AllocaInst *Result = B.CreateAlloca(B.getInt32Ty());
  B.SetInsertPoint(Exit);
  B.CreateRet(B.CreateLoad(B.getInt32Ty(), Result));
  DominatorTree DT(New);
  const PostDominatorTree NewPDT(New);
  const LoopInfo LI(DT);
  for (DomTreeNode *Node : post_order(&DT)) {
    BasicBlock *BB = Node->getBlock();
    const Report R = Reports.lookup(BB);
    // Few blocks need to count for themselves.
    if (BasicBlock *Above =
            Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
        Above && LI.getLoopFor(Above) == LI.getLoopFor(BB)) {
      const bool IsSure = NewPDT.dominates(BB, Above);
      if (IsSure || (R.Work < MinCountedWork && !R.RunsAgain)) {
        Reports[Above].Work += IsSure ? R.Work : R.Work / 2;
        Reports[Above].RunsAgain |= R.RunsAgain;
        continue;
      }
    }
    if (R.Work == 0 && !R.RunsAgain && Node->getIDom())
      continue;
    B.SetInsertPoint(BB->getTerminator());
    Value *Sum =
        Node->getIDom()
            ? static_cast<Value *>(B.CreateLoad(B.getInt32Ty(), Result))
            : B.getInt32(0);
    Sum = B.CreateAdd(Sum, B.getInt32(2 * std::lround(R.Work)));
    B.CreateStore(B.CreateOr(Sum, R.RunsAgain ? idle::RunsAgain : 0), Result);
  }
  PromoteMemToReg(Result, DT);
}

void Outliner::run() {
  BasicBlock *Entry = BasicBlock::Create(New.getContext(), "entry", &New);
  if (Value *First = Layout.getFirst())
    Copies[First] = New.getArg(0);
  B.SetInsertPoint(Entry);
  for (auto [Local, Offset] : Layout.Locals)
    if (Contents.Imports.contains(Local))
      Copies[Local] =
          B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), New.getArg(1), Offset);
  copyInstructions();
  // The first block of a slice depends on no branch.
  BranchInst::Create(Entry->getNextNode(), Entry);

  for (Instruction *I : Contents.Insts)
    connect(*I, Contents.Lent.contains(I)
                    ? *cast<BasicBlock>(Copies[I->getParent()])->getTerminator()
                    : *cast<Instruction>(Copies[I]));
  for (Instruction *I : Contents.Insts)
    if (auto *Phi = dyn_cast_or_null<PHINode>(Copies.lookup(I)))
      for (Use &U : Phi->incoming_values()) {
        auto *Pred = cast<BasicBlock>(Copies[Phi->getIncomingBlock(U)]);
        Phi->setIncomingBlock(U.getOperandNo(), Pred);
        U = getValue(U, *Pred->getTerminator());
      }
  reportWork();
}

/// Keeps the source lines of \p New, which has been copied from \p Old.
static void moveLocations(const Function &Old, Function &New) {
  DISubprogram *From = Old.getSubprogram();
  if (!From)
    return;
  DIBuilder Builder(*New.getParent(), /*AllowUnresolved=*/false,
                    From->getUnit());
  DISubprogram *To = Builder.createFunction(
      From->getUnit(), New.getName(), New.getName(), From->getFile(),
      From->getLine(),
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
      From->getScopeLine(), DINode::FlagArtificial,
      DISubprogram::toSPFlags(/*IsLocalToUnit=*/true, /*IsDefinition=*/true,
                              /*IsOptimized=*/true));
  New.setSubprogram(To);
  Builder.finalizeSubprogram(To);
  DenseMap<const MDNode *, MDNode *> Cache;
  auto Move = [&](const DebugLoc &Loc) {
    return DebugLoc::replaceInlinedAtSubprogram(Loc, *To, New.getContext(),
                                                Cache);
  };
  for (Instruction &I : instructions(New)) {
    if (I.getDebugLoc())
      I.setDebugLoc(Move(I.getDebugLoc()));
    updateLoopMetadataDebugLocations(I, [&](Metadata *Node) -> Metadata * {
      const auto *Loc = dyn_cast_or_null<DILocation>(Node);
      return Loc ? Move(Loc).get() : Node;
    });
  }
}

Function *muxopt::outlineSlice(const SegmentPlan &Plan, unsigned Index,
                               const SliceContents &Contents,
                               const Frame &Layout, Function &F,
                               FunctionAnalysisManager &FAM,
                               const Twine &Name) {
  LLVMContext &Ctx = F.getContext();
  Type *Ptr = PointerType::getUnqual(Ctx);
  Function *New = Function::Create(
      FunctionType::get(Type::getInt32Ty(Ctx), {Ptr, Ptr}, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Name, F.getParent());
  for (Attribute A : F.getAttributes().getFnAttrs())
    if (A.isStringAttribute() ||
        is_contained({Attribute::OptimizeForSize, Attribute::MinSize,
                      Attribute::UWTable, Attribute::NoRedZone,
                      Attribute::NoImplicitFloat, Attribute::StrictFP,
                      Attribute::NullPointerIsValid},
                     A.getKindAsEnum()))
      New->addFnAttr(A);
  New->setDoesNotThrow();
  // A pointer to a local variable may come from another slice.
  if (Layout.Locals.empty())
    New->addParamAttr(1, Attribute::NoAlias);
  if (Layout.Bytes)
    New->addDereferenceableParamAttr(1, Layout.Bytes);
  const SegmentBases &Bases = Plan.Graph.getBases();
  if (const auto *First = dyn_cast_or_null<Argument>(Layout.getFirst());
      First && Bases.all()[Bases.getIndex(First)].IsLive &&
      getReadableBytes(*First))
    New->addDereferenceableParamAttr(0, getReadableBytes(*First));

  Outliner(Plan, Plan.Slices[Index], Contents, Layout, F, FAM, *New).run();
  moveLocations(F, *New);
  return New;
}
