//===- BranchMuxes.cpp - Muxes that arrive as branches --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Collapses a copy of the CFG in post-order. A node is a straight run of
/// blocks; a mux folds its arms into the head's node, and a node with a single
/// way out absorbs a successor that has no other way in.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/BranchMuxes.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/StorePairs.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

/// Flattening a mux takes time in proportion to the size of its targets' phis.
static constexpr unsigned MaxPhiInputs = 1024;

static bool hasHugePhis(const BasicBlock *BB) {
  const auto *Phi = BB ? dyn_cast<PHINode>(&BB->front()) : nullptr;
  return Phi && Phi->getNumIncomingValues() > MaxPhiInputs;
}

static StringRef getAccessBlocker(const Value *Ptr, uint64_t Size) {
  if (Ptr->getType()->getPointerAddressSpace() != 0 || Ptr->isSwiftError())
    return "an arm accesses another address space";
  return Size > MaxGuardedBytes ? "an arm moves a large object" : "";
}

StringRef muxopt::getSpeculationBlocker(const Instruction &I) {
  if (I.isVolatile())
    return "an arm has a volatile access";
  if (I.isAtomic())
    return "an arm has an atomic operation";
  if (I.getType()->isTokenTy() || I.getType()->isX86_AMXTy() ||
      I.getType()->isScalableTy() || (isa<StoreInst>(I) && !isSimpleAccess(I)))
    return "an arm makes a value that cannot be selected";
  if (isa<LoadInst, StoreInst>(I))
    return getAccessBlocker(getLoadStorePointerOperand(&I),
                            Address::of(I).Size);
  if (const auto *Mem = dyn_cast<MemIntrinsic>(&I)) {
    const auto *Length = dyn_cast<ConstantInt>(Mem->getLength());
    uint64_t Size = Length ? Length->getLimitedValue() : UINT64_MAX;
    StringRef Blocker = getAccessBlocker(Mem->getRawDest(), Size);
    if (const auto *Copy = dyn_cast<MemTransferInst>(Mem);
        Copy && Blocker.empty())
      return getAccessBlocker(Copy->getRawSource(), Size);
    return Blocker;
  }
  if (isa<PHINode, BranchInst, SwitchInst, ReturnInst, AssumeInst,
          NoAliasScopeDeclInst, PseudoProbeInst>(I) ||
      (I.isIntDivRem() && !I.getType()->isVectorTy()))
    return "";
  if (isa<ConstrainedFPIntrinsic>(I))
    return "an arm has strict floating point";
  if (mayTrapInPadding(I))
    return "an arm computes with a short vector of floats";
  if (I.isLifetimeStartOrEnd())
    return "an arm has a local variable in memory";
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->isInlineAsm())
    return "an arm has inline assembly";
  if (!I.mayReadOrWriteMemory() && !(Call && Call->isConvergent()) &&
      isSafeToSpeculativelyExecuteWithVariableReplaced(&I))
    return "";
  return Call ? "an arm has a call" : "an arm has a side effect";
}

class muxopt::BranchMuxFinder {
public:
  BranchMuxFinder(Function &F, MemoryOrder &Order, BranchMuxes &Result)
      : Order(Order), Result(Result) {
    Nodes.reserve(F.size());
    for (BasicBlock &BB : F)
      Nodes[&BB] = makeNode(BB);
    for (BasicBlock &BB : F)
      for (BasicBlock *Succ : node(&BB).Succs)
        if (Succ)
          ++node(Succ).NumPreds;
    for (BasicBlock *BB : post_order(&F))
      collapse(BB);
  }

private:
  struct Node {
    /// Distinct successors. Null stands for a return.
    SmallVector<BasicBlock *, 2> Succs;
    unsigned NumPreds = 0;
    /// The next block of the run.
    BasicBlock *Next = nullptr;
    /// A present predecessor of the first successor.
    BasicBlock *Pred = nullptr;
    /// The run ends in a switch, or in something that is no branch at all.
    bool Multiway = false;
    StringRef Blocker;
    /// The shareable calls of the run's last block.
    SmallVector<CallInst *, 0> Calls;
    /// The run has no blocker but those calls.
    bool IsFreeBesideCalls = true;
  };

  Node &node(BasicBlock *BB) { return Nodes.find(BB)->second; }

  static Node makeNode(BasicBlock &BB) {
    Node N;
    N.Pred = &BB;
    Instruction *Term = BB.getTerminator();
    auto *Switch = dyn_cast<SwitchInst>(Term);
    SmallPtrSet<BasicBlock *, 4> Seen;
    for (BasicBlock *Succ : successors(&BB))
      if (Seen.insert(Succ).second)
        N.Succs.push_back(Succ);
    if (Switch && N.Succs.size() > 2 && Switch->defaultDestUnreachable() &&
        count(successors(&BB), Switch->getDefaultDest()) == 1)
      N.Succs.erase(N.Succs.begin());
    if (isa<ReturnInst>(Term))
      N.Succs.push_back(nullptr);
    N.Multiway = Switch || (!isa<ReturnInst>(Term) &&
                            (!isa<BranchInst>(Term) ||
                             N.Succs.size() != Term->getNumSuccessors()));
    if (BB.hasAddressTaken())
      N.Blocker = "an arm's label is used as a value";
    N.IsFreeBesideCalls = N.Blocker.empty();
    for (Instruction &I : BB) {
      if (!N.IsFreeBesideCalls)
        break;
      const StringRef Blocker = getSpeculationBlocker(I);
      if (N.Blocker.empty())
        N.Blocker = Blocker;
      if (isShareable(I) && (!Blocker.empty() || isa<MemIntrinsic>(I)))
        N.Calls.push_back(cast<CallInst>(&I));
      else
        N.IsFreeBesideCalls = Blocker.empty();
    }
    return N;
  }

  void collapse(BasicBlock *First) {
    Node &N = node(First);
    while (N.Succs.size() > 1)
      if (!fold(First))
        return;
    BasicBlock *Succ = N.Multiway ? nullptr : N.Succs.front();
    if (!Succ || node(Succ).NumPreds != 1)
      return;
    Node &Rest = node(Succ);
    N.Next = Succ;
    N.Pred = Rest.Pred;
    N.Succs = Rest.Succs;
    N.Multiway = Rest.Multiway;
    N.Calls = Rest.Calls;
    N.IsFreeBesideCalls = N.Blocker.empty() && Rest.IsFreeBesideCalls;
    if (N.Blocker.empty())
      N.Blocker = Rest.Blocker;
  }

  bool canBeArm(BasicBlock *BB, unsigned MaxTargets, bool SharesCalls) {
    const Node &N = node(BB);
    return N.NumPreds == 1 && (SharesCalls || N.Blocker.empty()) &&
           !N.Multiway && N.Succs.size() <= MaxTargets;
  }

  /// The calls that all successors of \p Head make, if each is an arm with one
  /// way out that makes no others.
  SmallVector<SharedCall, 0> findSharedCalls(BasicBlock *Head) {
    ArrayRef<BasicBlock *> Succs = node(Head).Succs;
    SmallVector<SharedCall, 0> Calls(node(Succs.front()).Calls.size());
    for (BasicBlock *Succ : Succs) {
      const Node &Arm = node(Succ);
      if (!Arm.IsFreeBesideCalls || Arm.Calls.size() != Calls.size() ||
          !canBeArm(Succ, /*MaxTargets=*/1, /*SharesCalls=*/true))
        return {};
      for (auto [Shared, Call] : zip_equal(Calls, Arm.Calls))
        Shared.push_back(Call);
    }
    if (!all_of(Calls, canShare))
      Calls.clear();
    return Calls;
  }

  /// The mux at \p Head whose arms hold the successors that \p IsArm accepts,
  /// if they lead to \p NumTargets targets.
  std::optional<BranchMux> match(BasicBlock *Head, unsigned NumTargets,
                                 function_ref<bool(BasicBlock *)> IsArm) {
    BranchMux Mux{Head, {}, {}, {}, {}};
    if (NumTargets == 1)
      Mux.Calls = findSharedCalls(Head);
    size_t MostTargets = 0;
    for (BasicBlock *Succ : node(Head).Succs) {
      BranchMux::Arm Arm{Succ, {}, {Succ}, Head};
      if (canBeArm(Succ, NumTargets, !Mux.Calls.empty()) && IsArm(Succ)) {
        Arm.Blocks.push_back(Succ);
        Arm.Targets = node(Succ).Succs;
        Arm.Pred = node(Succ).Pred;
      }
      for (BasicBlock *Target : Arm.Targets)
        if (!is_contained(Mux.Targets, Target))
          Mux.Targets.push_back(Target);
      MostTargets = std::max(MostTargets, Arm.Targets.size());
      Mux.Arms.push_back(std::move(Arm));
    }
    Mux.RemovesJump = MostTargets == NumTargets;
    if (Mux.Targets.size() != NumTargets ||
        all_of(Mux.Arms, [](const auto &Arm) { return Arm.Blocks.empty(); }) ||
        (NumTargets == 2 && is_contained(Mux.Targets, nullptr)) ||
        any_of(Mux.Targets, hasHugePhis))
      return std::nullopt;
    for (BasicBlock *Target : Mux.Targets)
      if (Target && any_of(Target->phis(), [](const PHINode &Phi) {
            return !getSpeculationBlocker(Phi).empty();
          }))
        return std::nullopt;
    return Mux;
  }

  std::optional<BranchMux> findShape(BasicBlock *Head) {
    auto Any = [](BasicBlock *) { return true; };
    const Node &N = node(Head);
    if (N.Multiway) {
      auto *Switch = dyn_cast<SwitchInst>(Head->getTerminator());
      if (!Switch || Switch->getNumCases() > MaxSwitchCases)
        return std::nullopt;
      return match(Head, 1, Any);
    }
    if (auto Mux = match(Head, 1, Any))
      return Mux;
    std::optional<BranchMux> Best = match(Head, 2, Any);
    for (BasicBlock *Only : N.Succs)
      if (!Best || !Best->RemovesJump)
        if (auto Mux =
                match(Head, 2, [&](BasicBlock *BB) { return BB == Only; });
            Mux && (!Best || Mux->RemovesJump))
          Best = std::move(Mux);
    return Best;
  }

  StringRef explain(BasicBlock *Head) {
    const Node &N = node(Head);
    if (N.Succs.size() > MaxSwitchCases)
      return "the switch has too many cases";
    for (BasicBlock *Succ : N.Succs)
      if (node(Succ).NumPreds == 1 && !node(Succ).Blocker.empty())
        return node(Succ).Blocker;
    for (BasicBlock *Succ : N.Succs)
      if (node(Succ).NumPreds == 1 && node(Succ).Succs.size() > 1)
        return "an arm has a branch that must stay";
    for (BasicBlock *Succ : N.Succs)
      if (hasHugePhis(Succ))
        return "its arms rejoin where too many other paths do";
    return "its arms do not rejoin";
  }

  /// The accesses at the end of \p Arm, once it is flat.
  LastAccesses getLastAccesses(const BranchMux::Arm &Arm) {
    if (Arm.Blocks.empty())
      return {};
    ArrayRef<unsigned> Inner = Result.getMuxesAt(Arm.Blocks.back());
    if (Inner.empty())
      return muxopt::getLastAccesses(*Arm.Blocks.back());
    SmallVector<Instruction *> Stores;
    for (auto [A, B] : Result.Muxes[Inner.back()].Pairs) {
      // Nothing is known of an address that has yet to be selected.
      if (!isSameLocation(*A, *B))
        return {};
      Stores.push_back(A);
    }
    return {std::move(Stores), /*ArePaired=*/true};
  }

  bool fold(BasicBlock *Head) {
    std::optional<BranchMux> Mux = findShape(Head);
    if (!Mux) {
      Result.Blockers[Head] = explain(Head);
      return false;
    }
    Node &N = node(Head);
    N.Pred = Mux->Arms.front().Pred;
    N.Succs = Mux->Targets;
    N.Multiway = false;
    N.Calls = map_to_vector<0>(
        Mux->Calls, [](const SharedCall &Shared) { return Shared.front(); });
    N.IsFreeBesideCalls = N.Blocker.empty();
    for (BranchMux::Arm &Arm : Mux->Arms) {
      if (N.Blocker.empty() && !Arm.Blocks.empty())
        N.Blocker = node(Arm.Successor).Blocker;
      while (!Arm.Blocks.empty() && node(Arm.Blocks.back()).Next)
        Arm.Blocks.push_back(node(Arm.Blocks.back()).Next);
      for (BasicBlock *Target : Arm.Targets)
        if (Target)
          --node(Target).NumPreds;
    }
    for (BasicBlock *Target : Mux->Targets)
      if (Target)
        ++node(Target).NumPreds;
    if (Mux->Arms.size() == 2)
      Mux->Pairs = pairStores(getLastAccesses(Mux->Arms[0]),
                              getLastAccesses(Mux->Arms[1]), Order);
    Result.At[Head].push_back(Result.Muxes.size());
    Result.Muxes.push_back(std::move(*Mux));
    return true;
  }

  MemoryOrder &Order;
  BranchMuxes &Result;
  DenseMap<BasicBlock *, Node> Nodes;
};

BranchMuxes::BranchMuxes(Function &F, MemoryOrder &Order) {
  BranchMuxFinder Finder(F, Order, *this);
}

ArrayRef<unsigned> BranchMuxes::getMuxesAt(const BasicBlock *BB) const {
  auto It = At.find(BB);
  return It == At.end() ? ArrayRef<unsigned>() : It->second;
}

SmallVector<unsigned> BranchMuxes::getPrerequisites(unsigned Mux) const {
  SmallVector<unsigned> Needed;
  ArrayRef<unsigned> Here = getMuxesAt(Muxes[Mux].Head);
  if (const unsigned *It = lower_bound(Here, Mux); It != Here.begin())
    Needed.push_back(*std::prev(It));
  for (const BranchMux::Arm &Arm : Muxes[Mux].Arms)
    for (const BasicBlock *BB : Arm.Blocks)
      if (ArrayRef<unsigned> Inner = getMuxesAt(BB); !Inner.empty())
        Needed.push_back(Inner.back());
  return Needed;
}

BranchMuxes::BranchMuxes(Function &F, FunctionAnalysisManager &FAM)
    : BranchMuxes(F, FAM.getResult<MemoryOrderAnalysis>(F)) {}

void BranchMuxes::print(raw_ostream &OS, Function &F) const {
  auto PrintBlocks = [&](ArrayRef<BasicBlock *> Blocks) {
    interleaveComma(Blocks, OS << '[', [&](const BasicBlock *BB) {
      OS << (BB ? BB->getNameOrAsOperand() : "return");
    });
    OS << ']';
  };
  for (const BranchMux &Mux : Muxes) {
    OS << "  " << Mux.Head->getNameOrAsOperand() << ": arms ";
    for (const BranchMux::Arm &Arm : Mux.Arms)
      PrintBlocks(Arm.Blocks);
    OS << " lead to ";
    PrintBlocks(Mux.Targets);
    OS << "; shared stores: " << Mux.Pairs.size();
    if (!Mux.Calls.empty())
      OS << "; shared calls: " << Mux.Calls.size();
    OS << '\n';
  }
  for (const BasicBlock &BB : F)
    if (StringRef Blocker = getBlocker(&BB); !Blocker.empty())
      OS << "  " << BB.getNameOrAsOperand() << ": " << Blocker << '\n';
}
