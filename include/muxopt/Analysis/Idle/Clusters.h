//===- Clusters.h - Merging nodes of an acyclic graph ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_IDLE_CLUSTERS_H
#define MUXOPT_ANALYSIS_IDLE_CLUSTERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace muxopt {

/// A partition of a directed acyclic graph whose parts, the *clusters*, can be
/// run one after another. A cluster is named by one of its nodes.
class Clusters {
public:
  /// Adds a node, as a cluster of its own, that follows the nodes \p Preds.
  void addNode(llvm::ArrayRef<unsigned> Preds);

  unsigned find(unsigned Node);

  /// Merges the cluster \p From into \p Into, unless a third must run between
  /// them, or it would take too long to rule that out.
  bool merge(unsigned Into, unsigned From);

  /// The clusters, in an order in which they can run.
  std::vector<unsigned> getOrder() const;

private:
  enum Direction : uint8_t { Forward, Backward };
  enum class Search : uint8_t { Complete, TooLong, FoundCycle };
  struct Cluster {
    explicit Cluster(unsigned Node) : Leader(Node), Rank(Node) {}

    unsigned Leader, Rank;
    /// These may name any node of a neighbour, and hold duplicates.
    llvm::SmallVector<unsigned, 2> Edges[2];
    unsigned LastSearch = 0;
  };

  Search search(unsigned Start, unsigned Stop, Direction Way,
                llvm::SmallVectorImpl<unsigned> &Found);
  bool makeAdjacent(unsigned Early, unsigned Late, unsigned &Rank);

  std::vector<Cluster> All;
  unsigned NumSearches = 0;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_IDLE_CLUSTERS_H
