//===- Slices.cpp - What skipping a slice saves ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Slices.h"
#include "muxopt/Cost/Parameters.h"
#include <algorithm>

using namespace muxopt;

bool SliceCosts::isBusy() const {
  // Tracking adds little to a loop, and saves much if it does fall idle.
  return !HasLoop && Activity >= param::MinBusyActivity;
}

bool SliceCosts::isUnexplored() const {
  return Activity.value_or(0) < param::MinKnownActivity;
}

double SliceCosts::getExpectedWork() const {
  return (isBusy() ? 1 : Activity.value_or(0)) *
         (Work + param::CallWork + param::ChangeWork);
}

SliceCosts muxopt::combine(const SliceCosts &A, const SliceCosts &B) {
  const auto [Low, High] = std::minmax(A.Activity, B.Activity);
  if (A.isUnexplored() || B.isUnexplored())
    return {A.Work + B.Work, High, A.HasLoop || B.HasLoop};
  // Counts that are all but equal come from the same runs. Others are taken to
  // overlap by half.
  const double Apart = std::min(*High - *Low, *Low / 2);
  return {A.Work + B.Work, *High + (Apart * (1 - *High)),
          A.HasLoop || B.HasLoop};
}

bool muxopt::shouldMerge(const SliceCosts &A, const SliceCosts &B,
                         double Limit) {
  const SliceCosts Both = combine(A, B);
  if (Both.isUnexplored())
    return Both.Work <= Limit;
  // It is not worth a call of its own to skip a few operations.
  if (A.isUnexplored() || B.isUnexplored())
    return (A.isUnexplored() ? A : B).Work * *Both.Activity <=
               param::MaxWastedWork &&
           Both.Work <= Limit;
  return Both.Work <= Limit * param::KnownSliceFactor &&
         Both.getExpectedWork() <= A.getExpectedWork() + B.getExpectedWork();
}
