//===- FunctionNames.h - From a name in the source to a symbol ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_TRACE_FUNCTIONNAMES_H
#define MUXOPT_TOOLS_MUXOPT_TRACE_FUNCTIONNAMES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace muxopt {

/// The symbol of the one function in \p M that \p Name means. It may be mangled
/// or plain, with or without scopes and parameters. The error lists the closest
/// names, or all that fit.
llvm::Expected<std::string> findSymbol(const llvm::Module &M,
                                       llvm::StringRef Name);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_TRACE_FUNCTIONNAMES_H
