//===- Slices.h - What skipping a slice saves -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_SLICES_H
#define MUXOPT_COST_SLICES_H

#include <optional>

namespace muxopt {

/// What the cost model knows of a slice; see Analysis/Idle/IdlePlan.h.
struct SliceCosts {
  double Work = 0;
  /// The share of the segment's runs in which it is awake.
  std::optional<double> Activity;
  /// Work counts a loop once, so it may be far more.
  bool HasLoop = false;

  /// Whether it is cheaper to run it always than to track what it reads.
  bool isBusy() const;
  /// Whether training has seldom or never seen it awake. A test may well wake
  /// it.
  bool isUnexplored() const;
  /// What it adds to an average tracked run.
  double getExpectedWork() const;
};

/// The costs of two related slices as one.
SliceCosts combine(const SliceCosts &A, const SliceCosts &B);

/// Whether two related slices are better off as one. \p Limit bounds the work
/// of a slice whose parts are not known to be awake together.
bool shouldMerge(const SliceCosts &A, const SliceCosts &B, double Limit);

} // namespace muxopt

#endif // MUXOPT_COST_SLICES_H
