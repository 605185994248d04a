//===- Adaptation.h - When a loop chooses as it runs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_ADAPTATION_H
#define MUXOPT_COST_ADAPTATION_H

#include "muxopt/Cost/Estimate.h"

namespace muxopt {

/// The outcomes that a probe records.
inline constexpr unsigned HistoryBits = 64;

/// How a condition may behave. In a *calm* phase a branch on it is predicted,
/// and in a *rough* one it is not.
struct Phases {
  /// The most of the time that each kind of phase may take.
  double Calm, Rough;
  /// The miss rate in rough phases.
  double RoughMiss;
};

/// What muxes stand to lose in one iteration by having the wrong form.
struct Stake {
  /// Cycles that their present form loses on the data that suits it least.
  double Loss = 0;
  /// Cycles that predicted branches save. The second holds in a loop that runs
  /// so briefly that the core overlaps its chains.
  double Gain = 0, ShortRunGain = 0;
  /// Cycles for one miss of each.
  double MissCycles = 0;

  Stake &operator+=(const Stake &Other);
};

/// The stake of a mux that has the form \p Current. Those inside it are left
/// out.
Stake getStake(MuxCosts Costs, double Prob, const Phases &Data,
               const Machine &Target, Form Current);

/// When an adaptive loop probes, and what it makes of the outcomes.
struct Schedule {
  /// Iterations in a probe, and the fewest between two probes.
  uint64_t Probe, MinRun;
  /// The most between two probes, for each form.
  uint64_t MaxFlatRun, MaxBranchRun;
  /// How many outcomes may break a pattern before flat is the faster form, in a
  /// long run of the loop and in short ones.
  unsigned Tolerance, ShortRunTolerance;
};

/// Whether \p Total is worth copying a loop whose iterations take \p Cycles.
bool isWorthAdapting(const Stake &Total, double Cycles);

/// The schedule for a loop that records \p NumOutcomes in each iteration.
Schedule getSchedule(const Stake &Total, double Cycles, unsigned NumOutcomes);

} // namespace muxopt

#endif // MUXOPT_COST_ADAPTATION_H
