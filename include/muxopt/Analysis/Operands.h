//===- Operands.h - A bounded look behind a value -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A value depends on itself, its operands, theirs, and so on. The search does
/// not look through phis, so it stays within one iteration of a loop.
///
/// It gives up on a large expression, and then the answer is unknown. There is
/// a function for each way to round that: call the one whose answer is safe.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_OPERANDS_H
#define MUXOPT_ANALYSIS_OPERANDS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Value;
} // namespace llvm

namespace muxopt {

using ValuePredicate = llvm::function_ref<bool(const llvm::Value *)>;

/// False only if \p V depends on nothing that \p Matches accepts.
bool mayDependOn(const llvm::Value *V, ValuePredicate Matches);
bool mayDependOn(const llvm::Value *V, const llvm::Value *On);

/// True only if \p V depends on something that \p Matches accepts.
bool mustDependOn(const llvm::Value *V, ValuePredicate Matches);
bool mustDependOn(const llvm::Value *V, const llvm::Value *On);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_OPERANDS_H
