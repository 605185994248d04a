//===- Options.h - What the user asked for --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_SUPPORT_OPTIONS_H
#define MUXOPT_SUPPORT_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace muxopt {

enum class Policy : uint8_t { Auto, Hinted, Branchless, Off };

/// For testing: overrides the cost model, never the legality rules.
enum class Stress : uint8_t { None, Flatten, Branch, Random };

llvm::Expected<Policy> parsePolicy(llvm::StringRef Name);

struct Options {
  Policy Default = Policy::Auto;
  bool SkipMasked = false;
  bool Instrument = false;
  /// The profile to use, or empty.
  std::string ProfilePath;
  /// The pipeline's -O flag, if it has one.
  llvm::StringRef Level;
  Stress Mode = Stress::None;
  uint64_t Seed = 0;

  /// The values of the `-muxopt-*` options.
  static Options fromCommandLine();

  /// The command line's options, overridden by the parameters of a pass, as in
  /// `muxopt<policy=branchless;skip-masked>`.
  static llvm::Expected<Options> fromPassParameters(llvm::StringRef Params);

  /// The policy for \p F. It is `off` for functions that must be left alone.
  Policy getPolicy(const llvm::Function &F) const;
};

} // namespace muxopt

#endif // MUXOPT_SUPPORT_OPTIONS_H
