//===- CarryLoads.cpp - Choose an element along with its index ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     %best = phi [0, ...], [%next, ...]     %best = phi [0, ...], [%next,
///     ...] %old  = load a[%best]                  %old  = phi [a[0], ...],
///     [%top, ...] %new  = load a[%i]                =>   %new  = load a[%i]
///     %next = select %c, %i, %best           %top  = select %c, %new, %old
///                                            %next = select %c, %i, %best
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/CarriedLoads.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Mux/Passes.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-carry-loads"

STATISTIC(NumCarried, "Number of elements carried around a loop");

/// Loads the element of the first index at the end of \p Preheader.
static Value *loadFirstElement(const CarriedLoad &Carried,
                               BasicBlock &Preheader) {
  ValueToValueMapTy Copies;
  Copies[Carried.Best] = Carried.Best->getIncomingValueForBlock(&Preheader);
  auto Copy = [&](const Instruction *I) {
    Instruction *New = I->clone();
    New->insertBefore(Preheader.getTerminator()->getIterator());
    New->dropUnknownNonDebugMetadata();
    New->dropLocation();
    RemapInstruction(New, Copies,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    return Copies[I] = New;
  };
  for_each(Carried.AddressCode, Copy);
  return Copy(Carried.First);
}

namespace {

/// Gives the best index, and each mux that chooses it, a twin for the element.
class Carrier {
public:
  Carrier(const CarriedLoad &Carried, BasicBlock &Preheader)
      : Carried(Carried), Preheader(Preheader), B(Preheader.getContext()) {}

  /// Adds to \p Replacements the new value of each load.
  void run(SmallVectorImpl<std::pair<LoadInst *, Value *>> &Replacements) {
    PHINode *Best = createTwin(*Carried.Best);
    for (Instruction *Mux : Carried.Muxes) {
      if (auto *Phi = dyn_cast<PHINode>(Mux)) {
        fillTwin(*Phi, *createTwin(*Phi));
        continue;
      }
      B.SetInsertPoint(Mux);
      Value *IfTrue = getElement(Mux->getOperandUse(1));
      Value *IfFalse = getElement(Mux->getOperandUse(2));
      Twins[Mux] = createSelectLike(B, *Mux, IfTrue, IfFalse);
    }
    fillTwin(*Carried.Best, *Best);
    for (auto [Load, Index] : Carried.Reloads)
      Replacements.emplace_back(Load, Twins.at(Index));
  }

private:
  PHINode *createTwin(PHINode &Index) {
    B.SetInsertPoint(&Index);
    PHINode *Twin = B.CreatePHI(Carried.First->getType(),
                                Index.getNumIncomingValues(), "element");
    Twins[&Index] = Twin;
    return Twin;
  }

  void fillTwin(const PHINode &Index, PHINode &Twin) {
    for (auto [U, From] : zip_equal(Index.incoming_values(), Index.blocks()))
      Twin.addIncoming(From == &Preheader ? loadFirstElement(Carried, Preheader)
                                          : getElement(U),
                       From);
  }

  Value *getElement(const Use &Index) {
    if (LoadInst *Load = Carried.Candidates.lookup(Index))
      return Load;
    return Twins.at(Index);
  }

  const CarriedLoad &Carried;
  BasicBlock &Preheader;
  IRBuilder<> B;
  DenseMap<const Value *, Value *> Twins;
};

} // namespace

Change CarryLoadsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  if (F.size() == 1 || F.hasOptSize())
    return Change::None;
  Change Result = Change::None;
  SmallVector<std::pair<LoadInst *, Value *>> Replacements;
  for (const CarriedLoad &Carried : FAM.getResult<CarriedLoadAnalysis>(F)) {
    if (!mayRewrite())
      continue;
    Result = Change::CFG;
    BasicBlock *Preheader = getOrInsertPreheader(*Carried.L, FAM);
    if (!Preheader)
      continue;
    Carrier(Carried, *Preheader).run(Replacements);
    ++NumCarried;
  }
  // One search may take its candidates from loads that another replaces.
  SmallVector<WeakTrackingVH> Dead;
  for (auto [Load, Element] : Replacements) {
    Load->replaceAllUsesWith(Element);
    Dead.emplace_back(Load);
  }
  RecursivelyDeleteTriviallyDeadInstructions(Dead);
  return Result;
}
