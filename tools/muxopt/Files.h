//===- Files.h - Following links and writing files ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_FILES_H
#define MUXOPT_TOOLS_MUXOPT_FILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/ErrorOr.h"
#include <filesystem>

namespace muxopt {

using Path = std::filesystem::path;

/// An error that names \p File, if \p EC is one.
llvm::Error checkFile(const Path &File, std::error_code EC);

/// Whether \p File is \p Folder or lies below it, going by their names alone.
bool isWithin(const Path &File, const Path &Folder);

/// The text of \p Link, or an empty path if it is not a link.
Path readLink(const Path &Link);

/// Where \p File leads, whether or not anything is there: an absolute path with
/// no link in it. Links in /proc mean something else to each process, so the
/// rest of a path that gets there is kept as it is.
llvm::ErrorOr<Path>
followLinks(const Path &File,
            llvm::function_ref<Path(const Path &)> ReadLink = readLink);

/// Writes to where \p File leads, or to standard output if it is `-`. A regular
/// file is replaced only by a whole new one, with the same permissions. A FIFO
/// or a device is written to. \p IsProgram lets its owner run the file.
llvm::Error writeFile(const Path &File, llvm::StringRef Text,
                      bool IsProgram = false);

/// Whether writeFile(\p Output) would change the regular file \p Input.
bool wouldOverwrite(const Path &Output, const Path &Input);

/// Fails if anything that was sent to outs() could not be written.
llvm::Error flushStandardOutput();

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_FILES_H
