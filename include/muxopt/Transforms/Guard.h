//===- Guard.h - Making an access harmless --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_GUARD_H
#define MUXOPT_TRANSFORMS_GUARD_H

#include "llvm/IR/IRBuilder.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace muxopt {

/// A condition or its opposite. It is never poison.
struct Guard {
  llvm::Value *Cond = nullptr;
  bool Negated = false;

  explicit operator bool() const { return Cond; }
  Guard inverse() const { return {Cond, !Negated}; }
  bool operator==(Guard Other) const { return Cond == Other.Cond && Negated == Other.Negated; }

  /// The guard as one value.
  llvm::Value *get(llvm::IRBuilderBase &B) const;
  /// `guard ? Then : Else`.
  llvm::Value *select(llvm::IRBuilderBase &B, llvm::Value *Then,
                      llvm::Value *Else) const;
  /// `guard && Inner`. \p Inner may be poison where this guard is false.
  Guard within(llvm::IRBuilderBase &B, Guard Inner) const;
};

/// Makes accesses touch no byte of the program unless a guard holds: as a
/// cfcmov where the target has one, else through a selected address.
class MemoryGuard {
public:
  MemoryGuard(llvm::Function &F, const llvm::TargetTransformInfo &TTI)
      : F(F), TTI(TTI) {}

  /// Whether a load or store would become a cfcmov.
  bool hasConditionalForm(const llvm::Instruction &Access) const;

  /// Guards a load, a store or a small memory intrinsic, and may erase it.
  /// Returns a load's result. If there is a conditional form and \p Else is
  /// given, that is the result when \p G is false; otherwise it is arbitrary.
  llvm::Value *apply(llvm::Instruction &Access, Guard G,
                     llvm::Value *Else = nullptr);

private:
  llvm::Value *makeConditional(llvm::Instruction &Access, Guard G,
                               llvm::Value *Else);
  void redirect(llvm::Use &Ptr, Guard G, llvm::AllocaInst *&Slot, uint64_t Size);

  llvm::Function &F;
  const llvm::TargetTransformInfo &TTI;
  /// Loads have a slot of their own, so that they never wait for a store.
  llvm::AllocaInst *ReadSlot = nullptr, *WriteSlot = nullptr;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_GUARD_H
