//===- Parameters.h - The constants of the cost model ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_PARAMETERS_H
#define MUXOPT_COST_PARAMETERS_H

namespace muxopt {

/// Parameters.def describes each of these.
namespace param {
#define MUXOPT_PARAMETER(Type, Name, ...) extern Type Name;
#include "muxopt/Cost/Parameters.def"
} // namespace param

} // namespace muxopt

#endif // MUXOPT_COST_PARAMETERS_H
