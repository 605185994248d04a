//===- ConditionKinds.h - Guesses from the shape of a condition -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_CONDITIONKINDS_H
#define MUXOPT_ANALYSIS_CONDITIONKINDS_H

#include "muxopt/Cost/Decision.h"
#include <optional>

namespace llvm {
class BranchInst;
class Instruction;
class LoopInfo;
} // namespace llvm

namespace muxopt {

/// Guesses how the condition of a branch, switch or select behaves.
Evidence guessEvidence(const llvm::Instruction &Site, const llvm::LoopInfo &LI);

/// In generated models most of the design is idle at any time: enables are off,
/// and decoders do not match. Returns the chance that \p Br is true, if its
/// shape shows which side is the idle one.
std::optional<double> guessIdleSide(const llvm::BranchInst &Br);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_CONDITIONKINDS_H
