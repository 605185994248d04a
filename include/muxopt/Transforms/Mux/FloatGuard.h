//===- FloatGuard.h - Keep early floating point from trapping -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An operation that runs although its result is not wanted gets operands on
/// which it cannot trap (see Analysis/FloatTraps.h):
///
///     %q = fdiv %m, %v                  %m1 = select %c, %m, 1.0
///     %r = select %c, %q, 0.0    =>     %v1 = select %c, %v, 1.0
///                                       %q  = fdiv %m1, %v1
///                                       %r  = select %c, %q, 0.0
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_MUX_FLOATGUARD_H
#define MUXOPT_TRANSFORMS_MUX_FLOATGUARD_H

#include "muxopt/Transforms/Mux/Guard.h"
#include "llvm/IR/ValueMap.h"

namespace muxopt {

class FloatGuard {
public:
  explicit FloatGuard(const llvm::TargetTransformInfo &TTI) : TTI(TTI) {}

  /// Makes \p I unable to trap when \p Path is false.
  void apply(llvm::Instruction &I, PathCondition Path);

  /// Notes that \p V is zero when \p Path is false, which may save a guard.
  void noteZeroUnless(llvm::Value &V, PathCondition Path);

  /// Guards the operations of \p BB that only one side of a select uses, unless
  /// they have a guard. LLVM runs them early, but its code generator often puts
  /// them behind a jump again, which it cannot do once the select is pinned.
  /// \p IsRecorded is as for GuardFloatsPass. Returns whether anything changed.
  bool guardSelected(llvm::BasicBlock &BB, bool IsRecorded = false);

private:
  /// What a value is when a guard is false: a constant, or null if unknown.
  struct Fallback {
    PathCondition Unless;
    llvm::Constant *Value;
  };
  struct Config : llvm::ValueMapConfig<const llvm::Value *> {
    static constexpr bool FollowRAUW = false;
  };

  llvm::Constant *getFallback(llvm::Value *V, PathCondition Path) const;

  const llvm::TargetTransformInfo &TTI;
  llvm::ValueMap<const llvm::Value *, Fallback, Config> Fallbacks;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_MUX_FLOATGUARD_H
