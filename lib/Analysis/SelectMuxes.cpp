//===- SelectMuxes.cpp - Muxes that arrive as selects ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One backward scan places every instruction, because its users have all been
/// placed by then. Nothing ever moves up: an instruction in an arm moves down
/// to its mux's anchor, and the users of a member are deferred past the anchor.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/SelectMuxes.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace muxopt;

/// Selects nested deeper stay selects. This bounds each walk up the arms.
static constexpr unsigned MaxDepth = 32;

SmallVector<SelectInst *> SelectMux::getSelects() const {
  SmallVector<SelectInst *> All(Members.begin(), Members.end());
  for (const auto &Side :
       {SilentStores[0], SilentStores[1], ConstantStores[0], ConstantStores[1]})
    append_range(All, Side);
  return All;
}

SelectMuxes::SelectMuxes(BasicBlock &BB, MemoryOrder &Order) {
  SmallVector<Instruction *> Insts(make_pointer_range(BB));
  Limits = Order.findSinkLimits(Insts);
  Indices.reserve(Insts.size());
  for (Instruction *I : Insts) {
    Indices[I] = Slots.size();
    Slots.push_back({I});
  }
}

std::optional<unsigned> SelectMuxes::getIndex(const Value *V) const {
  auto It = Indices.find(V);
  return It == Indices.end() ? std::nullopt : std::optional(It->second);
}

unsigned SelectMuxes::getArmOfUse(const Use &U) const {
  std::optional<unsigned> Index = getIndex(U.getUser());
  if (!Index)
    return Root;
  const Slot &User = Slots[*Index];
  unsigned Operand = U.getOperandNo();
  if (User.Mux && Operand != 0)
    return getArm(*User.Mux, Operand - 1);
  if (User.Implied && Operand == 0)
    return Muxes[getMux(User.Arm)].Parent;
  if (User.Implied && Operand - 1 != getSide(User.Arm))
    return Dead;
  return User.Arm;
}

unsigned SelectMuxes::getDepth(unsigned Arm) const {
  return Arm == Root ? 0 : Muxes[getMux(Arm)].Depth;
}

unsigned SelectMuxes::getCommonArm(unsigned A, unsigned B) const {
  if (A == Dead || B == Dead)
    return std::min(A, B);
  while (A != B) {
    if (getDepth(A) < getDepth(B))
      std::swap(A, B);
    A = Muxes[getMux(A)].Parent;
  }
  return A;
}

/// The arm directly below \p Ancestor on the way up from \p Arm, or the root.
unsigned SelectMuxes::getArmBelow(unsigned Arm, unsigned Ancestor) const {
  while (Arm != Root && Muxes[getMux(Arm)].Parent != Ancestor)
    Arm = Muxes[getMux(Arm)].Parent;
  return Arm;
}

std::optional<unsigned> SelectMuxes::getSideOfUse(const Use &U,
                                                  unsigned Mux) const {
  unsigned Arm = getArmOfUse(U);
  if (Arm == Dead)
    return std::nullopt;
  Arm = getArmBelow(Arm, Muxes[Mux].Parent);
  if (Arm == Root || getMux(Arm) != Mux)
    return std::nullopt;
  return getSide(Arm);
}

/// The index before which a value in \p Arm has to be ready for \p U.
unsigned SelectMuxes::getDeadline(const Use &U, unsigned Arm) const {
  std::optional<unsigned> Index = getIndex(U.getUser());
  unsigned UseArm = getArmOfUse(U);
  if (!Index || isa<PHINode>(U.getUser()) || UseArm == Dead)
    return Slots.size();
  if (UseArm != Arm)
    return Muxes[getMux(getArmBelow(UseArm, Arm))].Anchor;
  const Slot &User = Slots[*Index];
  bool IsCondition = U.getOperandNo() == 0;
  if (User.Implied && IsCondition)
    return Muxes[getMux(User.Arm)].Anchor;
  if (User.Mux && IsCondition)
    return Muxes[*User.Mux].Anchor;
  return User.Deadline;
}

/// The mux on \p Cond that the select or store at \p Index can wait for, or a
/// new one anchored there.
unsigned SelectMuxes::joinOrOpen(unsigned Index, Value *Cond) {
  Slot &S = Slots[Index];
  auto [It, IsFirst] = Open.try_emplace({S.Arm, Cond});
  if (!IsFirst) {
    unsigned Mux = It->second, Anchor = Muxes[Mux].Anchor;
    bool UsedInside = false;
    if (Anchor < Limits[Index] &&
        all_of(
            S.Inst->uses(),
            [&](const Use &U) {
              bool Inside = getSideOfUse(U, Mux).has_value();
              UsedInside |= Inside;
              return Inside || Anchor < getDeadline(U, S.Arm);
            })) {
      // Users inside the arms will read this select's operands in its place.
      S.Deadline = UsedInside ? Index : Slots.size();
      return Mux;
    }
  }
  S.Deadline = Slots.size();
  It->second = Muxes.size();
  unsigned Outer = S.Arm == Root ? Index : Muxes[getMux(S.Arm)].OuterAnchor;
  Muxes.push_back({Cond, S.Arm, Index, Outer, getDepth(S.Arm) + 1, {}, {}, {}});
  return It->second;
}

/// Whether sinking \p Select into \p Arm would part it from a select on the
/// same condition. In an unrolled search, the best index is needed on only one
/// side of the next test, but it should share the branch of the best value.
bool SelectMuxes::wouldLeavePartner(const SelectInst &Select,
                                    unsigned Arm) const {
  constexpr unsigned MaxPartners = 8;
  const BasicBlock *BB = Select.getParent();
  const Value *Cond = Select.getCondition();
  if (Cond->hasNUsesOrMore(MaxPartners + 1) ||
      !is_contained(successors(BB), BB))
    return false;
  for (; Arm != Root; Arm = Muxes[getMux(Arm)].Parent)
    if (Muxes[getMux(Arm)].Cond == Cond)
      return false;
  return any_of(Cond->users(), [&](const User *Partner) {
    return Partner != &Select && isa<SelectInst>(Partner) &&
           getIndex(Partner) && any_of(Partner->uses(), [&](const Use &U) {
             return getArmOfUse(U) == Root;
           });
  });
}

/// Finds the arm and the deadline of an instruction from those of its users.
void SelectMuxes::place(unsigned Index, bool IsCandidate) {
  Slot &S = Slots[Index];
  S.Deadline = Limits[Index];
  if (Limits[Index] == Index || S.Inst->use_empty())
    return;
  unsigned Arm = Dead;
  for (const Use &U : S.Inst->uses())
    Arm = getCommonArm(Arm, getArmOfUse(U));
  if (IsCandidate && Arm != Root && Arm != Dead &&
      wouldLeavePartner(*cast<SelectInst>(S.Inst), Arm))
    Arm = Root;
  if (Arm == Root || Arm == Dead ||
      Muxes[getMux(Arm)].OuterAnchor <= Limits[Index])
    S.Arm = Arm;
  if (S.Arm != Dead)
    for (const Use &U : S.Inst->uses())
      S.Deadline = std::min(S.Deadline, getDeadline(U, S.Arm));
}

/// Moves a store of \p Select into one arm if the other can do without it,
/// because the value there is already in memory or is a constant.
void SelectMuxes::absorbStore(unsigned Index, SelectInst &Select) {
  const Instruction &Store = *Slots[Index].Inst;
  auto IsSilent = [&](const Value *V) {
    std::optional<unsigned> Load = getIndex(dyn_cast<LoadInst>(V));
    return Load && Limits[*Load] == Index &&
           isSameLocation(*Slots[*Load].Inst, Store);
  };
  auto IsConstant = [&](const Value *V) {
    return isa<Constant>(V) && !getIndex(Address::of(Store).Base);
  };
  for (bool Silent : {true, false})
    for (unsigned Side : {0, 1}) {
      const Value *V = Select.getOperand(Side + 1);
      if (Silent ? !IsSilent(V) : !IsConstant(V))
        continue;
      unsigned Mux = joinOrOpen(Index, Select.getCondition());
      (Silent ? Muxes[Mux].SilentStores : Muxes[Mux].ConstantStores)[Side]
          .push_back(&Select);
      Slots[Index].Arm = getArm(Mux, 1 - Side);
      return;
    }
}

void SelectMuxes::group(function_ref<bool(SelectInst &)> IsCandidate) {
  Muxes.clear();
  Open.clear();
  for (Slot &S : Slots)
    S = {S.Inst};

  for (unsigned Index : reverse(seq<unsigned>(Slots.size()))) {
    Slot &S = Slots[Index];
    auto *Select = dyn_cast<SelectInst>(S.Inst);
    place(Index, Select && IsCandidate(*Select));
    if (isa<StoreInst>(S.Inst) && Limits[Index] != Index) {
      auto *Stored = dyn_cast<SelectInst>(S.Inst->getOperand(0));
      if (Stored && Stored->hasOneUse() && getIndex(Stored) &&
          IsCandidate(*Stored))
        absorbStore(Index, *Stored);
    }
    if (!Select || S.Arm == Dead)
      continue;
    if (S.Arm != Root && Muxes[getMux(S.Arm)].Cond == Select->getCondition()) {
      S.Implied = true;
    } else if (getDepth(S.Arm) < MaxDepth && IsCandidate(*Select)) {
      S.Mux = joinOrOpen(Index, Select->getCondition());
      Muxes[*S.Mux].Members.push_back(Select);
    }
  }
}
