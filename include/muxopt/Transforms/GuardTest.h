//===- GuardTest.h - Testing that values are as usual ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_GUARDTEST_H
#define MUXOPT_TRANSFORMS_GUARDTEST_H

#include "muxopt/Analysis/Folding.h"

namespace muxopt {

/// Tests one value, just after it is computed.
llvm::Value *createTest(Assumption Guard);

/// Whether \p I is a load whose address is known from the function's start.
bool canTestEarly(const llvm::Instruction &I);

/// Tests many loads at once, by loading them again in front of \p Before. They
/// must all be sure to run, and to read what they would read there.
llvm::Value *createEarlyTest(llvm::ArrayRef<Assumption> Guards, llvm::Instruction &Before);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_GUARDTEST_H
