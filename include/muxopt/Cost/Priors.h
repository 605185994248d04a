//===- Priors.h - What is guessed of a condition --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_PRIORS_H
#define MUXOPT_COST_PRIORS_H

#include "muxopt/Cost/Evidence.h"
#include "muxopt/Cost/Features.h"

namespace muxopt {

/// What is guessed of a condition of which only the features are known. The
/// corpus has no front-end-bound code, which therefore has a table of its own.
Evidence getPrior(FeatureSet Features, bool IsFrontendBound);

} // namespace muxopt

#endif // MUXOPT_COST_PRIORS_H
