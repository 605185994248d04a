//===- CmovPolicy.h - In place of X86CmovConversion -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TARGET_X86_CMOVPOLICY_H
#define MUXOPT_TARGET_X86_CMOVPOLICY_H

namespace llvm {
class TargetMachine;
class TargetPassConfig;
} // namespace llvm

namespace muxopt {

/// Adds MuxOpt's two passes to an x86-64 code generator.
void addCmovPolicy(llvm::TargetMachine &TM, llvm::TargetPassConfig &Config);

} // namespace muxopt

#endif // MUXOPT_TARGET_X86_CMOVPOLICY_H
