//===- Project.h - A program that can be built and tested -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_TUNE_PROJECT_H
#define MUXOPT_TOOLS_MUXOPT_TUNE_PROJECT_H

#include "Workspace.h"

namespace muxopt {

class Installation;

/// How to compile.
struct Toolchain {
  std::string CC, CXX;
  /// These follow the project's own flags.
  Words Flags = {};
  bool IsGCC = false;
};

struct Build {
  /// The private copy in which it was made.
  Workspace Copy;
  /// A verilated model's simulator.
  Path Simulator;
};

/// A verilated folder, or any program with a command that builds it. Nothing is
/// ever built or run in the user's own folders.
struct Project {
  /// The folder that tests run in, and that BuildCommand runs in.
  Path RunFolder;
  /// Exactly one of these is set.
  Path ModelFolder;
  std::string BuildCommand;
  /// Shell commands. With none, the simulator runs with Arguments.
  Words RunCommands, Arguments;
  /// Left out of every copy.
  Path OutputFolder;

  bool isVerilated() const { return !ModelFolder.empty(); }

  /// Builds it somewhere under \p Root, which lies in \p Scratch.
  llvm::Expected<Build> build(const Toolchain &Tools, const Installation &Home,
                              const ScratchFolder &Scratch,
                              const Path &Root) const;

  /// Makes a fresh run folder under \p Root, and returns the test's commands.
  llvm::Expected<std::vector<Job>> prepareTest(const Build &Made,
                                               const ScratchFolder &Scratch,
                                               const Path &Root) const;
};

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_TUNE_PROJECT_H
