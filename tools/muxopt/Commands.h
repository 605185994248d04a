//===- Commands.h - The subcommands of muxopt -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_COMMANDS_H
#define MUXOPT_TOOLS_MUXOPT_COMMANDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <string>

namespace muxopt {

class Installation;

/// Keeps LLVM's own options out of --help.
llvm::cl::OptionCategory &getCategory();

extern llvm::cl::SubCommand ReportCommand, MergeCommand, TraceCommand,
    TuneCommand;

llvm::Error report();
llvm::Error merge();
/// \p Rest holds the arguments after `--`.
llvm::Error trace(const Installation &Home, llvm::ArrayRef<std::string> Rest);
llvm::Error tune(const Installation &Home, llvm::ArrayRef<std::string> Rest);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_COMMANDS_H
