//===- SharedCalls.h - Calls that all arms make ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A call cannot run early, but if every arm makes it, it need not: it runs
/// once, after what the arms do before it and before what they do after it.
///
///     if (C) put(P, 1); else put(Q, 2);    =>    put(C ? P : Q, C ? 1 : 2);
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_SHAREDCALLS_H
#define MUXOPT_ANALYSIS_SHAREDCALLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class CallInst;
class Instruction;
} // namespace llvm

namespace muxopt {

/// One call from each arm of a mux.
using SharedCall = llvm::SmallVector<llvm::CallInst *, 2>;

/// Whether \p I is a call, a copy or a fill that could be merged with its like.
bool isShareable(const llvm::Instruction &I);

/// Whether one call with selected arguments can stand for all of \p Calls.
bool canShare(llvm::ArrayRef<llvm::CallInst *> Calls);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_SHAREDCALLS_H
