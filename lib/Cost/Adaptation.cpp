//===- Adaptation.cpp - When a loop chooses as it runs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Cost/Adaptation.h"
#include "muxopt/Cost/Parameters.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <cmath>

using namespace llvm;
using namespace muxopt;

Stake &Stake::operator+=(const Stake &Other) {
  Loss += Other.Loss;
  Gain += Other.Gain;
  ShortRunGain += Other.ShortRunGain;
  MissCycles += Other.MissCycles;
  return *this;
}

Stake muxopt::getStake(MuxCosts Costs, double Prob, const Phases &Data,
                       const Machine &Target, Form Current) {
  Costs.NestedCycles = 0;
  auto GetGain = [&](double Miss) {
    const Estimate Cycles =
        estimate(Costs, {Prob, Miss, Evidence::Heuristic, ""}, Target, Current);
    return Cycles.FlatCycles - Cycles.BranchCycles;
  };
  Stake S;
  S.Gain = GetGain(0);
  S.MissCycles = S.Gain - GetGain(1);
  S.ShortRunGain =
      S.Gain - (Costs.ChainCycles * (1 - param::ShortRunChainShare));
  S.Loss = Current == Form::Flat ? Data.Calm * S.Gain
                                 : Data.Rough * -GetGain(Data.RoughMiss);
  return S;
}

bool muxopt::isWorthAdapting(const Stake &Total, double Cycles) {
  return Total.Loss > 0 && Total.Loss >= param::MinAdaptLoss * Cycles;
}

/// The most breaks in a pattern at which branches still save time.
static unsigned getTolerance(double Gain, double MissCycles) {
  // A stray outcome breaks a pattern twice, and the end of a streak once. Each
  // is one miss.
  constexpr double BreaksPerMiss = 1.5;
  // Random outcomes break it half of the time.
  constexpr double MaxShare = 0.25;
  return std::lround(HistoryBits * std::clamp(BreaksPerMiss * Gain / MissCycles,
                                              0.0, MaxShare));
}

Schedule muxopt::getSchedule(const Stake &Total, double Cycles,
                             unsigned NumOutcomes) {
  const uint64_t Probe = divideCeil(HistoryBits, NumOutcomes);
  auto GetIterations = [&](unsigned RunCycles) {
    return static_cast<uint64_t>(std::ceil(RunCycles / std::max(Cycles, 1.0)));
  };
  // A probe has the guessed form, so it must stay a small part of a slow loop.
  const uint64_t Least = Probe * param::RunGrowth;
  return {Probe,
          GetIterations(param::MinRunCycles),
          std::max(GetIterations(param::MaxFlatRunCycles), Least),
          std::max(GetIterations(param::MaxBranchRunCycles), Least),
          getTolerance(Total.Gain, Total.MissCycles),
          getTolerance(Total.ShortRunGain, Total.MissCycles)};
}
