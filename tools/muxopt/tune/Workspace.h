//===- Workspace.h - Private copies of the user's folders -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_TUNE_WORKSPACE_H
#define MUXOPT_TOOLS_MUXOPT_TUNE_WORKSPACE_H

#include "Process.h"

namespace muxopt {

/// A copy of a folder, and of what its links lead to. No command that is run
/// through getJob() can change a real file through a link in the copy.
///
/// Each copied file has its real path, below Root. The folders above the copied
/// ones hold windows: links to what the real ones hold, so that paths such as
/// `../src` still work.
struct Workspace {
  /// The user's own files, unless it is set.
  Path Root = "/";
  /// The copy of the folder itself.
  Path Folder;
  /// The real paths of what was copied for the sake of a link.
  std::vector<Path> Extras;
  /// If this is set, a link leads to real files, and commands may write only in
  /// this folder.
  Path OnlyWritable;

  /// Copies the real folder \p Original as \p Source has it, with its times,
  /// less the real paths in it that \p Skips accepts. \p Root, which is emptied
  /// first, must lie in \p Scratch.
  static llvm::Expected<Workspace>
  create(const Workspace &Source, const Path &Original,
         const ScratchFolder &Scratch, const Path &Root,
         llvm::function_ref<bool(const Path &)> Skips);

  Job getJob(Words Command, Environment Env = {}) const;
};

/// Visits the regular files under \p Folder, without following links.
void forEachFile(const Path &Folder,
                 llvm::function_ref<void(const Path &)> Visit);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_TUNE_WORKSPACE_H
