//===- SplitLoads.cpp - Loads from a choice of fields ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM turns `c ? m.a : m.b` into one load from a selected address. That hides
/// which bytes are read, so the load can pass no store, and `m.a = c ? d : m.a`
/// is not seen to hold its value. Where every field is readable, it is undone.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "muxopt/Transforms/Mux/Utils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-split-loads"

STATISTIC(NumSplit, "Number of loads from selected addresses split");

static constexpr unsigned MaxDepth = 4;

/// Two loads are longer than one, so they are made only to be branched between.
static bool isPredictable(const SelectInst &Select) {
  std::optional<Outcome> Odds = getOutcome(Select);
  return Odds && Odds->Miss <= param::MaxSplitMiss;
}

namespace {

/// Walks the tree of selects behind one load's address.
class Splitter {
public:
  explicit Splitter(LoadInst &Load)
      : Load(Load), DL(Load.getDataLayout()), B(&Load) {}

  /// With \p Emit, returns the load's value. Without, only says whether it
  /// could by returning something.
  Value *visit(Value *Ptr, int64_t Offset, bool Emit, unsigned Depth = 0) {
    if (Depth > MaxDepth)
      return nullptr;
    const Address A = Address::at(Ptr, /*Size=*/0, DL);
    Ptr = const_cast<Value *>(A.Base);
    Offset += A.Offset;
    if (auto *Select = dyn_cast<SelectInst>(Ptr))
      return choose(*Select, Emit, Depth, [&](Value *Side) {
        return visit(Side, Offset, Emit, Depth + 1);
      });
    Value *Base = nullptr, *Index = nullptr;
    if (match(Ptr, m_PtrAdd(m_Value(Base), m_Value(Index))))
      return visitIndex(Base, Offset, Index, Emit, Depth);

    auto *Arg = dyn_cast<Argument>(Ptr);
    const Address Field{Arg, Offset, Address::of(Load).Size};
    if (!Arg || Depth == 0 || Arg->getType() != Load.getPointerOperandType() ||
        !Field.isWithin(getReadableBytes(*Arg)))
      return nullptr;
    return Emit ? B.CreateAlignedLoad(Load.getType(), createPointer(B, Field),
                                      Align(1))
                : Ptr;
  }

private:
  Value *visitIndex(Value *Base, int64_t Offset, Value *Index, bool Emit,
                    unsigned Depth) {
    if (auto *C = dyn_cast<ConstantInt>(Index);
        C && C->getValue().isSignedIntN(32))
      return visit(Base, Offset + C->getSExtValue(), Emit, Depth);
    auto *Select = dyn_cast<SelectInst>(Index);
    if (!Select || Depth > MaxDepth)
      return nullptr;
    return choose(*Select, Emit, Depth, [&](Value *Side) {
      return visitIndex(Base, Offset, Side, Emit, Depth + 1);
    });
  }

  Value *choose(SelectInst &Select, bool Emit, unsigned Depth,
                function_ref<Value *(Value *)> Visit) {
    Value *IfTrue =
        Depth || isPredictable(Select) ? Visit(Select.getTrueValue()) : nullptr;
    Value *IfFalse = IfTrue ? Visit(Select.getFalseValue()) : nullptr;
    if (!Emit)
      return IfFalse;
    SelectInst *New = createSelectLike(B, Select, IfTrue, IfFalse);
    setMark(*New, Mark::StaysFlat, nullptr);
    return New;
  }

  LoadInst &Load;
  const DataLayout &DL;
  IRBuilder<> B;
};

} // namespace

Change SplitLoadsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->isSimple() && Load->getType()->isIntegerTy() &&
        Splitter(*Load).visit(Load->getPointerOperand(), 0, /*Emit=*/false) &&
        FAM.getResult<ReadableAnalysis>(F).hasNoFreeSinceEntry(I) &&
        mayRewrite())
      Loads.push_back(Load);
  SmallVector<WeakTrackingVH> Dead;
  for (LoadInst *Load : Loads) {
    Load->replaceAllUsesWith(
        Splitter(*Load).visit(Load->getPointerOperand(), 0, /*Emit=*/true));
    Dead.emplace_back(Load);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  NumSplit += Loads.size();
  return Loads.empty() ? Change::None : Change::Instructions;
}
