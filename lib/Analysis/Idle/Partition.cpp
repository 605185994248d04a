//===- Partition.cpp - Cutting a segment into slices ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/Partition.h"
#include "muxopt/Analysis/Idle/Clusters.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Measurements.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace muxopt;

/// A net with more nodes than this, such as a reset, relates none of them.
static constexpr unsigned MaxNetSize = 24;
/// Each round about halves the number of slices.
static constexpr unsigned MaxRounds = 6;
/// How many of its best neighbours a slice tries in a round.
static constexpr unsigned MaxAttempts = 3;
/// Activities that differ by less than this share are one, but for sampling.
static constexpr double SameActivity = 0.02;
/// The activity that is charged to any code, so that small slices merge first.
static constexpr double WasteOfIdleWork = 0.002;

namespace {

class Partitioner {
public:
  explicit Partitioner(const Dependences &Graph) : Graph(Graph) {
    assert(!Graph.nodes().empty() && "there is nothing to partition");
    for (auto [Index, N] : enumerate(Graph.nodes())) {
      Parts.addNode(N.Preds);
      Slices.push_back({{N.Work, N.AlwaysRuns ? 1 : getActivity(*N.Own.front()),
                         N.Own.size() > 1},
                        {static_cast<unsigned>(Index)}});
    }
    NetsOf.resize(Slices.size());
    for (const Dependences::Net &Net :
         concat<const Dependences::Net>(Graph.values(), Graph.cells()))
      if (const size_t Size = Net.Writers.size() + Net.Readers.size();
          Size > 1 && Size <= MaxNetSize)
        for (unsigned N : concat<const unsigned>(Net.Writers, Net.Readers))
          NetsOf[N].push_back(&Net);
  }

  void mergeByStructure(double Limit);
  void mergeByActivity(double Limit);
  void mergeAtRandom(std::mt19937_64 &RNG);
  std::vector<Slice> finish();

private:
  using Rule = function_ref<bool(const Slice &, const Slice &)>;

  bool merge(unsigned A, unsigned B, Rule Allows);
  void mergeCones(Rule Allows);
  void mergeWriters(Rule Allows);
  void mergeRelated(Rule Allows);
  void mergeNeighbours(Rule Allows);

  const Dependences &Graph;
  Clusters Parts;
  /// Each cluster has the entry of the node that names it.
  std::vector<Slice> Slices;
  std::vector<SmallVector<const Dependences::Net *, 4>> NetsOf;
};

} // namespace

static void append(Slice &Into, const Slice &From) {
  append_range(Into.Nodes, From.Nodes);
  static_cast<SliceCosts &>(Into) = combine(Into, From);
}

/// Merges the slices of two nodes.
bool Partitioner::merge(unsigned A, unsigned B, Rule Allows) {
  A = Parts.find(A);
  B = Parts.find(B);
  if (Slices[A].Nodes.size() < Slices[B].Nodes.size())
    std::swap(A, B);
  if (A == B || !Allows(Slices[A], Slices[B]) || !Parts.merge(A, B))
    return false;
  append(Slices[A], std::exchange(Slices[B], {}));
  return true;
}

/// A value goes with its users, if they are all in one slice.
void Partitioner::mergeCones(Rule Allows) {
  for (const Dependences::Net &Value : reverse(Graph.values()))
    if (!Value.Readers.empty() && all_of(Value.Readers, [&](unsigned N) {
          return Parts.find(N) == Parts.find(Value.Readers.front());
        }))
      merge(Value.Writers.front(), Value.Readers.front(), Allows);
}

/// Two slices that write different values to one place would wake each other
/// for ever, as `x = 0` and `if (c) x = 1` do.
void Partitioner::mergeWriters(Rule Allows) {
  for (const Dependences::Net &Cell : Graph.cells())
    for (size_t Next = 1; Next < Cell.Writers.size(); ++Next)
      merge(Cell.Writers[Next - 1], Cell.Writers[Next], Allows);
}

/// Each slice, the small ones first, joins the one with which it shares most.
void Partitioner::mergeRelated(Rule Allows) {
  for (unsigned Round = 0; Round != MaxRounds; ++Round) {
    std::vector<unsigned> Order = Parts.getOrder();
    sort(Order, [&](unsigned A, unsigned B) {
      return std::pair(Slices[A].Work, A) < std::pair(Slices[B].Work, B);
    });
    std::vector<bool> HasMerged(Slices.size());
    for (unsigned Part : Order) {
      if (HasMerged[Part])
        continue;
      SmallMapVector<unsigned, double, 16> Shared;
      for (unsigned Node : Slices[Part].Nodes)
        for (const Dependences::Net *Net : NetsOf[Node])
          for (unsigned N : concat<const unsigned>(Net->Writers, Net->Readers))
            if (const unsigned Other = Parts.find(N);
                Other != Part && Allows(Slices[Part], Slices[Other]))
              Shared[Other] += 1.0 /
                               static_cast<double>(Net->Writers.size() +
                                                   Net->Readers.size() - 1) /
                               std::sqrt(1 + Slices[Other].Work);
      auto Best = Shared.takeVector();
      sort(Best, [](auto A, auto B) {
        return std::pair(A.second, A.first) > std::pair(B.second, B.first);
      });
      for (auto [Other, Weight] : ArrayRef(Best).take_front(MaxAttempts))
        if (merge(Part, Other, Allows)) {
          HasMerged[Part] = HasMerged[Other] = true;
          break;
        }
    }
  }
}

/// A model's variables are laid out module by module, so slices that write next
/// to each other are likely to be active together.
void Partitioner::mergeNeighbours(Rule Allows) {
  std::optional<unsigned> Last;
  for (const Dependences::Net &Cell : Graph.cells())
    if (!Cell.Writers.empty()) {
      if (Last)
        merge(*Last, Cell.Writers.front(), Allows);
      Last = Cell.Writers.front();
    }
}

void Partitioner::mergeByStructure(double Limit) {
  auto UpTo = [](double Most) {
    return [Most](const Slice &A, const Slice &B) {
      // What ran as one slice in training stays together.
      if (A.Activity != B.Activity && !A.isUnexplored() && !B.isUnexplored())
        return false;
      return shouldMerge(A, B, Most);
    };
  };
  mergeCones(UpTo(Limit));
  mergeWriters([&](const Slice &A, const Slice &B) {
    return A.Work + B.Work <= 4 * Limit;
  });
  mergeCones(UpTo(2 * Limit));
  mergeRelated(UpTo(Limit));
  mergeNeighbours(UpTo(Limit / 2));
}

void Partitioner::mergeByActivity(double Limit) {
  auto Pays = [&](const Slice &A, const Slice &B) {
    return !A.isUnexplored() && !B.isUnexplored() && shouldMerge(A, B, Limit);
  };
  std::vector<unsigned> Order = Parts.getOrder();
  erase_if(Order, [&](unsigned Part) { return Slices[Part].isUnexplored(); });
  if (Order.size() < 2)
    return;
  // Slices that were awake about equally often were so together, related or
  // not.
  sort(Order, [&](unsigned A, unsigned B) {
    return std::pair(Slices[A].Activity, A) < std::pair(Slices[B].Activity, B);
  });
  for (size_t Next = 1; Next != Order.size(); ++Next)
    for (size_t Back = 1; Back <= std::min<size_t>(Next, MaxAttempts); ++Back)
      merge(Order[Next - Back], Order[Next],
            [&](const Slice &A, const Slice &B) {
              return Pays(A, B) && ((A.isBusy() && B.isBusy()) ||
                                    std::abs(*A.Activity - *B.Activity) <=
                                        *A.Activity * SameActivity);
            });
  mergeRelated(Pays);
}

void Partitioner::mergeAtRandom(std::mt19937_64 &RNG) {
  for (size_t Left = RNG() % (2 * Slices.size()); Left; --Left) {
    const unsigned A = RNG() % Slices.size();
    merge(A, RNG() % Slices.size(),
          [](const Slice &, const Slice &) { return true; });
  }
}

std::vector<Slice> Partitioner::finish() {
  const std::vector<unsigned> Order = Parts.getOrder();
  // Slices that follow each other can always be merged. Those whose union
  // wastes the least go first.
  auto GetWaste = [](const Slice &A, const Slice &B) {
    const SliceCosts Both = combine(A, B);
    return (Both.Work * WasteOfIdleWork) +
           std::max(0.0, Both.getExpectedWork() - A.getExpectedWork() -
                             B.getExpectedWork());
  };
  std::vector<Slice> Result;
  for (double Limit = 0; Result.empty() || Result.size() > idle::MaxSlices;
       Limit = (Limit * 1.25) + WasteOfIdleWork) {
    Result.clear();
    for (unsigned Part : Order)
      if (!Result.empty() && GetWaste(Result.back(), Slices[Part]) < Limit)
        append(Result.back(), Slices[Part]);
      else
        Result.push_back(Slices[Part]);
  }
  for (Slice &S : Result)
    sort(S.Nodes);
  return Result;
}

std::vector<Slice> muxopt::partition(const Dependences &Graph) {
  Partitioner P(Graph);
  P.mergeByStructure(param::MaxSliceWork);
  P.mergeByActivity(param::MaxSliceWork);
  return P.finish();
}

std::vector<Slice> muxopt::partitionForTraining(const Dependences &Graph) {
  Partitioner P(Graph);
  P.mergeByStructure(param::TrainingSliceWork);
  return P.finish();
}

std::vector<Slice> muxopt::partitionAtRandom(const Dependences &Graph,
                                             std::mt19937_64 &RNG) {
  Partitioner P(Graph);
  P.mergeAtRandom(RNG);
  return P.finish();
}

uint32_t muxopt::getFingerprint(const Dependences &Graph, const Slice &S) {
  std::string Opcodes;
  for (unsigned N : S.Nodes)
    Opcodes += Graph.nodes()[N].Own.front()->getOpcodeName();
  return xxh3_64bits(Opcodes);
}
