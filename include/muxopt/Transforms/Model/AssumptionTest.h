//===- AssumptionTest.h - One test of many assumptions --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MODEL_ASSUMPTIONTEST_H
#define MUXOPT_TRANSFORMS_MODEL_ASSUMPTIONTEST_H

#include "muxopt/Analysis/Folding.h"

namespace muxopt {

/// Tests many assumptions at once, in front of \p Before. \p Values are known
/// there. \p Loads come later, and are made again; that must be safe, and read
/// the same.
llvm::Value *createTest(llvm::ArrayRef<Assumption> Loads,
                        llvm::ArrayRef<Assumption> Values,
                        llvm::Instruction &Before);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MODEL_ASSUMPTIONTEST_H
