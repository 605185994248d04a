//===- Clusters.cpp - Merging nodes of an acyclic graph -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each cluster has a rank, and every edge leads to a higher one. A merge
/// repairs the ranks as in Pearce and Kelly, "A Dynamic Topological Sort
/// Algorithm for Directed Acyclic Graphs".
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/Clusters.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace muxopt;

/// The edges that one search may follow.
static constexpr unsigned MaxEdges = 1000;

void Clusters::addNode(ArrayRef<unsigned> Preds) {
  const unsigned Node = All.size();
  All.emplace_back(Node);
  append_range(All.back().Edges[Backward], Preds);
  for (unsigned Pred : Preds)
    All[Pred].Edges[Forward].push_back(Node);
}

unsigned Clusters::find(unsigned Node) {
  while (All[Node].Leader != Node)
    Node = All[Node].Leader = All[All[Node].Leader].Leader;
  return Node;
}

/// Finds the clusters that \p Start leads to, and that rank between it and \p
/// Stop.
Clusters::Search Clusters::search(unsigned Start, unsigned Stop, Direction Way,
                                  SmallVectorImpl<unsigned> &Found) {
  All[Start].LastSearch = ++NumSearches;
  size_t Followed = 0;
  for (size_t Next = 0; Next <= Found.size(); ++Next) {
    const unsigned From = Next ? Found[Next - 1] : Start;
    Followed += All[From].Edges[Way].size();
    if (Followed > MaxEdges)
      return Search::TooLong;
    for (unsigned &To : All[From].Edges[Way]) {
      To = find(To);
      if (To == Stop && From != Start)
        return Search::FoundCycle;
      if (To != Stop && (All[To].Rank < All[Stop].Rank) == (Way == Forward) &&
          std::exchange(All[To].LastSearch, NumSearches) != NumSearches)
        Found.push_back(To);
    }
  }
  return Search::Complete;
}

/// Finds a \p Rank for the union of two clusters, and moves others around it.
bool Clusters::makeAdjacent(unsigned Early, unsigned Late, unsigned &Rank) {
  SmallVector<unsigned> After, Before;
  const Search Ahead = search(Early, Late, Forward, After);
  Rank = All[Late].Rank;
  if (Ahead == Search::FoundCycle)
    return false;
  if (Ahead == Search::Complete && After.empty())
    return true;
  if (search(Late, Early, Backward, Before) != Search::Complete)
    return false;
  Rank = All[Early].Rank;
  if (Before.empty() || Ahead == Search::TooLong)
    return Before.empty();

  SmallVector<unsigned> Ranks{All[Early].Rank, All[Late].Rank};
  for (SmallVector<unsigned> *Side : {&Before, &After}) {
    sort(*Side,
         [&](unsigned A, unsigned B) { return All[A].Rank < All[B].Rank; });
    for (unsigned Moved : *Side)
      Ranks.push_back(All[Moved].Rank);
  }
  sort(Ranks);
  for (auto [Moved, NewRank] : zip_first(Before, Ranks))
    All[Moved].Rank = NewRank;
  for (auto [Moved, NewRank] : zip_first(reverse(After), reverse(Ranks)))
    All[Moved].Rank = NewRank;
  Rank = Ranks[Before.size()];
  return true;
}

bool Clusters::merge(unsigned Into, unsigned From) {
  assert(Into != From && find(Into) == Into && find(From) == From &&
         "these are not two clusters");
  unsigned Rank = 0;
  if (All[Into].Rank < All[From].Rank ? !makeAdjacent(Into, From, Rank)
                                      : !makeAdjacent(From, Into, Rank))
    return false;
  All[From].Leader = Into;
  All[Into].Rank = Rank;
  for (Direction Way : {Forward, Backward}) {
    SmallVectorImpl<unsigned> &Edges = All[Into].Edges[Way];
    append_range(Edges, std::exchange(All[From].Edges[Way], {}));
    if (Edges.size() > MaxEdges)
      continue;
    All[Into].LastSearch = ++NumSearches;
    erase_if(Edges, [&](unsigned To) {
      return std::exchange(All[find(To)].LastSearch, NumSearches) ==
             NumSearches;
    });
  }
  return true;
}

std::vector<unsigned> Clusters::getOrder() const {
  std::vector<unsigned> Order;
  for (auto [Node, C] : enumerate(All))
    if (C.Leader == Node)
      Order.push_back(Node);
  sort(Order,
       [&](unsigned A, unsigned B) { return All[A].Rank < All[B].Rank; });
  return Order;
}
