//===- Behaviour.h - What a test did --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_TUNE_BEHAVIOUR_H
#define MUXOPT_TOOLS_MUXOPT_TUNE_BEHAVIOUR_H

#include "Process.h"
#include "llvm/Support/Regex.h"

namespace muxopt {

/// The exit statuses, outputs and written files of a test's commands.
class Behaviour {
public:
  /// Runs \p Jobs, and watches the files under \p Root. Lines that match one of
  /// \p Ignored are left out of outputs and of written files.
  static llvm::Expected<Behaviour> observe(llvm::ArrayRef<Job> Jobs,
                                           const Path &Root,
                                           llvm::ArrayRef<llvm::Regex> Ignored);

  /// The first way in which the two differ, or an empty string.
  std::string findDifference(const Behaviour &Other) const;

  double Seconds = 0, UserSeconds = 0;
  /// The first exit status that is not 0.
  int Status = 0;
  /// All that was written to standard error.
  std::string Errors;

private:
  /// What to call each part, and its text. A file's text is a digest.
  std::map<std::string, std::string> Parts;
};

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_TUNE_BEHAVIOUR_H
