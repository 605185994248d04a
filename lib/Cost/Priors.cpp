//===- Priors.cpp - What is guessed of a condition ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Priors.h"
#include "llvm/ADT/STLExtras.h"

using namespace muxopt;

#define MUXOPT_FEATURE(Name) static constexpr Feature Name = Feature::Name;
#include "muxopt/Cost/Features.def"

static constexpr unsigned NumBins = 5;

namespace {

/// Evidence describes the members that it shares with these.
struct Prior {
  FeatureSet Features;
  llvm::StringLiteral Why;
  bool HighConfidence;
  double Prob, Randomness;
  /// The mean miss rate of each fifth of such conditions, in rising order.
  double Misses[NumBins];
};

struct ModelPrior {
  FeatureSet Features;
  llvm::StringLiteral Why;
  bool HighConfidence;
  double Prob, Miss;
};

} // namespace

static constexpr Prior Priors[] = {
#include "Priors.def"
};

/// These rates are set by hand. The figures for hardware models in
/// docs/benchmarks.md were measured with them.
static constexpr ModelPrior ModelPriors[] = {
    {{EndsLoop}, "ends a loop", true, 0.05, 0.03},
    {{Invariant}, "does not change in the loop", false, 0.5, 0},
    {{Counter}, "depends only on loop counters", false, 0.5, 0.02},
    {{Null}, "tests for null", true, 0.2, 0.01},
    {{Switch, InLoop}, "picks one of several cases", false, 0.5, 0.2},
    {{Switch}, "picks one of several cases", false, 0.5, 0.05},
    {{Equality}, "tests for equality", false, 0.05, 0.015},
    {{Bound}, "checks a bound", true, 0.5, 0.02},
    {{Extremum}, "tracks a running extremum", false, 0.03, 0.02},
    {{Order, InLoop, Loaded}, "orders freshly loaded data", false, 0.5, 0.35},
    {{Order, InLoop}, "compares two values", false, 0.5, 0.2},
    {{Order, Constant}, "compares two values", false, 0.5, 0.05},
    {{Order}, "compares two values", false, 0.5, 0.15},
    {{InLoop}, "tests a flag", false, 0.5, 0.15},
    {{}, "tests a flag", false, 0.5, 0.04},
};

template <typename Row, size_t Size>
static const Row &findRow(const Row (&Table)[Size], FeatureSet Features) {
  const Row *Found = llvm::find_if(
      Table, [&](const Row &R) { return Features.has(R.Features); });
  assert(Found != std::end(Table) && "the last row must match anything");
  return *Found;
}

template <typename Row> static Evidence getGuess(const Row &R, double Miss) {
  return {R.Prob, Miss, Evidence::Heuristic, R.Why, R.HighConfidence};
}

Evidence muxopt::getPrior(FeatureSet Features, bool IsFrontendBound) {
  if (IsFrontendBound) {
    const ModelPrior &Row = findRow(ModelPriors, Features);
    Evidence E = getGuess(Row, Row.Miss);
    E.Randomness = Row.Miss == 0 ? 0 : std::max(0.5, 2 * Row.Miss);
    return E;
  }
  const Prior &Row = findRow(Priors, Features);
  Evidence E = getGuess(Row, llvm::sum_of(Row.Misses) / NumBins);
  E.Randomness = Row.Randomness;
  E.Spread = Row.Misses;
  return E;
}
