//===- IfConvert.cpp - Branches into selects ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Works in three steps, so that each instruction is touched once however deep
/// the nesting is:
///
///  1. Innermost first, each mux's arms are put in sequence, followed by a new
///     block that holds its selects:   Head -> A -> B -> Tail -> targets
///  2. Whatever could fault in an arm gets the guard of its whole path.
///  3. The chains of blocks are merged.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Mux/Guard.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "muxopt/Transforms/Mux/Speculate.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CmpInstAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-if-convert"

STATISTIC(NumFlattened, "Number of branches flattened");

/// `Path && Test`, as one comparison if both compare the same two values.
static Value *createAnd(IRBuilderBase &B, PathCondition Path,
                        PathCondition Test) {
  auto *X = dyn_cast<ICmpInst>(Path.Cond), *Y = dyn_cast<ICmpInst>(Test.Cond);
  if (X && Y && X->getOperand(0) == Y->getOperand(0) &&
      X->getOperand(1) == Y->getOperand(1) &&
      predicatesFoldable(X->getPredicate(), Y->getPredicate())) {
    auto GetCode = [](const ICmpInst *Cmp, bool Negated) {
      return getICmpCode(Negated ? Cmp->getInversePredicate()
                                 : Cmp->getPredicate());
    };
    CmpInst::Predicate Pred{};
    if (Constant *Known = getPredForICmpCode(
            GetCode(X, Path.Negated) & GetCode(Y, Test.Negated),
            X->isSigned() || Y->isSigned(), X->getOperand(0)->getType(), Pred))
      return Known;
    return B.CreateICmp(Pred, X->getOperand(0), X->getOperand(1));
  }
  return Path.within(B, Test).Cond;
}

/// The condition of each arm of \p Mux, whose head ends in \p Term.
static SmallVector<PathCondition, 2> getConditions(const BranchMux &Mux,
                                                   Instruction &Term) {
  auto *Switch = dyn_cast<SwitchInst>(&Term);
  if (!Switch)
    return {{Term.getOperand(0), false}, {Term.getOperand(0), true}};
  // The first arm is the default, so it is whatever the others are not.
  IRBuilder<> B(Switch);
  SmallVector<PathCondition, 2> Conds(Mux.Arms.size());
  auto Add = [&](PathCondition &Path, Value *V) {
    Path.Cond = Path ? B.CreateOr(Path.Cond, V) : V;
  };
  for (auto [Arm, Cond] : drop_begin(zip_equal(Mux.Arms, Conds))) {
    for (const auto &Case : Switch->cases())
      if (Case.getCaseSuccessor() == Arm.Successor)
        Add(Cond, B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()));
    Add(Conds.front(), Cond.Cond);
  }
  Conds.front().Negated = true;
  return Conds;
}

/// Turns `Path ? x + y : x` into `x + (Path ? y : 0)`. Returns null if \p New
/// is not of that form.
static Value *selectStep(IRBuilderBase &B, PathCondition Path, Value *New,
                         Value *Old) {
  Value *Step = getSelectableStep(New, Old, Path.Cond);
  if (!Step)
    return nullptr;
  // `New` itself stays: it may be a condition that a guard has yet to read.
  return B.CreateBinOp(
      cast<BinaryOperator>(New)->getOpcode(), Old,
      Path.select(B, Step, Constant::getNullValue(Step->getType())));
}

namespace {

/// Puts the arms of one mux in sequence, and selects between their results.
class IfConverter {
public:
  /// \p Ends holds the block that now ends each arm, or the head's if the arm
  /// is empty.
  IfConverter(const BranchMux &Mux, Instruction &Term,
              ArrayRef<PathCondition> Conds, ArrayRef<BasicBlock *> Ends)
      : Mux(Mux), Term(Term), Conds(Conds), Ends(Ends),
        Tail(BasicBlock::Create(Term.getContext(), "mux.flat",
                                Term.getFunction(),
                                Ends.back()->getNextNode())),
        B(Tail) {
    B.SetCurrentDebugLocation(Term.getDebugLoc());
  }

  BasicBlock *build(const BranchPlan::Entry &Plan) {
    IsRequired = Plan.Test.Required;
    InLoop = Plan.Costs.InTightLoop;
    for (size_t Index = 0; Index != Mux.Calls.size(); ++Index)
      mergeCalls(Index);
    for (auto [First, Second] : Mux.Pairs)
      mergeStores(*First, *Second);
    for (BasicBlock *Target : Mux.Targets)
      if (Target)
        mergePhis(*Target);
    Instruction *Exit = createExit(Plan.Merged);
    link(*Exit);
    return Tail;
  }

private:
  /// The value of the arm that is taken. Arms that give null do not matter.
  Value *choose(function_ref<Value *(unsigned)> GetValue) {
    Value *Result = nullptr;
    for (unsigned Arm = 0; Arm != Ends.size(); ++Arm) {
      Value *V = GetValue(Arm);
      if (!V)
        continue;
      Value *Chosen = Result ? Conds[Arm].select(B, V, Result) : V;
      if (auto *Select = dyn_cast<SelectInst>(Chosen);
          Select && Chosen != V && IsRequired)
        setHint(*Select, Hint::Required);
      Result = Chosen;
    }
    return Result;
  }

  /// Moves one call to the tail, followed by what each arm does between this
  /// call and its next.
  void mergeCalls(size_t Index) {
    const SharedCall &Calls = Mux.Calls[Index];
    CallInst &Merged = *Calls.front();
    for (Use &Argument : Merged.args())
      Argument = choose([&](unsigned Arm) {
        return Calls[Arm]->getArgOperand(Argument.getOperandNo());
      });
    for (auto [Arm, Call] : enumerate(Calls)) {
      BasicBlock *End = Ends[Arm];
      assert(Call->getParent() == End && "a shared call is in the last block");
      Instruction *Next = Index + 1 == Mux.Calls.size()
                              ? End->getTerminator()
                              : Mux.Calls[Index + 1][Arm];
      Tail->splice(Tail->end(), End, Call->getIterator(), Next->getIterator());
    }
    for (CallInst *Other : drop_begin(Calls)) {
      [[maybe_unused]] const bool Agree = Merged.tryIntersectAttributes(Other);
      assert(Agree && "the calls cannot be shared");
      Merged.andIRFlags(Other);
      Merged.setTailCall(Merged.isTailCall() && Other->isTailCall());
      Merged.applyMergedLocation(Merged.getDebugLoc(), Other->getDebugLoc());
      Other->replaceAllUsesWith(&Merged);
      Other->eraseFromParent();
    }
    Merged.dropUnknownNonDebugMetadata();
  }

  void mergeStores(StoreInst &First, StoreInst &Second) {
    for (unsigned Operand : {0, 1})
      if (Operand == 0 || !isSameLocation(First, Second))
        First.setOperand(Operand, choose([&](unsigned Arm) {
                           return (Arm ? Second : First).getOperand(Operand);
                         }));
    First.setAlignment(std::min(First.getAlign(), Second.getAlign()));
    First.dropUnknownNonDebugMetadata();
    First.applyMergedLocation(First.getDebugLoc(), Second.getDebugLoc());
    First.moveBefore(*Tail, Tail->end());
    Second.eraseFromParent();
  }

  void mergePhis(BasicBlock &Target) {
    for (PHINode &Phi : Target.phis()) {
      auto GetValue = [&](unsigned Arm) -> Value * {
        return is_contained(Mux.Arms[Arm].Targets, &Target)
                   ? Phi.getIncomingValueForBlock(Ends[Arm])
                   : nullptr;
      };
      Value *V = nullptr;
      if (InLoop && Ends.size() == 2 && GetValue(0) && GetValue(1))
        for (unsigned Arm : {0, 1})
          if (!V)
            V = selectStep(B, Conds[Arm], GetValue(Arm), GetValue(1 - Arm));
      if (!V)
        V = choose(GetValue);
      Phi.removeIncomingValueIf(
          [&](unsigned I) {
            return is_contained(Ends, Phi.getIncomingBlock(I));
          },
          /*DeletePHIIfEmpty=*/false);
      Phi.addIncoming(V, Tail);
    }
  }

  /// Whether \p Arm goes on to the mux's first target.
  PathCondition getTest(unsigned Arm) {
    ArrayRef<BasicBlock *> Targets = Mux.Arms[Arm].Targets;
    return {Targets.size() == 2 ? Ends[Arm]->getTerminator()->getOperand(0)
                                : B.getTrue(),
            Targets.front() != Mux.Targets.front()};
  }

  Value *mergeTests() {
    if (!Mux.RemovesJump)
      return Conds.front().Cond;
    for (unsigned Fixed : {0, 1}) {
      if (Mux.Arms[Fixed].Targets.size() == 2)
        continue;
      PathCondition Other = Conds[1 - Fixed], Test = getTest(1 - Fixed);
      return getTest(Fixed).Negated
                 ? createAnd(B, Other, Test)
                 : PathCondition{createAnd(B, Other, Test.inverse()), true}.get(
                       B);
    }
    return choose([&](unsigned Arm) { return getTest(Arm).get(B); });
  }

  Instruction *createExit(const Evidence &Merged) {
    if (Mux.Targets.size() == 2) {
      BranchInst *Br =
          B.CreateCondBr(mergeTests(), Mux.Targets[0], Mux.Targets[1]);
      addMark(*Br, Mark::MergedTest);
      if (Merged.Source != Evidence::Heuristic)
        setProbability(*Br, Merged.Prob);
      return Br;
    }
    if (Mux.Targets.front())
      return B.CreateBr(Mux.Targets.front());
    Value *Result = choose([&](unsigned Arm) {
      return cast<ReturnInst>(Ends[Arm]->getTerminator())->getReturnValue();
    });
    return Result ? B.CreateRet(Result) : B.CreateRetVoid();
  }

  void link(Instruction &Exit) {
    if (auto *Switch = dyn_cast<SwitchInst>(&Term);
        Switch && Switch->getDefaultDest() != Mux.Arms.front().Successor)
      Switch->getDefaultDest()->removePredecessor(Term.getParent(),
                                                  /*KeepOneInputPHIs=*/true);
    BasicBlock *Head = Term.getParent(), *Last = Head;
    auto JumpTo = [&](BasicBlock *Next) {
      Instruction *Old = Last->getTerminator();
      if (MDNode *LoopID = Old->getMetadata(LLVMContext::MD_loop))
        Exit.setMetadata(LLVMContext::MD_loop, LoopID);
      Old->eraseFromParent();
      BranchInst::Create(Next, Last);
    };
    for (auto [Arm, End] : zip_equal(Mux.Arms, Ends)) {
      if (Arm.Blocks.empty())
        continue;
      FoldSingleEntryPHINodes(Arm.Successor);
      JumpTo(Arm.Successor);
      Last = End;
    }
    JumpTo(Tail);
  }

  const BranchMux &Mux;
  Instruction &Term;
  ArrayRef<PathCondition> Conds;
  ArrayRef<BasicBlock *> Ends;
  BasicBlock *Tail;
  IRBuilder<> B;
  bool IsRequired = false, InLoop = false;
};

} // namespace

/// Merges \p BB with the blocks that only it leads to.
static void mergeChain(BasicBlock &BB) {
  while (BasicBlock *Next = BB.getSingleSuccessor())
    if (Next->getSinglePredecessor() != &BB || !MergeBlockIntoPredecessor(Next))
      break;
}

/// The selects outside the arms that \p Spec holds. Those inside were priced as
/// part of their arm.
static SmallVector<WeakVH> findUndecidedSelects(Function &F,
                                                const Speculator &Spec) {
  SmallVector<WeakVH> Selects;
  for (Instruction &I : instructions(F))
    if (isa<SelectInst>(I) && !Spec.isInArm(*I.getParent()))
      Selects.emplace_back(&I);
  return Selects;
}

Change IfConvertPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  if (F.size() == 1)
    return Change::None;
  const auto &Muxes = FAM.getResult<BranchMuxAnalysis>(F);
  auto &Plan = FAM.getResult<BranchPlanAnalysis>(F);
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  Plan.limit(mayRewrite);
  Plan.forEachVerdict(F, [&](const Verdict &V) {
    LLVM_DEBUG(V.print(dbgs()));
    emitRemark(ORE, V);
  });

  const auto &TTI = FAM.getResult<TargetIRAnalysis>(F);
  MemoryGuard Memory(F, TTI);
  FloatGuard Floats(TTI);
  Speculator Spec(FAM.getResult<ReadableAnalysis>(F),
                  FAM.getResult<DominatorTreeAnalysis>(F), Memory, Floats);
  SmallVector<unsigned> Chosen;
  for (auto [Index, Mux] : enumerate(Muxes.muxes()))
    if (Plan.isFlat(Index)) {
      assert(all_of(Muxes.getPrerequisites(Index),
                    [&](unsigned Inner) { return Plan.isFlat(Inner); }) &&
             "an arm keeps a branch");
      Chosen.push_back(Index);
      Spec.addArms(Mux);
    }
  if (Chosen.empty())
    return Change::None;
  NumFlattened += Chosen.size();
  const SmallVector<WeakVH> Undecided = findUndecidedSelects(F, Spec);
  Spec.strip();

  DenseMap<BasicBlock *, BasicBlock *> Tails;
  SmallSetVector<BasicBlock *, 16> Heads;
  for (unsigned Index : Chosen) {
    const BranchMux &Mux = Muxes.muxes()[Index];
    Instruction &Term = *Tails.lookup_or(Mux.Head, Mux.Head)->getTerminator();
    SmallVector<BasicBlock *, 2> Ends;
    for (const BranchMux::Arm &Arm : Mux.Arms) {
      BasicBlock *End = Arm.Blocks.empty() ? Mux.Head : Arm.Blocks.back();
      Ends.push_back(Tails.lookup_or(End, End));
    }
    SmallVector<PathCondition, 2> Conds = getConditions(Mux, Term);
    Spec.setConditions(Mux, Conds, Term);
    Tails[Mux.Head] = IfConverter(Mux, Term, Conds, Ends).build(Plan[Index]);
    Heads.insert(Mux.Head);
  }

  Spec.guard();
  SmallVector<WeakVH> Chains(reverse(Heads));
  for (Value *Head : Chains)
    if (Head)
      mergeChain(*cast<BasicBlock>(Head));
  for (Value *Head : Chains)
    if (auto *BB = cast_or_null<BasicBlock>(Head)) {
      finishMergedBlock(*BB);
      Floats.guardSelected(*BB);
    }
  const SmallPtrSet<const Value *, 16> Others(from_range, Undecided);
  for (Instruction &I : instructions(F))
    if (isa<SelectInst>(I) && !Others.contains(&I))
      addMark(I, Mark::StaysFlat);
  return Change::CFG;
}
