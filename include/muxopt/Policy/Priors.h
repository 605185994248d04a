//===- Priors.h - Guesses from the shape of a condition -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_POLICY_PRIORS_H
#define MUXOPT_POLICY_PRIORS_H

#include "muxopt/Policy/CostModel.h"

namespace llvm {
class Instruction;
class LoopInfo;
} // namespace llvm

namespace muxopt {

/// Guesses how the condition of a branch, switch or select behaves.
Evidence guessFromShape(const llvm::Instruction &Site,
                        const llvm::LoopInfo &LI);

} // namespace muxopt

#endif // MUXOPT_POLICY_PRIORS_H
