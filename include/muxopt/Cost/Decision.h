//===- Decision.h - Which form a mux gets ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The cheaper form of Estimate.h wins, unless a hint asks for the other. If
/// the miss rate is a guess, a mux changes its form only for a clear gain, or
/// because it is so small that being flat can lose little.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_DECISION_H
#define MUXOPT_COST_DECISION_H

#include "muxopt/Cost/Estimate.h"

namespace muxopt {

struct Decision {
  Form Choice;
  /// For remarks: completes "... because ...".
  llvm::StringRef Reason;
  Estimate Cycles = {};
};

/// \p Current matters only where something is unknown: it takes more to
/// flatten a branch then than to keep a select.
Decision decide(const MuxCosts &Costs, const Evidence &E, const Machine &Target,
                Form Current);

/// Whether this mux would arrive as a select if the parameter that it reads
/// were a reference, and as a branch if it were a pointer, and nothing is known
/// of its condition. It is then decided as the select.
bool isFieldMux(const MuxCosts &Costs, const Evidence &E);

/// The reason that decide() gives if the estimate alone picks \p Choice.
llvm::StringRef getReasonByCost(const MuxCosts &Costs, Form Choice);

/// Whether the source asks for no jump, or for one.
bool isHintedUnpredictable(const Evidence &E);
bool isHintedPredictable(const Evidence &E, const Machine &Target);

/// Whether decide() could choose a branch for \p E, given the right costs.
bool mayPreferBranch(const Evidence &E);

} // namespace muxopt

#endif // MUXOPT_COST_DECISION_H
