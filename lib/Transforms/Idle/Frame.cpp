//===- Frame.cpp - Values that outlast a slice ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Idle/Frame.h"

using namespace llvm;
using namespace muxopt;

static constexpr uint64_t MaxAlignment = 8;

SliceContents::SliceContents(const SegmentPlan &Plan, const Slice &S) {
  SmallSetVector<Instruction *, 32> All;
  for (unsigned N : S.Nodes) {
    const Dependences::Node &Node = Plan.Graph.nodes()[N];
    All.insert_range(concat<Instruction *const>(Node.Own, Node.Repeated));
    if (Node.Own.size() == 1 && Node.Own.front()->isTerminator())
      Lent.insert(Node.Own.front());
  }

  SmallPtrSet<const BasicBlock *, 16> Seen;
  auto NeedBranch = [&](Instruction *Branch) {
    Lent.erase(Branch);
    if (All.insert(Branch))
      Borrowed.insert(Branch);
  };
  for (size_t Next = 0; Next != All.size(); ++Next) {
    Instruction *I = All[Next];
    if (Seen.insert(I->getParent()).second)
      for_each(Plan.Code.getControllers(I->getParent()), NeedBranch);
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (BasicBlock *Pred : Phi->blocks()) {
        if (Pred->getTerminator()->getNumSuccessors() > 1)
          NeedBranch(Pred->getTerminator());
        else
          All.insert(Pred->getTerminator());
      }
  }

  for (Instruction *I : All) {
    if (Borrowed.contains(I)) {
      Imports.insert(I);
      continue;
    }
    for (Value *Operand : I->operand_values())
      if (Value *V = stripOffset(Operand);
          isa<Argument>(V) ||
          (isa<Instruction>(V) && !All.contains(cast<Instruction>(V))))
        Imports.insert(V);
  }
  Insts = to_vector(All);
  sort(Insts, [&](Instruction *A, Instruction *B) {
    return Plan.Graph.getPosition(A) < Plan.Graph.getPosition(B);
  });
  for (Instruction *I : Insts)
    if (Blocks.empty() || Blocks.back() != I->getParent())
      Blocks.push_back(I->getParent());
}

void Frame::add(Value *V, const DataLayout &DL) {
  Type *Ty = isa<BranchInst, SwitchInst>(V)
                 ? cast<User>(V)->getOperand(0)->getType()
                 : V->getType();
  const uint32_t Size = DL.getTypeStoreSize(Ty);
  const uint32_t Offset =
      alignTo(Bytes, std::clamp<uint64_t>(PowerOf2Ceil(Size), 1, MaxAlignment));
  if (Cells.try_emplace(V, Cell{Offset, Size, Ty}).second)
    Bytes = Offset + Size;
}

Frame::Frame(const SegmentPlan &Plan, ArrayRef<SliceContents> Slices) {
  const DataLayout &DL = Plan.Code.End->getDataLayout();
  for (const SegmentBases::Base &B : Plan.Graph.getBases().all())
    if (B.From == idle::Base::Input) {
      Inputs.insert(B.Pointer);
      add(B.Pointer, DL);
    } else if (B.From == idle::Base::Local) {
      Locals[B.Pointer] = 0;
    }
  KeyBytes = Bytes;

  SmallPtrSet<Value *, 32> Shared(from_range, Plan.Graph.getOutputs());
  for (const SliceContents &S : Slices)
    for (Value *V : S.Imports)
      if (Plan.Graph.contains(V))
        Shared.insert(V);
      else if (!Locals.contains(V) && Inputs.insert(V))
        add(V, DL);
  InputBytes = Bytes;

  // Only lines that hold inputs are compared on entry. What one slice writes
  // lies together, so that few are compared after it.
  Bytes = alignTo(Bytes, idle::LineBytes);
  for (auto &[Local, Offset] : Locals) {
    Offset = Bytes;
    Bytes += alignTo(*cast<AllocaInst>(Local)->getAllocationSize(DL),
                     idle::LineBytes);
  }
  for (const Slice &S : Plan.Slices)
    for (unsigned N : S.Nodes)
      for (Instruction *I : Plan.Graph.nodes()[N].Own)
        if (Shared.contains(I))
          add(I, DL);
  Bytes = alignTo(Bytes, idle::LineBytes);
}

static Align getAlign(Frame::Cell C) {
  return commonAlignment(Align(MaxAlignment), C.Offset);
}

LoadInst *Frame::load(IRBuilderBase &B, Value *Start, Value *V) const {
  const Cell &C = Cells.at(V);
  return B.CreateAlignedLoad(
      C.Ty, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Start, C.Offset),
      getAlign(C));
}

void Frame::store(IRBuilderBase &B, Value *Start, Value *V,
                  Value *Contents) const {
  const Cell &C = Cells.at(V);
  B.CreateAlignedStore(
      Contents, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Start, C.Offset),
      getAlign(C));
}
