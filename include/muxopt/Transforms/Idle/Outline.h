//===- Outline.h - A slice as a function ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_IDLE_OUTLINE_H
#define MUXOPT_TRANSFORMS_IDLE_OUTLINE_H

#include "muxopt/Transforms/Idle/Frame.h"

namespace muxopt {

/// Copies a slice into a new function of the type idle::SliceCode.
llvm::Function *outlineSlice(const SegmentPlan &Plan, unsigned Index,
                             const SliceContents &Contents, const Frame &Layout,
                             llvm::Function &F,
                             llvm::FunctionAnalysisManager &FAM,
                             const llvm::Twine &Name);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_IDLE_OUTLINE_H
