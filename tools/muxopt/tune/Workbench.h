//===- Workbench.h - Building and testing a project many ways -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_TUNE_WORKBENCH_H
#define MUXOPT_TOOLS_MUXOPT_TUNE_WORKBENCH_H

#include "Behaviour.h"
#include "Project.h"
#include <chrono>

namespace muxopt {

/// Makes and tests the builds of one `muxopt tune`, and shows its progress.
struct Workbench {
  const Installation &Home;
  const Project Subject;
  const std::vector<llvm::Regex> Ignored;
  const ScratchFolder Scratch;
  /// The limit on each training process.
  const double TrainSeconds;
  const bool SkipsMasked;
  const std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  unsigned NumBuilds = 0;

  void say(const llvm::Twine &Step) const;

  /// Clang with the flags that the tuned build gets too, and then \p More.
  Toolchain getStock(const Words &More = {}) const;
  Toolchain getMuxOpt(const std::string &Flag) const;

  llvm::Expected<Build> build(const llvm::Twine &Name, const Toolchain &Tools);

  /// Runs the test in a fresh folder, each command under \p Wrapper.
  llvm::Expected<Behaviour> test(const Build &Made, const Environment &Env = {},
                                 const Words &Wrapper = {}) const;
};

/// Runs the test in the checking mode of `-fmux-skip-idle`, where it must end
/// with \p Status. Returns the share of the tracked work that was skipped, if
/// the model's standard error tells it.
llvm::Expected<std::optional<double>> checkIdle(const Workbench &Bench,
                                                const Build &Tuned, int Status);

/// Builds the subject with each of MuxOpt's peers, and warns of any that fails.
std::vector<std::pair<std::string, Build>> buildPeers(Workbench &Bench);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_TUNE_WORKBENCH_H
