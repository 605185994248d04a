//===- CmovPolicy.h - In place of X86CmovConversion -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_CMOVPOLICY_H
#define MUXOPT_TARGET_X86_CMOVPOLICY_H

namespace llvm {
class Function;
class TargetMachine;
class TargetPassConfig;
} // namespace llvm

namespace muxopt {

using Decider = void(llvm::Function &, llvm::TargetMachine &);

/// Adds MuxOpt's two passes to an x86-64 code generator. The first calls
/// \p Decide on each function that the optimizer has not claimed.
void addCmovPolicy(llvm::TargetMachine &TM, llvm::TargetPassConfig &Config,
                   Decider &Decide);

} // namespace muxopt

#endif // MUXOPT_TARGET_X86_CMOVPOLICY_H
