//===- VersionRegions.cpp - Specialize regions behind one test ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The region's path is copied into one block, less all that folds. The
/// original code stays as the general version.
///
///       before                    before; test
///         |                        /        \
///       region        =>    specialized    region
///         |                        \        /
///       after                       after
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Regions.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Model/AssumptionTest.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-version-regions"

STATISTIC(NumRegions, "Number of regions specialized");
STATISTIC(NumAssumed, "Number of values assumed in them");

namespace {

class RegionVersioner {
public:
  explicit RegionVersioner(const Region &R)
      : R(R), Head(R.Path.front()->getParent()) {}

  void run() {
    Instruction *Final = R.Path.back();
    BasicBlock *Exit = R.Last->splitBasicBlock(
        Final->isTerminator() ? &R.Last->front() : Final->getNextNode(),
        "mux.rejoin");
    BasicBlock *General = Head->splitBasicBlock(R.Path.front(), "mux.general");
    Special = BasicBlock::Create(Head->getContext(), "mux.special",
                                 Head->getParent(), General);
    addTest(*General);
    copyPath();
    BranchInst::Create(Exit, Special)->setDebugLoc(Final->getDebugLoc());
    mergeValues();
    finishMergedBlock(*Special);
  }

private:
  Value *getCopy(Value *V) const {
    Value *Copy = Copies.lookup(V);
    return Copy ? Copy : V;
  }

  void addTest(BasicBlock &General) {
    SmallVector<Assumption> Loads, Values;
    for (const Assumption &A : R.Special.Assumptions) {
      (is_contained(R.Path, A.Inst) ? Loads : Values).push_back(A);
      Copies[A.Inst] = A.Dominant.Value;
    }
    Instruction *Jump = Head->getTerminator();
    Value *Holds = createTest(Loads, Values, *Jump);
    setProbability(*IRBuilder<>(Jump).CreateCondBr(Holds, Special, &General),
                   R.Special.getOdds().Prob);
    Jump->eraseFromParent();
  }

  /// Such an address costs nothing where it is used, but a phi of two would.
  bool isSharedAddress(const Instruction &I) const {
    return isa<GetElementPtrInst>(I) &&
           none_of(I.operand_values(), IsaPred<Instruction>);
  }

  void copyPath() {
    ValueMapper Mapper(Copies,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    const BasicBlock *CameFrom = nullptr;
    for (Instruction *I : R.Path) {
      if (I->isTerminator()) {
        assert((cast<BranchInst>(I)->isUnconditional() ||
                R.Special.Folds.contains(I)) &&
               "the path is not sure to be taken");
        CameFrom = I->getParent();
      } else if (auto *Phi = dyn_cast<PHINode>(I)) {
        Copies[I] = getCopy(Phi->getIncomingValueForBlock(CameFrom));
      } else if (Value *To = R.Special.Folds.lookup(I)) {
        Copies[I] = getCopy(To);
      } else if (isSharedAddress(*I)) {
        I->moveBefore(Head->getTerminator()->getIterator());
      } else if (!Copies.count(I)) {
        Instruction *Copy = I->clone();
        Copy->insertInto(Special, Special->end());
        Mapper.remapInstruction(*Copy);
        Copies[I] = Copy;
      }
      // The general version runs only when training's values have failed.
      setMark(*I, Mark::DominantValue, nullptr);
    }
  }

  /// What the path defines and later code uses now has two definitions.
  void mergeValues() {
    SSAUpdater SSA;
    for (Instruction *I : R.Path) {
      if (I->getParent() == Head)
        continue;
      auto Outside = to_vector(
          make_filter_range(make_pointer_range(I->uses()), [&](const Use *U) {
            return isa<PHINode>(U->getUser()) ||
                   cast<Instruction>(U->getUser())->getParent() !=
                       I->getParent();
          }));
      if (Outside.empty())
        continue;
      SSA.Initialize(I->getType(), I->getName());
      SSA.AddAvailableValue(I->getParent(), I);
      SSA.AddAvailableValue(Special, getCopy(I));
      for (Use *U : Outside)
        SSA.RewriteUse(*U);
      SSA.UpdateDebugValues(I);
    }
  }

  const Region &R;
  BasicBlock *Head, *Special = nullptr;

  ValueToValueMapTy Copies;
};

} // namespace

Change VersionRegionsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  if (neverRan(F))
    return Change::None;
  SmallVector<const Region *> Chosen;
  for (const Region &R : FAM.getResult<RegionAnalysis>(F).regions()) {
    if (!mayRewrite())
      continue;
    Chosen.push_back(&R);
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemark("muxopt", "VersionedRegion", R.Path.front())
             << "specialized " << ore::NV("Instructions", R.Path.size())
             << " instructions behind one test of "
             << ore::NV("Values", R.Special.Assumptions.size())
             << " values that did not vary in training";
    });
    LLVM_DEBUG(dbgs() << "versioning from" << *R.Path.front() << '\n');
    NumAssumed += R.Special.Assumptions.size();
  }
  NumRegions += Chosen.size();
  // A region may assume a value that an earlier one is about to give two
  // definitions, so the later goes first.
  for (const Region *R : reverse(Chosen))
    RegionVersioner(*R).run();
  return Chosen.empty() ? Change::None : Change::CFG;
}
