//===- Evidence.h - What is known of a condition --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_EVIDENCE_H
#define MUXOPT_COST_EVIDENCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace muxopt {

/// Bias and misses are independent: a strict alternation is even and never
/// missed, while a random 90/10 is missed one time in ten.
struct Evidence {
  /// In rising order of trust: a guess from the code, PGO's branch weights,
  /// MuxOpt's profile, and the source's own word.
  enum Origin : uint8_t { Heuristic, Weights, Profile, UserHint };

  /// How often the condition is true.
  double Prob = 0.5;
  /// How often a branch on it would be mispredicted.
  double Miss = 0;
  Origin Source = Heuristic;
  /// For remarks: completes "the condition ...".
  llvm::StringRef Why;
  /// The condition is a check on which what follows depends, such as a test
  /// for null. Being small is then no reason to flatten its mux.
  bool HighConfidence = false;
  /// The source says MUX_UNPREDICTABLE.
  bool Required = false;
  /// For a guess, how often the rarer outcome is missed: 1 if it comes at
  /// random, and 0 if it follows a pattern.
  double Randomness = 1;
  /// For a guess, miss rates that are equally likely, once they are scaled so
  /// that their mean is Miss. If there are none, Miss is taken as it is.
  llvm::ArrayRef<double> Spread = {};

  static Evidence measured(double Prob, double Miss) {
    return {Prob, Miss, Profile, "was measured"};
  }

  /// Whether the miss rate is only a guess.
  bool isGuess() const { return Source < Profile; }
};

} // namespace muxopt

#endif // MUXOPT_COST_EVIDENCE_H
