//===- FlagDependences.h - False chains through `setcc` -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_FLAGDEPENDENCES_H
#define MUXOPT_TARGET_X86_FLAGDEPENDENCES_H

namespace llvm {
class MachineFunctionPass;
} // namespace llvm

namespace muxopt {

/// A pass for after register allocation. `setcc` writes one byte and so waits
/// for the rest of its register. If that comes from the end of the iteration
/// before, a flat loop runs at the latency of its whole body. This clears the
/// register first.
llvm::MachineFunctionPass *createFlagDependenceBreaker();

} // namespace muxopt

#endif // MUXOPT_TARGET_X86_FLAGDEPENDENCES_H
