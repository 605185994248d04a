//===- Frame.h - Values that outlast a slice ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_IDLE_FRAME_H
#define MUXOPT_TRANSFORMS_IDLE_FRAME_H

#include "muxopt/Analysis/Idle/IdlePlan.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace muxopt {

/// The instructions and blocks that one slice needs of its segment.
struct SliceContents {
  SliceContents(const SegmentPlan &Plan, const Slice &S);

  /// In the segment's order. Its own and repeated instructions, and the
  /// branches around them.
  llvm::SmallVector<llvm::Instruction *> Insts;
  /// The branches among those whose conditions other slices compute.
  llvm::SmallPtrSet<const llvm::Instruction *, 8> Borrowed;
  /// Those that only compute a condition for other slices.
  llvm::SmallPtrSet<const llvm::Instruction *, 8> Lent;
  /// In the segment's order.
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  /// What it takes from other slices, or from before the segment. A branch
  /// stands for its condition.
  llvm::SmallSetVector<llvm::Value *, 8> Imports;
};

/// The layout of a segment's frame; see idle::Segment.
class Frame {
public:
  Frame(const SegmentPlan &Plan, llvm::ArrayRef<SliceContents> Slices);

  struct Cell {
    uint32_t Offset, Size;
    llvm::Type *Ty;
  };
  bool contains(llvm::Value *V) const { return Cells.contains(V); }
  Cell get(llvm::Value *V) const { return Cells.lookup(V); }

  /// The key, and then the other inputs.
  llvm::ArrayRef<llvm::Value *> getInputs() const {
    return Inputs.getArrayRef();
  }
  /// The input that a slice gets in a register, or null.
  llvm::Value *getFirst() const { return KeyBytes ? Inputs.front() : nullptr; }

  llvm::LoadInst *load(llvm::IRBuilderBase &B, llvm::Value *Start,
                       llvm::Value *V) const;
  void store(llvm::IRBuilderBase &B, llvm::Value *Start, llvm::Value *V,
             llvm::Value *Contents) const;

  uint32_t KeyBytes = 0, InputBytes = 0, Bytes = 0;
  /// The offset of each local variable that lives here.
  llvm::MapVector<llvm::Value *, uint32_t> Locals;

private:
  void add(llvm::Value *V, const llvm::DataLayout &DL);

  llvm::SmallSetVector<llvm::Value *, 8> Inputs;
  llvm::DenseMap<llvm::Value *, Cell> Cells;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_IDLE_FRAME_H
