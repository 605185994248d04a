//===- ConditionKinds.h - Guesses from the code of a condition ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_CONDITIONKINDS_H
#define MUXOPT_ANALYSIS_CONDITIONKINDS_H

#include "muxopt/Cost/Evidence.h"

namespace llvm {
class Instruction;
class LoopInfo;
} // namespace llvm

namespace muxopt {

/// Works out the kind of a branch's, switch's or select's condition, and
/// returns what Cost/Parameters.def guesses of that kind.
Evidence guessEvidence(const llvm::Instruction &Site, const llvm::LoopInfo &LI);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_CONDITIONKINDS_H
