//===- Choices.h - Selects that may become jumps --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// People write `x & -bit` so that timing does not reveal `bit`, and
/// InstCombine turns that mask into a select like any other. There is no end to
/// its spellings, so every select is taken to be a mask unless it is known to
/// be a *choice*: a branch in the source between two computations.
///
///     c ? x * y : z          a choice
///     x * y & -c             a mask
///     c ? ~0 : 0             a mask, as is any branch between constants
///
/// Transforms/Prepare/TrackChoices.h follows choices through the optimizer.
/// Where it loses one, the select counts as a mask and stays flat.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_ANALYSIS_CHOICES_H
#define MUXOPT_ANALYSIS_CHOICES_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class SelectInst;
class Value;
} // namespace llvm

namespace muxopt {

/// Whether \p V may be no more than a truth value in the form of a number.
bool mayBeMask(const llvm::Value &V);

/// Whether the source chooses between computations on \p Cond, which therefore
/// is no secret.
bool isChoiceCondition(const llvm::Value &Cond);

bool isChoice(const llvm::SelectInst &Select);

/// Whether \p Cond is built by logic from values that all satisfy \p IsKnown.
bool isMadeOf(const llvm::Value &Cond,
              llvm::function_ref<bool(const llvm::Value &)> IsKnown);

} // namespace muxopt

#endif // MUXOPT_ANALYSIS_CHOICES_H
