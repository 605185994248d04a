//===- Predictor.h - A model of a branch predictor ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A hashed perceptron. Each table holds small weights, indexed by the site and
/// one length of history; the sign of their sum is the prediction. Short tables
/// learn bias and patterns, long ones learn what a modern core can memorize.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_PREDICTOR_H
#define MUXOPT_LIB_RUNTIME_PREDICTOR_H

#include <cstddef>
#include <cstdint>

namespace muxopt::runtime {

/// All zeros is a valid initial state.
struct Predictor {
  static constexpr unsigned NumTables = 5;
  /// Each table has at least this many index bits.
  static constexpr unsigned MinBits = 16;

  int8_t *Weights;
  unsigned Bits;
  /// The outcomes of the latest branches, the newest in bit 0.
  uint64_t Global;

  /// Predicts and learns one outcome. Returns whether the prediction was wrong.
  /// \p Local is the site's own history, and \p Bias its own weight.
  bool miss(uint64_t Site, uint64_t Local, int8_t &Bias, bool Outcome) const {
    constexpr int Confident = 12;
    constexpr uint64_t Mix = 0x9e3779b97f4a7c15;
    const uint64_t Keys[NumTables] = {Local & 0x3f, Local & 0xffff, Local,
                                      Global & 0x3f, Global & 0xffffff};
    int8_t *Used[NumTables];
    int Sum = 2 * Bias;
    for (size_t Table = 0; Table != NumTables; ++Table) {
      uint64_t Hash =
          ((Keys[Table] ^ (Keys[Table] >> 29)) + (Site * Mix)) * Mix;
      Used[Table] = &Weights[(Table << Bits) + (Hash >> (64 - Bits))];
      Sum += *Used[Table];
    }
    const int Margin = Outcome ? Sum : -Sum - 1;
    if (Margin < Confident) {
      train(Bias, Outcome);
      for (int8_t *Weight : Used)
        train(*Weight, Outcome);
    }
    return Margin < 0;
  }

  void remember(bool Outcome) { Global = Global << 1 | Outcome; }

private:
  static void train(int8_t &Weight, bool Outcome) {
    constexpr int Limit = 31;
    Weight = static_cast<int8_t>(
        Weight + (Outcome ? Weight < Limit : -(Weight > -Limit)));
  }
};

} // namespace muxopt::runtime

#endif // MUXOPT_LIB_RUNTIME_PREDICTOR_H
