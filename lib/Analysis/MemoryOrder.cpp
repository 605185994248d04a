//===- MemoryOrder.cpp - Which accesses may change places -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Epochs.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

/// Alias queries spent on one access. Past that, it stops where it is.
static constexpr unsigned MaxAliasQueries = 12;
/// Larger accesses are barriers, which keeps the byte table small.
static constexpr uint64_t MaxAccessBytes = 64;

namespace {

/// Accesses further down the block. Those with the same base pointer as the
/// query are found by offset; only the others cost alias queries.
class LaterAccesses {
public:
  LaterAccesses(ArrayRef<Instruction *> Insts, MemoryOrder &Order)
      : Insts(Insts), Order(Order) {}

  void add(unsigned Index, const Address &A) {
    for (uint64_t Byte = 0; Byte != A.Size; ++Byte)
      Nearest[{A.Base, A.Offset + Byte}] = Index;
    size_t Skip = List.size();
    if (!List.empty() && List.back().Base == A.Base)
      Skip = List.back().RunStart;
    List.push_back({Index, A.Base, Skip});
  }

  /// The first access before \p Limit that may overlap \p A, else \p Limit.
  unsigned findOverlap(unsigned Index, const Address &A, unsigned Limit) {
    for (uint64_t Byte = 0; Byte != A.Size; ++Byte)
      Limit =
          std::min(Limit, Nearest.lookup_or({A.Base, A.Offset + Byte}, Limit));
    unsigned Queries = 0;
    for (size_t End = List.size(); End && List[End - 1].Index < Limit;) {
      const Entry &Next = List[End - 1];
      if (Next.Base == A.Base) {
        End = Next.RunStart;
        continue;
      }
      if (++Queries > MaxAliasQueries ||
          !Order.canPass(*Insts[Index], *Insts[Next.Index]))
        return Next.Index;
      --End;
    }
    return Limit;
  }

private:
  struct Entry {
    unsigned Index;
    const Value *Base;
    /// Where the run of entries with this base begins in the list.
    size_t RunStart;
  };
  ArrayRef<Instruction *> Insts;
  MemoryOrder &Order;
  SmallVector<Entry> List;
  DenseMap<std::pair<const Value *, uint64_t>, unsigned> Nearest;
};

} // namespace

bool muxopt::isPure(const Instruction &I) {
  if (isa<PHINode, AllocaInst>(I) || I.isTerminator() || I.isEHPad() ||
      I.getType()->isTokenTy() || I.mayHaveSideEffects() ||
      I.mayReadFromMemory())
    return false;
  const auto *Call = dyn_cast<CallBase>(&I);
  return !Call || (isa<IntrinsicInst>(Call) && !Call->isConvergent() &&
                   Call->hasFnAttr(Attribute::Speculatable));
}

bool MemoryOrder::canPassByOffset(const Instruction &Access,
                                  const Instruction &Other) {
  if (!isSimpleAccess(Other))
    return isPure(Other);
  if (isa<LoadInst>(Access) && isa<LoadInst>(Other))
    return true;
  const Address A = Address::of(Access), B = Address::of(Other);
  return A.Base == B.Base && !A.overlaps(B);
}

bool MemoryOrder::canPass(const Instruction &Access, const Instruction &Other) {
  return canPassByOffset(Access, Other) ||
         (isSimpleAccess(Other) &&
          AA->isNoAlias(MemoryLocation::get(&Access).getWithoutAATags(),
                        MemoryLocation::get(&Other).getWithoutAATags()));
}

bool MemoryOrder::isUnchangedIn(const Loop &L, const Value &Ptr) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Ptr, Objects);
  auto IsHarmless = [&](const Instruction &I) {
    if (!isa<StoreInst>(I) || !isSimpleAccess(I))
      return isa<AssumeInst, NoAliasScopeDeclInst>(I) ||
             (!I.mayWriteToMemory() && !mayFreeOrSynchronize(I));
    // Alias analysis compares the values of one iteration, which is enough only
    // if the object is the same in all.
    return all_of(Objects, [&](const Value *Object) {
      return L.isLoopInvariant(Object) &&
             AA->isNoAlias(MemoryLocation::getBeforeOrAfter(Object),
                           MemoryLocation::getBeforeOrAfter(I.getOperand(1)));
    });
  };
  return all_of(L.blocks(),
                [&](const BasicBlock *BB) { return all_of(*BB, IsHarmless); });
}

std::vector<unsigned>
MemoryOrder::findSinkLimits(ArrayRef<Instruction *> Insts) {
  std::vector<unsigned> Limits(Insts.size());
  LaterAccesses Loads(Insts, *this), Stores(Insts, *this);
  const unsigned End = Insts.size() - 1;
  unsigned Barrier = End;
  for (unsigned Index : reverse(seq<unsigned>(Insts.size()))) {
    const Instruction &I = *Insts[Index];
    if (isPure(I)) {
      Limits[Index] = End;
      continue;
    }
    Address A = isSimpleAccess(I) ? Address::of(I) : Address();
    if (!A.Base || A.Size > MaxAccessBytes) {
      Limits[Index] = Barrier = Index;
      continue;
    }
    Limits[Index] = Stores.findOverlap(Index, A, Barrier);
    if (isa<StoreInst>(I))
      Limits[Index] = Loads.findOverlap(Index, A, Limits[Index]);
    (isa<StoreInst>(I) ? Stores : Loads).add(Index, A);
  }
  return Limits;
}

void MemoryOrder::print(raw_ostream &OS, Function &F) {
  for (BasicBlock &BB : F) {
    SmallVector<Instruction *> Insts(make_pointer_range(BB));
    for (auto [I, Limit] : zip_equal(Insts, findSinkLimits(Insts)))
      if (isSimpleAccess(*I))
        OS << *I << "\n    stops at" << *Insts[Limit] << '\n';
  }
}
