//===- Evidence.h - What is known of a condition --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_COST_EVIDENCE_H
#define MUXOPT_COST_EVIDENCE_H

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
  /// A guess that is rarely wrong, such as that of a test for null.
  bool HighConfidence = false;
  /// The source says MUX_UNPREDICTABLE.
  bool Required = false;

  static Evidence measured(double Prob, double Miss) {
    return {Prob, Miss, Profile, "was measured"};
  }

  /// Whether the miss rate is only a guess.
  bool isGuess() const { return Source < Profile; }
};

} // namespace muxopt

#endif // MUXOPT_COST_EVIDENCE_H
