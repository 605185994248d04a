//===- WriteBacks.cpp - Avoiding a cfcmov bug in LLVM 22 ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// With APX's `cf`, LLVM 22 selects `*p = c ? x : *p` as a conditional store.
/// It overlooks that the load may extend a narrower value, so
///
///     *p = c ? x : *p & 0xff;
///
/// leaves the upper bytes of `*p` as they were. Flattening makes such code
/// common. The fold skips volatile stores, which are otherwise the same.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/Transforms/Guard.h"
#include "muxopt/Transforms/Rewrites.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace muxopt;

/// Whether \p V could become an extending load from where \p Store writes.
static bool mayNarrowReload(const Value *V, const StoreInst &Store) {
  if (!isa<CastInst, BinaryOperator>(V))
    return false;
  const auto *Load = dyn_cast<LoadInst>(cast<Instruction>(V)->getOperand(0));
  if (!Load)
    return false;
  Address From = Address::of(*Load), To = Address::of(Store);
  // Different base values can still be one address once GEPs are lowered.
  return From.Base != To.Base || From.Offset == To.Offset;
}

void muxopt::protectWriteBacks(Function &F, const MemoryGuard &Memory) {
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && Store->isSimple() && Memory.hasConditionalForm(I) &&
        dependsOn(Store->getValueOperand(),
                  [](const Value *V) {
                    return isa<SelectInst, CallBase, CmpInst>(V) ||
                           V->getType()->isIntegerTy(1);
                  }) &&
        dependsOn(Store->getValueOperand(),
                  [&](const Value *V) { return mayNarrowReload(V, *Store); }))
      Store->setVolatile(true);
}
