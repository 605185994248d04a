//===- Partition.h - Cutting a segment into slices ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_PARTITION_H
#define MUXOPT_ANALYSIS_IDLE_PARTITION_H

#include "muxopt/Analysis/Idle/Dependences.h"
#include <random>

namespace muxopt {

/// Nodes that run or are skipped together.
struct Slice {
  /// In rising order.
  llvm::SmallVector<unsigned> Nodes;
  double Work = 0;
  /// The share of the segment's runs in which it runs, if that is known.
  std::optional<double> Activity;
};

/// At most idle::MaxSlices slices, in an order in which they can run. With an
/// \p RNG, for testing, nodes are merged at random.
std::vector<Slice> partition(const Dependences &Graph, std::mt19937_64 *RNG);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_PARTITION_H
