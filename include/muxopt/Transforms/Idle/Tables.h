//===- Tables.h - A segment, for the runtime ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TRANSFORMS_IDLE_TABLES_H
#define MUXOPT_TRANSFORMS_IDLE_TABLES_H

#include "muxopt/Transforms/Idle/Frame.h"

namespace muxopt {

/// Emits the idle::Segment that describes \p Plan, whose slices have \p
/// Contents and have been outlined as \p Code.
llvm::GlobalVariable *emitTables(const SegmentPlan &Plan,
                                 const Footprints &Prints,
                                 llvm::ArrayRef<SliceContents> Contents,
                                 llvm::ArrayRef<llvm::Function *> Code,
                                 const Frame &Layout, llvm::StringRef Name);

/// Adds the runtime to \p M, unless it is there, and returns its idle::Entry.
/// Every object has a copy, of which the linker keeps one, so that a model
/// links with any driver and no flag.
llvm::FunctionCallee getIdleRuntime(llvm::Module &M);

} // namespace muxopt

#endif // MUXOPT_TRANSFORMS_IDLE_TABLES_H
