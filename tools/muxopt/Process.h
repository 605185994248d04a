//===- Process.h - Running other programs ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_PROCESS_H
#define MUXOPT_TOOLS_MUXOPT_PROCESS_H

#include "Files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace muxopt {

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

struct Outcome {
  /// Negative if a signal ended the program.
  int Status;
  std::string Output, Errors;
  double Seconds, UserSeconds;
};

struct Job {
  Words Command;
  Path Folder = ".";
  /// Added to this process's own.
  Environment Env = {};
  /// If this is set, all files outside this folder are read-only to the
  /// program. That needs enableConfinement().
  Path OnlyWritable = {};

  /// Fails only if the program cannot be started. Shows on stderr that a long
  /// one is still running.
  llvm::Expected<Outcome> run() const;
  /// Also fails, with the end of its output, if the program does.
  llvm::Expected<Outcome> check() const;
};

/// \p Word as one word of a shell command, whatever it holds.
std::string quoteForShell(llvm::StringRef Word);

/// A temporary folder that is removed, without following links, at the end.
class ScratchFolder {
public:
  static llvm::Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&Other) noexcept
      : Root(std::exchange(Other.Root, {})) {}
  ~ScratchFolder();

  /// It is absolute, and has no link in it.
  const Path &getPath() const { return Root; }
  Path operator/(const Path &Name) const { return Root / Name; }

private:
  explicit ScratchFolder(Path Root) : Root(std::move(Root)) {}
  Path Root;
};

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_PROCESS_H
