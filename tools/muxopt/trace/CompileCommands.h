//===- CompileCommands.h - Flags from compile_commands.json ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_TRACE_COMPILECOMMANDS_H
#define MUXOPT_TOOLS_MUXOPT_TRACE_COMPILECOMMANDS_H

#include "Process.h"
#include <optional>

namespace muxopt {

struct CompileCommand {
  Path Database, Folder;
  /// Without the compiler, the input, and flags about outputs.
  Words Flags;
};

/// The command that builds \p Source, an absolute path. The database is
/// \p Given, or else the nearest one above the source or the current folder, or
/// in a `build` folder there.
llvm::Expected<std::optional<CompileCommand>>
findCompileCommand(const Path &Source, const Path &Given);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_TRACE_COMPILECOMMANDS_H
