//===- SelectMuxes.h - Muxes that arrive as selects -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds, in one block, the selects that can share a branch and the work that
/// only one side of that branch needs. Each instruction belongs to an *arm*:
/// the innermost side of a mux through which all its uses pass, or the root.
///
///     %x = load ...               ; true arm of mux 0
///     %y = udiv %x, ...           ; true arm of mux 0
///     %s = select %c, %y, %a      ; member of mux 0
///     store %s, ...               ; root, deferred past the anchor
///     %t = select %c, %x, %b      ; member and anchor of mux 0
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_SELECTMUXES_H
#define MUXOPT_ANALYSIS_SELECTMUXES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <array>
#include <optional>
#include <vector>

namespace llvm {
class BasicBlock;
class Instruction;
class SelectInst;
class Use;
class Value;
} // namespace llvm

namespace muxopt {

class MemoryOrder;

/// Selects on one condition that one branch can replace. Side 0 is true.
struct SelectMux {
  llvm::Value *Cond;
  /// The arm that holds the whole mux.
  unsigned Parent;
  /// The index at which the branch would stand.
  unsigned Anchor;
  /// The anchor of the outermost mux around this one.
  unsigned OuterAnchor;
  unsigned Depth;
  /// The selects that would become phis, last first.
  llvm::SmallVector<llvm::SelectInst *, 2> Members;
  /// Selects that are stored back to where one side was loaded from. That side
  /// needs neither the load nor the store.
  std::array<llvm::SmallVector<llvm::SelectInst *, 0>, 2> SilentStores;
  /// Selects whose only use is a store, and that are constant on this side.
  /// Each side gets a store of its own.
  std::array<llvm::SmallVector<llvm::SelectInst *, 0>, 2> ConstantStores;

  /// Every select of the mux.
  llvm::SmallVector<llvm::SelectInst *> getSelects() const;
};

class SelectMuxes {
public:
  static constexpr unsigned Root = 0;
  /// The arm of an instruction that the branches would leave without uses.
  static constexpr unsigned Dead = ~0U;
  static unsigned getArm(unsigned Mux, unsigned Side) {
    return (2 * Mux) + Side + 1;
  }
  static unsigned getMux(unsigned Arm) { return (Arm - 1) / 2; }
  static unsigned getSide(unsigned Arm) { return (Arm - 1) % 2; }

  struct Slot {
    llvm::Instruction *Inst;
    unsigned Arm = Root;
    /// The mux of which this select is a member.
    std::optional<unsigned> Mux = std::nullopt;
    /// This select lies in an arm of a mux on its own condition.
    bool Implied = false;
    /// The instruction must stay before this index.
    unsigned Deadline = 0;
  };

  SelectMuxes(llvm::BasicBlock &BB, MemoryOrder &Order);

  /// Groups the selects that \p IsCandidate accepts. May be called again with
  /// other candidates, until the block changes.
  void group(llvm::function_ref<bool(llvm::SelectInst &)> IsCandidate);

  /// A mux comes after the one that holds it.
  llvm::ArrayRef<SelectMux> muxes() const { return Muxes; }
  /// The block's instructions, in order.
  llvm::ArrayRef<Slot> slots() const { return Slots; }
  /// The index of \p V in the block.
  std::optional<unsigned> getIndex(const llvm::Value *V) const;
  /// The side of \p Mux within which \p U is evaluated, if any.
  std::optional<unsigned> getSideOfUse(const llvm::Use &U, unsigned Mux) const;

private:
  unsigned getArmOfUse(const llvm::Use &U) const;
  unsigned getDepth(unsigned Arm) const;
  unsigned getCommonArm(unsigned A, unsigned B) const;
  unsigned getArmBelow(unsigned Arm, unsigned Ancestor) const;
  unsigned getDeadline(const llvm::Use &U, unsigned Arm) const;
  void absorbStore(unsigned Index, llvm::SelectInst &Select);
  unsigned joinOrOpen(unsigned Index, llvm::Value *Cond);
  bool wouldLeavePartner(const llvm::SelectInst &Select, unsigned Arm) const;
  void place(unsigned Index, bool IsCandidate);

  std::vector<Slot> Slots;
  std::vector<unsigned> Limits;
  llvm::DenseMap<const llvm::Value *, unsigned> Indices;
  std::vector<SelectMux> Muxes;
  /// The nearest mux below on each condition, for each arm.
  llvm::DenseMap<std::pair<unsigned, const llvm::Value *>, unsigned> Open;
};

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_SELECTMUXES_H
