//===- Policy.h - What applies to one function ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_IR_POLICY_H
#define MUXOPT_IR_POLICY_H

#include "muxopt/Support/Options.h"

namespace llvm {
class Function;
} // namespace llvm

namespace muxopt {

/// The options that `muxopt-configure` gave \p F, or else the command line's.
Options getOptions(const llvm::Function &F);

/// The policy for \p F. It is `off` for functions that must be left alone.
Policy getPolicy(const llvm::Function &F);

/// Whether \p F has a hint, in any of its forms, or PGO data.
bool hasHints(const llvm::Function &F);

} // namespace muxopt

#endif // MUXOPT_IR_POLICY_H
