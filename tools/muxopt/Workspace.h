//===- Workspace.h - Private copies of the user's folders -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_WORKSPACE_H
#define MUXOPT_TOOLS_MUXOPT_WORKSPACE_H

#include "Process.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace muxopt {

/// Makes a stand-in for the absolute folder \p Original under \p Root, and
/// returns it. It is empty, but the folders above it hold links to what the
/// real ones hold, so that paths such as `../src` still work from it.
llvm::Expected<Path> makeStandIn(const Path &Original, const Path &Root);

/// Copies the contents of \p From, with their times, less what \p Skips
/// accepts.
llvm::Error copyContents(const Path &From, const Path &To,
                         llvm::function_ref<bool(const Path &)> Skips);

/// Visits the regular files under \p Folder, without following links.
void forEachFile(const Path &Folder,
                 llvm::function_ref<void(const Path &)> Visit);

llvm::Error writeFile(const Path &File, llvm::StringRef Text);

/// An error that names \p File, if \p EC is one.
llvm::Error checkFile(const Path &File, std::error_code EC);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_WORKSPACE_H
