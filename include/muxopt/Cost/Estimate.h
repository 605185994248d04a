//===- Estimate.h - The cycles that each form of a mux takes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The estimate is made from plain numbers. It never sees IR, so it cannot tell
/// a pointer from a reference or an `if` from a `?:`.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_ESTIMATE_H
#define MUXOPT_COST_ESTIMATE_H

#include "muxopt/Cost/Evidence.h"

namespace muxopt {

enum class Form : uint8_t { Branch, Flat };

/// The price of one mux. Work is counted in simple operations.
struct MuxCosts {
  /// The work that only the true side needs, and only the false side.
  float TrueWork = 0, FalseWork = 0;
  /// The selects and blends of the flat form.
  float MergeWork = 0;
  /// What the flat form spends on making loads and stores harmless.
  float GuardWork = 0;
  /// Cycles that the flat form adds to each iteration of a loop.
  float ChainCycles = 0;
  /// Cycles that muxes inside this one lose if they have to be flat too.
  float NestedCycles = 0;
  /// The number of sides. Above two, they are taken to be equally likely.
  uint8_t NumSuccessors = 2;
  /// The flat form sends a store to a scratch slot.
  bool RedirectsStore = false;
  /// A side loads a field of a parameter, and needs no other guard.
  bool LoadsField = false;
  /// The flat form still ends in one jump, on a merged test.
  bool KeepsJump = false;
  /// The mux is in a small innermost loop, whose chains are known.
  bool InTightLoop = false;
  /// The mux is in straight-line code too large for the instruction caches.
  bool FrontendBound = false;
  /// The function has loops, so ChainCycles may be too low outside tight ones.
  bool NearLoops = false;
};

struct Machine {
  /// Operations issued in a cycle.
  double Width = 4;
  /// Cycles to restart the pipeline.
  double MissPenalty = 14;
  /// The miss rate up to which a branch counts as predictable.
  double PredictableMiss = 0.01;
};

/// Cycles for one execution in each form.
struct Estimate {
  double BranchCycles = 0, FlatCycles = 0;

  /// Cycles lost by using \p Actual in place of the cheaper form.
  double getExcessCycles(Form Actual) const;
};

/// \p Current is the form that the mux has now. A select that is not there yet
/// is charged for what is not known about it.
Estimate estimate(const MuxCosts &Costs, const Evidence &E,
                  const Machine &Target, Form Current);

/// The operations that one jump is worth where \p Costs says that it stands.
double getJumpWork(const MuxCosts &Costs);

} // namespace muxopt

#endif // MUXOPT_COST_ESTIMATE_H
