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

namespace {

/// The highest dominating access to some bytes within one epoch.
class WitnessTable {
public:
  explicit WitnessTable(const DominatorTree &DT) : DT(DT) {}

  /// Returns the block of an earlier access that covers \p A. If there is none,
  /// the access in \p BB becomes the witness for what follows.
  const BasicBlock *findOrAdd(const Address &A, unsigned Epoch,
                              const BasicBlock *BB) {
    // In preorder, a witness that has stopped dominating never does so again.
    auto &Stack = Table[{A.Base, A.Offset, Epoch}];
    while (!Stack.empty() && !DT.dominates(Stack.back().Block, BB))
      Stack.pop_back();
    for (const Witness &W : Stack)
      if (W.Size >= A.Size)
        return W.Block;
    Stack.push_back({BB, A.Size});
    return nullptr;
  }

private:
  struct Witness {
    const BasicBlock *Block;
    uint64_t Size;
  };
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
      for (Instruction &I : *Node->getBlock()) {
        if (isSimpleAccess(I))
          visitAccess(I);
        for (EpochCounter *Counter : {&Heap, &Life, &Owner})
          Counter->step(I);
        if (I.getType()->isPointerTy())
          BornIn[&I] = Heap.get();
      }
    }
  }

private:
  void visitAccess(const Instruction &I) {
    Address A = Address::of(I);
    if (Heap.get() == 0 && isa<Instruction>(A.Base))
      Info.NoFreeSinceEntry.insert(&I);
    // An argument cannot point to one of this function's locals.
    unsigned Epoch = (isa<Argument>(A.Base) ? Heap : Life).get();
    const BasicBlock *Proof = Reads.findOrAdd(A, Epoch, I.getParent());
    if (isa<StoreInst>(I))
      Proof = Writes.findOrAdd(A, Owner.get(), I.getParent());
    else if (const BasicBlock *Declared = findDeclaredProof(I, A))
      Proof = Declared;
    if (Proof)
      Info.Proofs[&I] = Proof;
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
