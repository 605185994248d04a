//===- SegmentBases.cpp - The pointers that a segment uses ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/SegmentBases.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

/// Whether all that is done with \p Local is to access it within a segment. It
/// can then live in the frame, where nothing else overwrites it between runs.
static bool isPrivate(const AllocaInst &Local, const Footprints &Prints,
                      function_ref<bool(const Value *)> IsInside) {
  if (Local.getAlign() > idle::LineBytes ||
      *Local.getAllocationSize(Local.getDataLayout()) > param::MaxTrackedBytes)
    return false;
  SmallSetVector<const Value *, 16> Pointers;
  Pointers.insert(&Local);
  for (size_t Next = 0; Next != Pointers.size(); ++Next)
    for (const Use &U : Pointers[Next]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (stripOffset(User) == &Local ||
          (IsInside(User) && isa<GetElementPtrInst, SelectInst, PHINode>(User)))
        Pointers.insert(User);
      else if (Prints.get(*User).Kind != Footprint::Ignorable &&
               (!IsInside(User) || !User->mayReadOrWriteMemory() ||
                (isa<StoreInst>(User) && U.getOperandNo() == 0)))
        return false;
    }
  return true;
}

SegmentBases::SegmentBases(const Segment &Code, const Footprints &Prints,
                           function_ref<bool(const Value *)> IsInside) {
  DenseMap<std::pair<unsigned, int64_t>, unsigned> FieldIndices;
  auto Add = [&](Value *Ptr, auto &Recurse) -> unsigned {
    if (auto It = Indices.find(Ptr); It != Indices.end())
      return It->second;
    Base New{Ptr, idle::Base::Input};
    New.IsLive = isa<GlobalVariable, AllocaInst>(Ptr);
    if (isa<GlobalVariable>(Ptr)) {
      New.From = idle::Base::Global;
    } else if (const auto *Local = dyn_cast<AllocaInst>(Ptr)) {
      if (!Code.IsInCycle && isPrivate(*Local, Prints, IsInside))
        New.From = idle::Base::Local;
    } else if (IsInside(Ptr)) {
      const Extent Place = Prints.getField(*cast<LoadInst>(Ptr));
      New = {Ptr, idle::Base::Field, Recurse(Place.Base, Recurse), Place.Begin};
      auto [It, IsNew] =
          FieldIndices.try_emplace({New.Parent, New.Offset}, Bases.size());
      if (!IsNew)
        return Indices[Ptr] = It->second;
    }
    Bases.push_back(New);
    return Indices[Ptr] = Bases.size() - 1;
  };

  for (Instruction *I : Code.Body) {
    const Footprint &Print = Prints.get(*I);
    for (const Extent &E : Print.Extents)
      Add(E.Base, Add);
    // An address that is chosen among several bases proves none of them.
    if (isa<LoadInst, StoreInst>(I) && !Print.Extents.empty() &&
        !Code.Avoidable.contains(I->getParent()))
      if (auto It =
              Indices.find(getUnderlyingObject(getLoadStorePointerOperand(I)));
          It != Indices.end())
        Bases[It->second].IsLive = true;
  }
}

bool SegmentBases::areReadable() const {
  return all_of(Bases, [&](const Base &B) {
    return B.From != idle::Base::Field || Bases[B.Parent].IsLive;
  });
}

bool SegmentBases::isTracked(const Extent &E) const {
  const Base &B = Bases[getIndex(E.Base)];
  // What follows an object on the heap may be unmapped at any time.
  if (E.MayOverrun && !isa<GlobalVariable, AllocaInst>(B.Pointer))
    return false;
  // Most globals that are only read turn out to be constant tables.
  return B.IsLive &&
         E.End - E.Begin <= (B.From == idle::Base::Global && !E.IsWrite
                                 ? param::MaxTrackedTableBytes
                                 : param::MaxTrackedBytes);
}

bool SegmentBases::isTracked(const Footprint &Print) const {
  return Print.Kind == Footprint::Known &&
         all_of(Print.Extents, [&](const Extent &E) { return isTracked(E); });
}
