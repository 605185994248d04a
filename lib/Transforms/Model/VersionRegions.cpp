//===- VersionRegions.cpp - One test for a run of steady branches ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A hardware model tests thousands of enables that are all but never set. A
/// steady path gets a copy with no branches, behind one test of all its guards.
/// The original blocks stay as the slow path.
///
///     First -> B1 -> B2 -> Last          First ---> copy of B1, B2 ---> Last
///         \   /  \  /  \  /         =>       \                          /
///          C0     C1    C2                    `--> the blocks as before
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Regions.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Transforms/Model/AssumptionTest.h"
#include "muxopt/Transforms/Rewrites.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace muxopt;

void muxopt::makeShortcut(
    const SteadyPath &Path, double Prob, const DominatorTree &DT,
    function_ref<void(Instruction &, Instruction &)> OnCopy) {
  BasicBlock *First = Path.Blocks.front(), *Last = Path.Blocks.back();
  ArrayRef<BasicBlock *> Between =
      ArrayRef(Path.Blocks).drop_front().drop_back();
  DenseMap<const Value *, Value *> Copies;
  SmallVector<Assumption> Known, ToLoad;
  for (auto [I, Usual] : Path.Guards) {
    Copies[I] = Usual;
    (is_contained(Between, I->getParent()) ? ToLoad : Known)
        .emplace_back(I, Usual);
  }
  auto GetCopy = [&](Value *V) { return Copies.lookup_or(V, V); };

  BasicBlock *Fast =
      BasicBlock::Create(First->getContext(), "mux.steady", First->getParent(),
                         First->getNextNode());
  for (auto [Previous, BB] : zip(Path.Blocks, Between))
    for (Instruction &I : drop_end(*BB)) {
      if (Copies.contains(&I))
        continue;
      Value *Copy = nullptr;
      SmallVector<Value *, 3> Operands(map_range(I.operand_values(), GetCopy));
      if (auto *Phi = dyn_cast<PHINode>(&I))
        Copy = GetCopy(Phi->getIncomingValueForBlock(Previous));
      else if (!I.mayReadOrWriteMemory())
        Copy = simplifyWith(I, Operands);
      // Simplification may look through an operand and find an original.
      if (!Copy ||
          (!isa<PHINode>(I) && isa<Instruction>(Copy) &&
           is_contained(Between, cast<Instruction>(Copy)->getParent()))) {
        Instruction *Clone = I.clone();
        for (auto [U, Operand] : zip_equal(Clone->operands(), Operands))
          U.set(Operand);
        Clone->insertInto(Fast, Fast->end());
        OnCopy(I, *Clone);
        Copy = Clone;
      }
      Copies[&I] = Copy;
    }

  Instruction *Term = First->getTerminator();
  Value *IsSteady = createEarlyTest(ToLoad, Known, *Term);
  BasicBlock *Slow = First->splitBasicBlock(Term, "mux.unsteady");
  First->getTerminator()->eraseFromParent();
  IRBuilder<> B(First);
  B.SetCurrentDebugLocation(Term->getDebugLoc());
  setProbability(*B.CreateCondBr(IsSteady, Fast, Slow), Prob);

  // What the path defines and later code uses now has two definitions.
  for (PHINode &Phi : Last->phis())
    Phi.addIncoming(GetCopy(Phi.getIncomingValueForBlock(
                        Between.empty() ? Slow : Between.back())),
                    Fast);
  B.SetInsertPoint(Fast);
  B.CreateBr(Last);
  for (BasicBlock *BB : Between)
    for (Instruction &I : *BB) {
      PHINode *Phi = nullptr;
      for (Use *U : to_vector(make_pointer_range(I.uses()))) {
        auto *User = cast<Instruction>(U->getUser());
        BasicBlock *Where = isa<PHINode>(User)
                                ? cast<PHINode>(User)->getIncomingBlock(*U)
                                : User->getParent();
        if (!DT.getNode(Where) || !DT.dominates(Last, Where))
          continue;
        if (!Phi) {
          Phi = PHINode::Create(I.getType(), 2, "", Last->begin());
          for (BasicBlock *Pred : predecessors(Last))
            Phi->addIncoming(Pred == Fast ? GetCopy(&I) : &I, Pred);
        }
        U->set(Phi);
      }
    }

  finishMergedBlock(*Fast);
}
