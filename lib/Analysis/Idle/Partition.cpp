//===- Partition.cpp - Cutting a segment into slices ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/Partition.h"
#include "muxopt/Analysis/Idle/Clusters.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace muxopt;

/// A net with more nodes than this, such as a reset, relates none of them.
static constexpr unsigned MaxNetSize = 24;
/// Each round about halves the number of slices.
static constexpr unsigned MaxRounds = 6;
/// How many of its best neighbours a slice tries in a round.
static constexpr unsigned MaxAttempts = 3;

namespace {

class Partitioner {
public:
  explicit Partitioner(const Dependences &Graph) : Graph(Graph) {
    for (auto [Index, N] : enumerate(Graph.nodes())) {
      Parts.addNode(N.Preds);
      Slices.push_back({{static_cast<unsigned>(Index)}, N.Work, std::nullopt});
      if (N.AlwaysRuns)
        Slices.back().Activity = 1;
    }
    NetsOf.resize(Slices.size());
    for (const Dependences::Net &Net :
         concat<const Dependences::Net>(Graph.values(), Graph.cells()))
      if (const size_t Size = Net.Writers.size() + Net.Readers.size();
          Size > 1 && Size <= MaxNetSize)
        for (unsigned N : concat<const unsigned>(Net.Writers, Net.Readers))
          NetsOf[N].push_back(&Net);
  }

  void mergeCones(double Limit);
  void mergeWriters(double Limit);
  void mergeRelated(double Limit);
  void mergeNeighbours(double Limit);
  void mergeAtRandom(std::mt19937_64 &RNG);
  std::vector<Slice> finish();

private:
  bool merge(unsigned A, unsigned B, double Limit);

  const Dependences &Graph;
  Clusters Parts;
  /// Each cluster has the entry of the node that names it.
  std::vector<Slice> Slices;
  std::vector<SmallVector<const Dependences::Net *, 4>> NetsOf;
};

} // namespace

static void append(Slice &Into, Slice From) {
  append_range(Into.Nodes, From.Nodes);
  Into.Work += From.Work;
  Into.Activity = std::max(Into.Activity, From.Activity);
}

/// Merges the slices of two nodes, if the result is within \p Limit.
bool Partitioner::merge(unsigned A, unsigned B, double Limit) {
  A = Parts.find(A);
  B = Parts.find(B);
  if (Slices[A].Nodes.size() < Slices[B].Nodes.size())
    std::swap(A, B);
  if (Slices[A].Activity != Slices[B].Activity &&
      (Slices[A].Activity ? Slices[B] : Slices[A]).Work > param::CallWork / 4)
    return false;
  if (A == B || Slices[A].Work + Slices[B].Work > Limit || !Parts.merge(A, B))
    return false;
  append(Slices[A], std::exchange(Slices[B], {}));
  return true;
}

/// A value goes with its users, if they are all in one slice.
void Partitioner::mergeCones(double Limit) {
  for (const Dependences::Net &Value : reverse(Graph.values()))
    if (!Value.Readers.empty() && all_of(Value.Readers, [&](unsigned N) {
          return Parts.find(N) == Parts.find(Value.Readers.front());
        }))
      merge(Value.Writers.front(), Value.Readers.front(), Limit);
}

/// Two slices that write different values to one place would wake each other
/// for ever, as `x = 0` and `if (c) x = 1` do.
void Partitioner::mergeWriters(double Limit) {
  for (const Dependences::Net &Cell : Graph.cells())
    for (size_t Next = 1; Next < Cell.Writers.size(); ++Next)
      merge(Cell.Writers[Next - 1], Cell.Writers[Next], Limit);
}

/// Each slice, the small ones first, joins the one with which it shares most.
void Partitioner::mergeRelated(double Limit) {
  for (unsigned Round = 0; Round != MaxRounds; ++Round) {
    std::vector<unsigned> Order = Parts.getOrder();
    sort(Order, [&](unsigned A, unsigned B) {
      return std::pair(Slices[A].Work, A) < std::pair(Slices[B].Work, B);
    });
    std::vector<bool> HasMerged(Slices.size());
    for (unsigned Part : Order) {
      if (HasMerged[Part] || Slices[Part].Work >= Limit)
        continue;
      SmallMapVector<unsigned, double, 16> Shared;
      for (unsigned Node : Slices[Part].Nodes)
        for (const Dependences::Net *Net : NetsOf[Node])
          for (unsigned N : concat<const unsigned>(Net->Writers, Net->Readers))
            if (const unsigned Other = Parts.find(N);
                Other != Part &&
                Slices[Part].Work + Slices[Other].Work <= Limit)
              Shared[Other] += 1.0 /
                               (Net->Writers.size() + Net->Readers.size() - 1) /
                               std::sqrt(1 + Slices[Other].Work);
      auto Best = Shared.takeVector();
      sort(Best, [](auto A, auto B) {
        return std::pair(A.second, A.first) > std::pair(B.second, B.first);
      });
      for (auto [Other, Weight] : ArrayRef(Best).take_front(MaxAttempts))
        if (merge(Part, Other, Limit)) {
          HasMerged[Part] = HasMerged[Other] = true;
          break;
        }
    }
  }
}

/// A model's variables are laid out module by module, so slices that write next
/// to each other are likely to be active together.
void Partitioner::mergeNeighbours(double Limit) {
  std::optional<unsigned> Last;
  for (const Dependences::Net &Cell : Graph.cells())
    if (!Cell.Writers.empty()) {
      if (Last)
        merge(*Last, Cell.Writers.front(), Limit);
      Last = Cell.Writers.front();
    }
}

void Partitioner::mergeAtRandom(std::mt19937_64 &RNG) {
  for (size_t Left = RNG() % (2 * Slices.size()); Left; --Left) {
    const unsigned A = RNG() % Slices.size();
    merge(A, RNG() % Slices.size(), param::MaxSliceWork);
  }
}

std::vector<Slice> Partitioner::finish() {
  const std::vector<unsigned> Order = Parts.getOrder();
  // Slices that follow each other can always be merged.
  std::vector<Slice> Result;
  for (double Limit = 0; Result.empty() || Result.size() > idle::MaxSlices;
       Limit = (Limit * 1.25) + 1) {
    Result.clear();
    for (unsigned Part : Order)
      if (!Result.empty() && Result.back().Work + Slices[Part].Work < Limit)
        append(Result.back(), Slices[Part]);
      else
        Result.push_back(Slices[Part]);
  }
  for (Slice &S : Result)
    sort(S.Nodes);
  return Result;
}

std::vector<Slice> muxopt::partition(const Dependences &Graph,
                                     std::mt19937_64 *RNG) {
  assert(!Graph.nodes().empty() && "there is nothing to partition");
  Partitioner P(Graph);
  if (RNG) {
    P.mergeAtRandom(*RNG);
    return P.finish();
  }
  const double Limit = param::MaxSliceWork;
  P.mergeCones(Limit);
  P.mergeWriters(4 * Limit);
  P.mergeCones(2 * Limit);
  P.mergeRelated(Limit);
  P.mergeNeighbours(Limit / 2);
  return P.finish();
}
