//===- TrackChoices.h - Follow choices through LLVM -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the tags behind Analysis/Choices.h true. Two passes matter.
/// SimplifyCFG makes selects of branches, and those are the only ones that
/// become choices. InstCombine makes selects of masks, and may mix a choice
/// with one:
///
///     flag ? x & -secret : 0    =>    select (flag && secret), x, 0
///
/// So a select is still a choice after InstCombine only if its condition is
/// that of a choice before it.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_PREPARE_TRACKCHOICES_H
#define MUXOPT_TRANSFORMS_PREPARE_TRACKCHOICES_H

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace muxopt {

class ChoiceTracker {
public:
  void beforeSimplifyCFG(llvm::Function &F);
  void afterSimplifyCFG(llvm::Function &F);
  void beforeInstCombine(llvm::Function &F);
  void afterInstCombine(llvm::Function &F);

private:
  /// Conditions that are parameters, and so cannot carry a tag.
  llvm::SmallPtrSet<const llvm::Value *, 4> Parameters;
  llvm::SmallPtrSet<const llvm::Value *, 32> OldSelects;
};

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_PREPARE_TRACKCHOICES_H
