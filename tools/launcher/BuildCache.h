//===- BuildCache.h - Keeping ccache honest -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// ccache knows nothing of the plugin or of a profile. But it hashes the
/// preprocessor's output, and watches each file that a line marker there names.
/// So when ccache runs the preprocessor, the launcher adds markers that name
/// those files and whose line numbers are digests of them.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_LAUNCHER_BUILDCACHE_H
#define MUXOPT_TOOLS_LAUNCHER_BUILDCACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace muxopt {

/// ccache sets this variable for the compilers that it runs.
bool isRunByCache();

uint64_t getDigest(llvm::ArrayRef<std::string> Files);

/// Appends markers for \p Files to \p Output, or to standard output.
llvm::Error appendMarkers(llvm::ArrayRef<std::string> Files,
                          llvm::StringRef Output);

} // namespace muxopt

#endif // MUXOPT_TOOLS_LAUNCHER_BUILDCACHE_H
