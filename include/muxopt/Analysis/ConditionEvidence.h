//===- ConditionEvidence.h - The best evidence on a condition -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_CONDITIONEVIDENCE_H
#define MUXOPT_ANALYSIS_CONDITIONEVIDENCE_H

#include "muxopt/Cost/Evidence.h"

namespace llvm {
class Instruction;
class LoopInfo;
} // namespace llvm

namespace muxopt {

/// For a branch, switch or select. The first source that there is wins: a hint,
/// a measurement, odds that the source states, PGO's weights, and a guess.
Evidence getEvidence(const llvm::Instruction &Site, const llvm::LoopInfo &LI,
                     bool IsFrontendBound = false);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_CONDITIONEVIDENCE_H
