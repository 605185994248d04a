//===- Decision.h - The one choice between branch and flat ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every decision is made by decide(), from plain numbers. It never sees IR, so
/// it cannot tell a pointer from a reference or an `if` from a `?:`.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_DECISION_H
#define MUXOPT_COST_DECISION_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace muxopt {

/// What is known of a condition. Bias and misses are independent: a strict
/// alternation is even and never missed, a random 90/10 is missed one in ten.
struct Evidence {
  /// In rising order of trust.
  enum Origin : uint8_t { Heuristic, Weights, Profile, UserHint };

  /// How often the condition is true.
  double Prob = 0.5;
  /// How often a branch on it would be mispredicted.
  double Miss = 0;
  Origin Source = Heuristic;
  /// For remarks: completes "the condition ...".
  llvm::StringRef Why;
  /// A guess from shape that is rarely wrong, such as a test for null.
  bool HighConfidence = false;
  /// The source says MUX_UNPREDICTABLE.
  bool Required = false;

  /// Whether the miss rate is only a guess.
  bool isWeak() const { return Source < Profile; }
  bool isHintedUnpredictable() const;
  bool isHintedPredictable() const;
};

/// The price of one mux. Work is counted in simple operations.
struct MuxCosts {
  /// The work that only the true side needs, and only the false side.
  float TrueWork = 0, FalseWork = 0;
  /// The selects and blends of the flat form.
  float MergeWork = 0;
  /// What the flat form spends on making loads and stores harmless.
  float GuardWork = 0;
  /// Cycles that the flat form adds to each round of a loop.
  float ChainCycles = 0;
  /// Cycles that muxes inside this one lose if they have to be flat too.
  float NestedCycles = 0;
  /// The number of sides. Above two, they are taken to be equally likely.
  uint8_t NumSuccessors = 2;
  /// The flat form sends a store to a scratch slot.
  bool RedirectsStore = false;
  /// The flat form still ends in one jump, on a merged test.
  bool KeepsJump = false;
  /// The mux is in a small innermost loop, whose chains are known.
  bool InTightLoop = false;
  /// The mux is in straight-line code too large for the instruction caches.
  bool FrontendBound = false;
};

struct Machine {
  /// Operations issued in a cycle.
  double Width = 4;
  /// Cycles to restart the pipeline.
  double MissPenalty = 16;
};

enum class Form : uint8_t { Branch, Flat };

struct Decision {
  Form Choice;
  llvm::StringRef Reason;
  /// Estimated cycles for one execution in each form.
  double BranchCycles = 0, FlatCycles = 0;

  /// Cycles lost by using \p Actual in place of the cheaper form.
  double getExcessCycles(Form Actual) const;
};

/// The operations that one jump is worth where \p Costs says that it stands.
double getJumpWork(const MuxCosts &Costs);

/// Cycles lost to one misprediction on \p Target.
double getMissCycles(const Machine &Target);

/// \p Current matters only where something is unknown: it takes more to
/// flatten a branch then than to keep a select.
Decision decide(const MuxCosts &Costs, const Evidence &E, const Machine &Target,
                Form Current);

/// Whether decide() could choose a branch for \p E, given the right costs.
bool mayPreferBranch(const Evidence &E);

} // namespace muxopt

#endif // MUXOPT_COST_DECISION_H
