//===- ConditionalFaulting.h - APX's cfcmov -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// With the feature `cf`, a masked load or store of `<1 x i16>`, `<1 x i32>` or
/// `<1 x i64>` is one `cfcmov`, which touches no memory if its condition is
/// false.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_CONDITIONALFAULTING_H
#define MUXOPT_TARGET_X86_CONDITIONALFAULTING_H

namespace llvm {
class Instruction;
class TargetTransformInfo;
class Value;
} // namespace llvm

namespace muxopt {

/// Whether \p Access is a load or store that can become a cfcmov.
bool hasConditionalForm(const llvm::Instruction &Access,
                        const llvm::TargetTransformInfo &TTI);

/// Replaces \p Access with one. If \p Cond is false a load gives \p Else, or
/// zero if that is null.
void makeConditional(llvm::Instruction &Access, llvm::Value *Cond,
                     llvm::Value *Else);

} // namespace muxopt

#endif // MUXOPT_TARGET_X86_CONDITIONALFAULTING_H
