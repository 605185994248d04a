//===- ConditionFeatures.h - Reading the code of a condition --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_CONDITIONFEATURES_H
#define MUXOPT_ANALYSIS_CONDITIONFEATURES_H

#include "muxopt/Cost/Features.h"

namespace llvm {
class Instruction;
class LoopInfo;
class Value;
} // namespace llvm

namespace muxopt {

struct ConditionFeatures {
  FeatureSet Features;
  /// A prior gives the odds of one outcome, however the test is spelled: the
  /// loop ends, the record is broken, the values are equal, or the first is
  /// less. This says that the condition is false then.
  bool IsNegated = false;
};

/// \p Cond is the condition of the branch, switch or select \p Site, or one of
/// the tests that it joins.
ConditionFeatures getFeatures(const llvm::Value *Cond,
                              const llvm::Instruction &Site,
                              const llvm::LoopInfo &LI);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_CONDITIONFEATURES_H
