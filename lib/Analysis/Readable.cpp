//===- Readable.cpp - What memory is safe to touch where ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Readable.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Epochs.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PHITransAddr.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

/// Whether \p I may free memory, or end the life of a local.
static bool mayEndAnyLife(const Instruction &I) {
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  return (II && II->getIntrinsicID() == Intrinsic::lifetime_end) ||
         mayFreeOrSynchronize(I);
}

/// Whether \p I may make memory read-only or hand it to another thread. After
/// that, an earlier store no longer shows that the bytes may be written.
static bool mayChangeOwner(const Instruction &I) {
  return mayEndAnyLife(I) || (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
}

/// The accesses through \p Ptr's base with which \p BB ends, back to anything
/// that may free. Their offsets are from \p Ptr.
static SmallVector<Address, 4> findLastAccesses(const Value *Ptr,
                                                const BasicBlock *BB) {
  constexpr unsigned MaxScanned = 32;
  const Address Origin = Address::at(Ptr, /*Size=*/0, BB->getDataLayout());
  SmallVector<Address, 4> Found;
  for (unsigned Scanned = 0; BB; BB = BB->getSinglePredecessor())
    for (const Instruction &I : reverse(*BB)) {
      if (++Scanned > MaxScanned || mayEndAnyLife(I))
        return Found;
      if (Address A = isSimpleAccess(I) ? Address::of(I) : Address();
          A.Base == Origin.Base)
        Found.push_back({nullptr, A.Offset - Origin.Offset, A.Size});
    }
  return Found;
}

/// Whether \p V takes at most \p Budget instructions to compute from the phis
/// of
/// \p BB. PHITransAddr has no limit of its own.
static bool isNearPhis(const Value *V, const BasicBlock *BB, unsigned &Budget) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != BB || isa<PHINode>(I))
    return true;
  if (!Budget)
    return false;
  --Budget;
  return all_of(I->operand_values(), [&](const Value *Operand) {
    return isNearPhis(Operand, BB, Budget);
  });
}

/// The bytes of \p Base, a loop's cursor, that are accessed on every way into
/// the header that defines it. LLVM rotates `while (n->left >= 0)` into that.
static SmallVector<Address, 4> findAccessesOnEntry(Instruction &Base,
                                                   const DominatorTree &DT) {
  constexpr unsigned MaxPredecessors = 4;
  unsigned Budget = 8;
  BasicBlock *Header = Base.getParent();
  const auto *GEP = dyn_cast<GetElementPtrInst>(&Base);
  if ((GEP ? GEP->hasAllConstantIndices() : !isa<PHINode>(Base)) ||
      Header->hasNPredecessorsOrMore(MaxPredecessors + 1) ||
      !isNearPhis(&Base, Header, Budget) ||
      none_of(predecessors(Header),
              [&](BasicBlock *Pred) { return DT.dominates(Header, Pred); }))
    return {};
  SmallVector<Address, 4> Common;
  for (auto [Index, Pred] : enumerate(predecessors(Header))) {
    const Value *Ptr =
        PHITransAddr(&Base, Base.getDataLayout(), /*AC=*/nullptr)
            .translateValue(Header, Pred, &DT, /*MustDominate=*/true);
    if (!Ptr)
      return {};
    const SmallVector<Address, 4> Last = findLastAccesses(Ptr, Pred);
    if (Index == 0)
      Common = Last;
    erase_if(Common, [&](const Address &A) {
      return none_of(Last, [&](const Address &B) { return B.covers(A); });
    });
    if (Common.empty())
      break;
  }
  for (Address &A : Common)
    A.Base = &Base;
  return Common;
}

namespace {

/// The dominating accesses within one epoch, filed by their offsets in lines of
/// 64 bytes. Blocks are to be visited in dominator-tree preorder.
class WitnessTable {
public:
  explicit WitnessTable(const DominatorTree &DT) : DT(DT) {}

  /// Returns the highest block with an earlier access that covers \p A. If
  /// there is none, the access in \p BB becomes the witness for what follows.
  const BasicBlock *findOrAdd(const Address &A, unsigned Epoch,
                              const BasicBlock *BB) {
    auto &Stack = Table[{A.Base, getLine(A), Epoch}];
    const BasicBlock *Found =
        findHighest(Stack, BB, [&](const Address &W) { return W.covers(A); });
    if (!Found)
      Stack.push_back({BB, A});
    return Found;
  }

  /// The highest block by which there have been accesses at or below the start
  /// of \p A and at or above its end, in its line or the next on that side.
  const BasicBlock *findAround(const Address &A, unsigned Epoch,
                               const BasicBlock *BB) {
    auto FindOnSide = [&](int Step, WitnessFilter IsOnSide) {
      const BasicBlock *Best = nullptr;
      for (int64_t Line : {getLine(A), getLine(A) + Step})
        if (auto It = Table.find({A.Base, Line, Epoch}); It != Table.end())
          if (const BasicBlock *Found = findHighest(It->second, BB, IsOnSide);
              Found && (!Best || DT.dominates(Found, Best)))
            Best = Found;
      return Best;
    };
    const BasicBlock *Below =
        FindOnSide(-1, [&](const Address &W) { return W.Offset <= A.Offset; });
    const BasicBlock *Above =
        FindOnSide(1, [&](const Address &W) { return W.end() >= A.end(); });
    if (!Below || !Above)
      return nullptr;
    return DT.dominates(Below, Above) ? Above : Below;
  }

private:
  struct Witness {
    const BasicBlock *Block;
    Address Bytes;
  };
  using WitnessFilter = function_ref<bool(const Address &)>;

  static int64_t getLine(const Address &A) {
    return divideFloorSigned(A.Offset, 64);
  }

  const BasicBlock *findHighest(SmallVectorImpl<Witness> &Stack,
                                const BasicBlock *BB,
                                WitnessFilter Accepts) const {
    // In preorder, a witness that has stopped dominating never does so again.
    while (!Stack.empty() && !DT.dominates(Stack.back().Block, BB))
      Stack.pop_back();
    for (const Witness &W : Stack)
      if (Accepts(W.Bytes))
        return W.Block;
    return nullptr;
  }

  const DominatorTree &DT;
  DenseMap<std::tuple<const Value *, int64_t, unsigned>,
           SmallVector<Witness, 1>>
      Table;
};

} // namespace

class muxopt::ProofFinder {
public:
  ProofFinder(Function &F, DominatorTree &DT, ReadableInfo &Info)
      : Info(Info), Entry(&F.getEntryBlock()),
        Heap(F, DT, mayFreeOrSynchronize), Life(F, DT, mayEndAnyLife),
        Owner(F, DT, mayChangeOwner), Reads(DT), Writes(DT) {
    DT.updateDFSNumbers();
    for (DomTreeNode *Node : depth_first(DT.getRootNode())) {
      for (EpochCounter *Counter : {&Heap, &Life, &Owner})
        Counter->enter(*Node);
      const unsigned LifeOnEntry = Life.get();
      for (Instruction &I : *Node->getBlock()) {
        if (isSimpleAccess(I))
          visitAccess(I);
        else if (I.getType()->isPointerTy())
          for (const Address &A : findAccessesOnEntry(I, DT))
            Reads.findOrAdd(A, LifeOnEntry, I.getParent());
        for (EpochCounter *Counter : {&Heap, &Life, &Owner})
          Counter->step(I);
        if (I.getType()->isPointerTy())
          BornIn[&I] = Heap.get();
      }
    }
  }

private:
  unsigned getEpoch(const Address &A) const {
    // An argument cannot point to one of this function's locals.
    return (isa<Argument>(A.Base) ? Heap : Life).get();
  }

  void visitAccess(const Instruction &I) {
    const Address A = Address::of(I);
    const BasicBlock *BB = I.getParent();
    const BasicBlock *Proof = isa<StoreInst>(I)
                                  ? Writes.findOrAdd(A, Owner.get(), BB)
                                  : visitLoad(I, A);
    if (Proof)
      Info.Proofs[&I] = Proof;
    Reads.findOrAdd(A, getEpoch(A), BB);
  }

  /// Returns the proof.
  const BasicBlock *visitLoad(const Instruction &Load, const Address &A) {
    auto FindWitnesses = [&](const Address &Bytes) {
      return Reads.findAround(Bytes, getEpoch(Bytes), Load.getParent());
    };
    if (Heap.get() == 0)
      Info.NoFreeSinceEntry.insert(&Load);
    if (auto Selected = SelectedAddress::of(Load);
        Selected && all_of(Selected->Sides, FindWitnesses))
      Info.BothSidesReadable.insert(&Load);
    const BasicBlock *Witnessed = FindWitnesses(A);
    const BasicBlock *Declared = findDeclaredProof(Load, A);
    if (const auto *Arg = dyn_cast<Argument>(A.Base);
        Declared && Arg && !Arg->hasByValAttr())
      Info.PlainProofs[&Load] = Witnessed;
    return Declared ? Declared : Witnessed;
  }

  /// Looks for a proof in what is declared of the base pointer.
  const BasicBlock *findDeclaredProof(const Instruction &Load,
                                      const Address &A) {
    bool CanBeNull = false, CanBeFreed = false;
    uint64_t Bytes = A.Base->getPointerDereferenceableBytes(
        Load.getDataLayout(), CanBeNull, CanBeFreed);
    if ((CanBeNull || !A.isWithin(Bytes)) &&
        !A.isWithin(getReadableBytes(*A.Base)))
      return nullptr;

    // The frame and the program's image stay mapped.
    const auto *Arg = dyn_cast<Argument>(A.Base);
    const auto *Alloca = dyn_cast<AllocaInst>(A.Base);
    const bool IsPermanent = isa<GlobalVariable>(A.Base) ||
                             (Alloca && Alloca->isStaticAlloca()) ||
                             (Arg && Arg->hasByValAttr());
    if (!IsPermanent && BornIn.lookup(A.Base) != Heap.get())
      return nullptr;
    const auto *Def = dyn_cast<Instruction>(A.Base);
    return Def ? Def->getParent() : Entry;
  }

  ReadableInfo &Info;
  const BasicBlock *Entry;
  EpochCounter Heap, Life, Owner;
  WitnessTable Reads, Writes;
  /// The heap epoch in which each pointer was defined.
  DenseMap<const Value *, unsigned> BornIn;
};

ReadableInfo::ReadableInfo(Function &F, DominatorTree &DT) {
  ProofFinder Finder(F, DT, *this);
}

ReadableInfo::ReadableInfo(Function &F, FunctionAnalysisManager &FAM)
    : ReadableInfo(F, FAM.getResult<DominatorTreeAnalysis>(F)) {}

void ReadableInfo::print(raw_ostream &OS, Function &F) const {
  for (const Instruction &I : instructions(F))
    if (isSimpleAccess(I)) {
      const BasicBlock *Proof = getProof(I);
      OS << I << "\n    "
         << (Proof ? "is harmless from " + Proof->getNameOrAsOperand()
                   : "may fault")
         << '\n';
    }
}
