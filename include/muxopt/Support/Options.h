//===- Options.h - What the user asked for --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_SUPPORT_OPTIONS_H
#define MUXOPT_SUPPORT_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace muxopt {

enum class Policy : uint8_t { Auto, Hinted, Branchless, Off };

/// For testing: overrides the cost model, never the legality rules.
enum class Stress : uint8_t { None, Flatten, Branch, Random };

/// An option that is on by default.
enum class Toggle : uint8_t { On, Off };

llvm::Expected<Policy> parsePolicy(llvm::StringRef Name);

/// Options.def describes the members.
struct Options {
#define MUXOPT_FLAG(Member, ...) bool Member = false;
#define MUXOPT_VALUE(Type, Member, ...) Type Member = {};
#include "muxopt/Support/Options.def"

  /// The values of the `-muxopt-*` options.
  static Options fromCommandLine();

  /// These options, overridden by \p Text, as in `policy=hinted;skip-masked`.
  llvm::Expected<Options> with(llvm::StringRef Text) const;

  /// The options that are not at their defaults, in the form that with() reads.
  std::string str() const;
};

} // namespace muxopt

#endif // MUXOPT_SUPPORT_OPTIONS_H
