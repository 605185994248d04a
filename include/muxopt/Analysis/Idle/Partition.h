//===- Partition.h - Cutting a segment into slices ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_PARTITION_H
#define MUXOPT_ANALYSIS_IDLE_PARTITION_H

#include "muxopt/Analysis/Idle/Dependences.h"
#include "muxopt/Cost/Slices.h"
#include <random>

namespace muxopt {

/// Nodes that run or are skipped together.
struct Slice : SliceCosts {
  /// In rising order.
  llvm::SmallVector<unsigned> Nodes;
};

/// Each of these gives at most idle::MaxSlices slices, in an order in which
/// they can run.
std::vector<Slice> partition(const Dependences &Graph);
/// Small slices, whose activity a profile records.
std::vector<Slice> partitionForTraining(const Dependences &Graph);
/// For testing.
std::vector<Slice> partitionAtRandom(const Dependences &Graph,
                                     std::mt19937_64 &RNG);

/// A hash by which a later compile finds \p S in a profile. It leaves out names
/// and offsets, which edits change.
uint32_t getFingerprint(const Dependences &Graph, const Slice &S);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_PARTITION_H
