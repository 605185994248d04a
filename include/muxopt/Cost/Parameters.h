//===- Parameters.h - The constants of the cost model ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_PARAMETERS_H
#define MUXOPT_COST_PARAMETERS_H

#include "muxopt/Cost/Evidence.h"

namespace muxopt {

/// Parameters.def describes each of these.
namespace param {
#define MUXOPT_PARAMETER(Type, Name, ...) extern Type Name;
#include "muxopt/Cost/Parameters.def"
} // namespace param

enum class ConditionKind : uint8_t {
#define MUXOPT_PRIOR(Kind, ...) Kind,
#include "muxopt/Cost/Parameters.def"
};

/// What is guessed of a condition of which only the kind is known.
Evidence getPrior(ConditionKind Kind);

} // namespace muxopt

#endif // MUXOPT_COST_PARAMETERS_H
