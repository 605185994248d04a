//===- AssumptionTest.h - Testing that values are as usual ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MODEL_ASSUMPTIONTEST_H
#define MUXOPT_TRANSFORMS_MODEL_ASSUMPTIONTEST_H

#include "muxopt/Analysis/Folding.h"

namespace muxopt {

/// Tests one value, just after it is computed.
llvm::Value *createTest(Assumption Guard);

/// Tests many values at once, in front of \p Before. \p Values are known there.
/// \p Loads come later, and are made again; that must be safe, and read the
/// same.
llvm::Value *createEarlyTest(llvm::ArrayRef<Assumption> Loads,
                             llvm::ArrayRef<Assumption> Values,
                             llvm::Instruction &Before);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MODEL_ASSUMPTIONTEST_H
