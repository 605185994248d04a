//===- Arguments.h - A launcher's command line ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_LAUNCHER_ARGUMENTS_H
#define MUXOPT_TOOLS_LAUNCHER_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace muxopt {

/// A clang command line, less MuxOpt's own flags, and what it asks for.
struct Arguments {
  /// Response files are passed on unopened unless they hold a flag of ours.
  std::vector<std::string> ForClang;
  /// Options for the plugin, such as `-muxopt-policy=off`.
  std::vector<std::string> ForPlugin;

  std::string Output, Linker, Profile, Library;
  bool Links = false, Preprocesses = false, UsesLTO = false;
  bool Instruments = false, HasDebugInfo = false;

  static llvm::Expected<Arguments> parse(llvm::ArrayRef<const char *> Argv);
  static void printHelp(llvm::raw_ostream &OS);
};

} // namespace muxopt

#endif // MUXOPT_TOOLS_LAUNCHER_ARGUMENTS_H
