//===- EarlyLoads.h - Loads that LLVM may have run too early --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_EARLYLOADS_H
#define MUXOPT_TARGET_X86_EARLYLOADS_H

namespace llvm {
class Function;
} // namespace llvm

namespace muxopt {

/// For code that was optimized without Target/X86/Dereferenceable.h, such as
/// llc's input: whether \p F has a load that LLVM may have hoisted past a free.
/// The stock code generator may yet sink it, so MuxOpt must leave \p F to that.
bool mayLoadFreedMemory(const llvm::Function &F);

} // namespace muxopt

#endif // MUXOPT_TARGET_X86_EARLYLOADS_H
