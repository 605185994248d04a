//===- Training.h - Slices and profiles -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_IDLE_TRAINING_H
#define MUXOPT_TRANSFORMS_IDLE_TRAINING_H

#include "muxopt/Transforms/Idle/Frame.h"

namespace muxopt {

/// For a training build. Makes each of the slices in \p Code note in the frame
/// that it has run, and returns a function that takes the frame, and reads and
/// clears those notes with loads that have Mark::SliceRan.
llvm::Function *emitActivityProbes(const SegmentPlan &Plan,
                                   llvm::ArrayRef<llvm::Function *> Code,
                                   Frame &Layout, const llvm::Twine &Name);

/// Training measured all runs of a segment, but the slice \p Code sees only
/// those in which it is awake. Turns its measurements into the worst that they
/// can be in those runs.
void rescaleMeasurements(llvm::Function &Code, const SliceCosts &Costs);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_IDLE_TRAINING_H
