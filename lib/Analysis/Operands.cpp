//===- Operands.cpp - A bounded look behind a value -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Operands.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

/// Every mux may start a search, so each must take constant time.
static constexpr unsigned MaxVisited = 32;

static std::optional<bool> dependsOn(const Value *V, ValuePredicate Matches) {
  SmallSetVector<const Value *, MaxVisited> Queue;
  Queue.insert(V);
  for (size_t Next = 0; Next != Queue.size(); ++Next) {
    if (Next == MaxVisited)
      return std::nullopt;
    if (Matches(Queue[Next]))
      return true;
    const auto *I = dyn_cast<Instruction>(Queue[Next]);
    if (I && !isa<PHINode>(I))
      Queue.insert_range(I->operand_values());
  }
  return false;
}

bool muxopt::mayDependOn(const Value *V, ValuePredicate Matches) {
  return dependsOn(V, Matches).value_or(true);
}

bool muxopt::mayDependOn(const Value *V, const Value *On) {
  return mayDependOn(V, [&](const Value *X) { return X == On; });
}

bool muxopt::mustDependOn(const Value *V, ValuePredicate Matches) {
  return dependsOn(V, Matches).value_or(false);
}

bool muxopt::mustDependOn(const Value *V, const Value *On) {
  return mustDependOn(V, [&](const Value *X) { return X == On; });
}
