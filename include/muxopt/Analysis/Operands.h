//===- Operands.h - A bounded look behind a value -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_OPERANDS_H
#define MUXOPT_ANALYSIS_OPERANDS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"

namespace muxopt {

/// Whether \p Matches accepts \p V or a near operand of it. Does not look
/// through phis, so it stays within one round of a loop.
inline bool dependsOn(const llvm::Value *V,
                      llvm::function_ref<bool(const llvm::Value *)> Matches) {
  constexpr unsigned MaxVisited = 24;
  llvm::SmallVector<const llvm::Value *, MaxVisited> Queue{V};
  for (size_t Next = 0; Next != Queue.size() && Next != MaxVisited; ++Next) {
    if (Matches(Queue[Next]))
      return true;
    const auto *I = llvm::dyn_cast<llvm::Instruction>(Queue[Next]);
    if (I && !llvm::isa<llvm::PHINode>(I))
      llvm::append_range(Queue, I->operand_values());
  }
  return false;
}

inline bool dependsOn(const llvm::Value *V, const llvm::Value *On) {
  return dependsOn(V, [&](const llvm::Value *X) { return X == On; });
}

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_OPERANDS_H
