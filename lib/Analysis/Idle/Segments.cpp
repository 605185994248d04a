//===- Segments.cpp - Code whose every effect is known --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/Segments.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace muxopt;

/// Each block lists its controllers, and a search passes it once for each
/// branch around it. Code that is nested more deeply than this is left alone.
static constexpr unsigned MaxVisits = 256;
/// So is code under a longer chain of branches, all of which each slice copies.
static constexpr unsigned MaxDepth = 1024;

namespace {

/// The blocks between the end of one block and the start of a later one, where
/// no other path enters or leaves.
struct Step {
  SmallVector<BasicBlock *> Inside;
  BasicBlock *Join = nullptr;
};

class SegmentFinder {
public:
  SegmentFinder(Function &F, const Footprints &Prints, const DominatorTree &DT,
                const PostDominatorTree &PDT, unsigned MinSize)
      : Prints(Prints), DT(DT), PDT(PDT), MinSize(MinSize) {
    for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
      Blocks[BB] = {static_cast<unsigned>(Order.size()),
                    BB->hasAddressTaken() || any_of(*BB, [&](Instruction &I) {
                      return isBarrier(I);
                    })};
      Order.push_back(BB);
    }
  }

  std::vector<Segment> run() {
    for (BasicBlock *BB : Order)
      if (!Blocks[BB].IsTaken)
        walk(BB);
    sort(Found, [&](const Segment &A, const Segment &B) {
      const Instruction *X = A.Body.front(), *Y = B.Body.front();
      return X->getParent() == Y->getParent()
                 ? X->comesBefore(Y)
                 : comesBefore(X->getParent(), Y->getParent());
    });
    return std::move(Found);
  }

private:
  struct BlockInfo {
    unsigned Number;
    bool HasBarrier, IsTaken = false;
    unsigned Visits = 0;
  };

  bool isBarrier(const Instruction &I) const {
    return Prints.get(I).Kind == Footprint::Barrier;
  }
  bool comesBefore(const BasicBlock *A, const BasicBlock *B) const {
    return Blocks.at(A).Number < Blocks.at(B).Number;
  }
  BasicBlock *getPostDominator(const BasicBlock *BB) const {
    const DomTreeNode *Parent = PDT.getNode(BB)->getIDom();
    return Parent ? Parent->getBlock() : nullptr;
  }

  std::optional<Step> findStep(BasicBlock *From);
  bool addLoops(const Step &S, BasicBlock *From);
  bool addControllers(const Step &S, BasicBlock *From);
  void add(Instruction &I) {
    if (Prints.get(I).Kind != Footprint::Ignorable)
      Open.Body.push_back(&I);
  }
  void close(Instruction &End) {
    Open.End = &End;
    if (Open.Body.size() >= MinSize)
      Found.push_back(std::move(Open));
    Open = Segment();
  }
  void walk(BasicBlock *BB);

  const Footprints &Prints;
  const DominatorTree &DT;
  const PostDominatorTree &PDT;
  const unsigned MinSize;
  SmallVector<BasicBlock *> Order;
  DenseMap<const BasicBlock *, BlockInfo> Blocks;
  Segment Open;
  std::vector<Segment> Found;
};

} // namespace

/// The shortest step from the end of \p From, if it has no barrier.
std::optional<Step> SegmentFinder::findStep(BasicBlock *From) {
  SmallSetVector<BasicBlock *, 8> Seen;
  // The edges into the blocks seen, less those that have been followed.
  int64_t OtherEdges = 0;
  for (BasicBlock *Last = From;;) {
    BasicBlock *Join = getPostDominator(Last);
    if (!Join || !DT.properlyDominates(From, Join))
      return std::nullopt;
    for (SmallVector<BasicBlock *> Next{Last}; !Next.empty();) {
      BasicBlock *BB = Next.pop_back_val();
      if (BlockInfo &Info = Blocks[BB];
          BB != From && (Info.HasBarrier || ++Info.Visits > MaxVisits))
        return std::nullopt;
      for (BasicBlock *Succ : successors(BB)) {
        if (!DT.properlyDominates(From, Succ))
          return std::nullopt;
        --OtherEdges;
        if (!Seen.insert(Succ))
          continue;
        OtherEdges += pred_size(Succ);
        if (Succ != Join)
          Next.push_back(Succ);
      }
    }
    if (OtherEdges == 0) {
      Seen.remove(Join);
      Step S{to_vector(Seen), Join};
      sort(S.Inside, [&](auto *A, auto *B) { return comesBefore(A, B); });
      if (!S.Inside.empty() && !comesBefore(S.Inside.back(), Join))
        return std::nullopt;
      return S;
    }
    Last = Join;
  }
}

/// Puts each cycle of \p S in the smallest step that holds it.
bool SegmentFinder::addLoops(const Step &S, BasicBlock *From) {
  for (BasicBlock *Header : S.Inside) {
    if (Open.LoopEntries.contains(Header) ||
        all_of(predecessors(Header),
               [&](BasicBlock *Pred) { return comesBefore(Pred, Header); }))
      continue;
    BasicBlock *Entry = Header;
    std::optional<Step> Around;
    while (!Around || !is_contained(Around->Inside, Header)) {
      if (Entry == From)
        return false;
      Entry = DT.getNode(Entry)->getIDom()->getBlock();
      Around = findStep(Entry);
    }
    for (BasicBlock *BB : Around->Inside)
      Open.LoopEntries[BB] = Entry->getTerminator();
    Open.LoopExits[Around->Join] = Entry->getTerminator();
  }
  return true;
}

bool SegmentFinder::addControllers(const Step &S, BasicBlock *From) {
  DenseMap<const BasicBlock *, unsigned> Depths;
  for (BasicBlock *BB : concat<BasicBlock *const>(ArrayRef(From), S.Inside)) {
    const unsigned Depth = Depths.lookup(BB) + 1;
    for (BasicBlock *Succ : successors(BB))
      for (; Succ != getPostDominator(BB); Succ = getPostDominator(Succ)) {
        SmallVectorImpl<Instruction *> &List = Open.Controllers[Succ];
        if (!List.empty() && List.back() == BB->getTerminator())
          break;
        if (List.size() == MaxVisits || Depth > MaxDepth)
          return false;
        List.push_back(BB->getTerminator());
        Depths[Succ] = std::max(Depths.lookup(Succ), Depth);
      }
  }
  return true;
}

/// Follows the blocks that run whenever \p BB does.
void SegmentFinder::walk(BasicBlock *BB) {
  for (;;) {
    Blocks[BB].IsTaken = true;
    Instruction &Exit = *BB->getTerminator();
    for (Instruction &I :
         make_range(BB->getFirstNonPHIIt(), Exit.getIterator())) {
      if (Prints.get(I).Kind == Footprint::Ignorable)
        continue;
      if (isBarrier(I) || Open.Body.size() >= param::MaxSegmentSize)
        close(I);
      if (!isBarrier(I))
        add(I);
    }
    const std::optional<Step> S = isBarrier(Exit) ? std::nullopt : findStep(BB);
    if (!S || any_of(S->Join->phis(), [&](auto &I) { return isBarrier(I); }) ||
        !addLoops(*S, BB) || !addControllers(*S, BB))
      return close(Exit);
    add(Exit);
    for (BasicBlock *Inner : S->Inside) {
      Blocks[Inner].IsTaken = true;
      if (!PDT.dominates(Inner, BB))
        Open.Avoidable.insert(Inner);
      for (Instruction &I : *Inner)
        add(I);
    }
    BB = S->Join;
    for (PHINode &Phi : BB->phis())
      add(Phi);
  }
}

std::vector<Segment> muxopt::findSegments(Function &F, const Footprints &Prints,
                                          const DominatorTree &DT,
                                          const PostDominatorTree &PDT,
                                          unsigned MinSize) {
  return SegmentFinder(F, Prints, DT, PDT, MinSize).run();
}
