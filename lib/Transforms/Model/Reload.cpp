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
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Measurements.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Model/Passes.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-reload"

STATISTIC(NumReloads, "Number of values loaded again");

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

static bool reloadDistantValues(BasicBlock &BB, MemoryOrder &Order) {
  bool Changed = false;
  SmallVector<Instruction *> Insts(make_pointer_range(BB));
  std::vector<unsigned> Limits = Order.findSinkLimits(Insts);
  DenseMap<const Value *, Copy> Copies;
  for (auto [Position, I] : enumerate(Insts)) {
    const unsigned Index = Position;
    Value *InMemory = isa<StoreInst>(I) ? I->getOperand(0) : I;
    for (Use &U : I->operands()) {
      auto It = isa<PHINode>(I) ? Copies.end() : Copies.find(U.get());
      if (It == Copies.end())
        continue;
      Copy &C = It->second;
      if (Index - C.LastUse > param::ReloadDistance && Index <= C.ValidUntil &&
          mayRewrite()) {
        IRBuilder<> B(I);
        LoadInst *Load = B.CreateAlignedLoad(
            U->getType(), getLoadStorePointerOperand(C.Access),
            getLoadStoreAlignment(C.Access));
        setMark(*Load, Mark::DominantValue,
                getMark(*cast<Instruction>(U), Mark::DominantValue));
        C.Current = Load;
        ++NumReloads;
        Changed = true;
      }
      C.LastUse = Index;
      U.set(C.Current);
    }
    // An address that had to be computed would cost a register in its turn.
    if (Limits[Index] > Index && isSimpleAccess(*I) &&
        isa<Instruction>(InMemory) && InMemory->getType()->isIntegerTy() &&
        !isa<Instruction>(Address::of(*I).Base)) {
      Copy &C = Copies.try_emplace(InMemory, Copy{I, 0, InMemory, Index})
                    .first->second;
      if (Limits[Index] > C.ValidUntil) {
        C.Access = I;
        C.ValidUntil = Limits[Index];
      }
    }
  }
  return Changed;
}

Change ReloadPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  bool Changed = false;
  if (!neverRan(F))
    for (BasicBlock &BB : F)
      if (hasNItemsOrMore(BB, param::ReloadDistance))
        Changed |=
            reloadDistantValues(BB, FAM.getResult<MemoryOrderAnalysis>(F));
  return Changed ? Change::Instructions : Change::None;
}
