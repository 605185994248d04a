//===- Reload.cpp - Loading a value again where it is needed --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In long straight-line code, GVN keeps every value that was once loaded or
/// stored in a virtual register until its last use. Most of them get spilled,
/// and a load with users all over the block can never go behind a branch. A
/// distant user gets a load of its own here, if memory still holds the value.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Transforms/Rewrites.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace muxopt;

/// A value unused for this many instructions is loaded again.
static constexpr unsigned MaxIdle = 48;

namespace {
struct Copy {
  /// An access to the value in memory, and the index up to which it stays
  /// there.
  Instruction *Access;
  unsigned ValidUntil;
  /// The latest load of the value, or the value itself, and its latest use.
  Value *Current;
  unsigned LastUse;
};
} // namespace

void muxopt::reloadDistantValues(BasicBlock &BB, MemoryOrder &Order) {
  if (!hasNItemsOrMore(BB, MaxIdle))
    return;
  SmallVector<Instruction *> Insts(make_pointer_range(BB));
  std::vector<unsigned> Limits = Order.findSinkLimits(Insts);
  DenseMap<const Value *, Copy> Copies;
  for (auto [Position, I] : enumerate(Insts)) {
    const unsigned Index = Position;
    Value *Held = isa<StoreInst>(I) ? I->getOperand(0) : I;
    for (Use &U : I->operands()) {
      auto It = isa<PHINode>(I) ? Copies.end() : Copies.find(U.get());
      if (It == Copies.end())
        continue;
      Copy &C = It->second;
      if (Index - C.LastUse > MaxIdle && Index <= C.ValidUntil &&
          MuxAdvisor::mayRewrite()) {
        IRBuilder<> B(I);
        C.Current = B.CreateAlignedLoad(U->getType(),
                                        getLoadStorePointerOperand(C.Access),
                                        getLoadStoreAlignment(C.Access));
      }
      C.LastUse = Index;
      U.set(C.Current);
    }
    // An address that had to be computed would cost a register in its turn.
    if (Limits[Index] > Index && isSimpleAccess(*I) && isa<Instruction>(Held) &&
        Held->getType()->isIntegerTy() &&
        !isa<Instruction>(Address::of(*I).Base)) {
      Copy &C = Copies.try_emplace(Held, Copy{I, 0, Held, Index}).first->second;
      if (Limits[Index] > C.ValidUntil) {
        C.Access = I;
        C.ValidUntil = Limits[Index];
      }
    }
  }
}
