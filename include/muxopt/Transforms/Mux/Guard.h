//===- Guard.h - Making an access harmless --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUX_GUARD_H
#define MUXOPT_TRANSFORMS_MUX_GUARD_H

#include "llvm/IR/IRBuilder.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace muxopt {

/// A condition or its opposite. It is never poison.
struct PathCondition {
  llvm::Value *Cond = nullptr;
  bool Negated = false;

  explicit operator bool() const { return Cond; }
  PathCondition inverse() const { return {Cond, !Negated}; }
  bool operator==(PathCondition Other) const {
    return Cond == Other.Cond && Negated == Other.Negated;
  }

  /// The guard as one value.
  llvm::Value *get(llvm::IRBuilderBase &B) const;
  /// `guard ? Then : Else`.
  llvm::Value *select(llvm::IRBuilderBase &B, llvm::Value *Then,
                      llvm::Value *Else) const;
  /// `guard && Inner`. \p Inner may be poison where this guard is false.
  PathCondition within(llvm::IRBuilderBase &B, PathCondition Inner) const;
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
  /// When \p Path is false a load gives zero, or \p Else, which may be given
  /// only if there is a conditional form.
  void apply(llvm::Instruction &Access, PathCondition Path,
             llvm::Value *Else = nullptr);

private:
  /// Constant zeros. Loads from them never wait for a store.
  llvm::Value *getZeros();
  llvm::AllocaInst *getScratch(uint64_t Size);

  llvm::Function &F;
  const llvm::TargetTransformInfo &TTI;
  llvm::AllocaInst *Scratch = nullptr;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUX_GUARD_H
