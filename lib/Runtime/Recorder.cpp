//===- Recorder.cpp - One thread's counts ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Recorder.h"

using namespace muxopt;
using namespace muxopt::runtime;
using record::Role;

/// So many buffers are all modeled, and so many are all counted.
static constexpr uint64_t ModeledBuffers = 128, CountedBuffers = 2048;
/// A large program is counted for longer: until each site could have run this
/// often.
static constexpr uint64_t CountedRunsPerSite = 512;
/// A burst runs each site about this often, so that its history fills.
static constexpr uint64_t BurstRunsPerSite = 32, MinBurstBuffers = 16;
/// A prediction takes as long as counting this many outcomes.
static constexpr uint64_t PredictionEffort = 6;
/// Records skipped for each unit of effort. This holds the runtime to about
/// half of the uninstrumented program's time.
static constexpr uint64_t SkippedPerEffort = 4;

/// The record's first site, or the number of sites if the record is empty.
static size_t getSite(const record::Record &R) {
  const auto Base =
      static_cast<uint32_t>(reinterpret_cast<uintptr_t>(__start_muxopt_sites));
  const size_t Site = (R.Site - Base) / sizeof(record::Site);
  return R.Site && Site < getNumSites() ? Site : getNumSites();
}

/// Roughly the buffers that fill while every site runs \p Runs times.
static uint64_t getBuffers(uint64_t Runs) {
  constexpr uint64_t TypicalLength = 4;
  return getNumSites() * Runs / TypicalLength / Recorder::Capacity;
}

Recorder *Recorder::create() {
  unsigned Bits = Predictor::MinBits;
  while ((size_t(1) << Bits) < getNumSites() * 2)
    ++Bits;
  auto *R = allocate<Recorder>(1);
  auto *Sites = allocate<SiteState>(getNumSites());
  const size_t NumWeights = size_t(Predictor::NumTables) << Bits;
  auto *Weights = allocate<int8_t>(2 * NumWeights);
  if (!R || !Sites || !Weights)
    return nullptr;
  R->Sites = Sites;
  R->Full = {Weights, Bits, 0};
  R->Lone = {Weights + NumWeights, Bits, 0};
  R->Burst = R->LastBurst = ModeledBuffers;
  R->Weight = 1;
  return R;
}

/// Counts the executions in *calm* stretches, where a branch is all but never
/// missed. A mean miss rate cannot tell phases of steady and of random data
/// from data that is a little random throughout.
void Recorder::SiteState::noteStretch(bool Missed, uint64_t Weight) {
  constexpr unsigned Length = 256, MaxMisses = 4;
  Misses += Missed;
  if (++Runs != Length)
    return;
  Counts.Ones += Misses <= MaxMisses ? Length * Weight : 0;
  Runs = Misses = 0;
}

void Recorder::visit(size_t Site, Role Kind, uint8_t Outcome,
                     uint64_t CountWeight, uint64_t ModelWeight) {
  SiteState &S = Sites[Site];
  const bool Truth = Kind == Role::Byte ? Outcome == 0 : Outcome & 1;
  S.Counts.Count += CountWeight;
  S.Counts.True += Truth ? CountWeight : 0;
  S.Counts.Ones += Kind == Role::Byte && Outcome == 1 ? CountWeight : 0;
  if (!ModelWeight)
    return;

  const bool IsMux = Kind == Role::Mux || Kind == Role::Jump;
  bool Missed = false;
  // A site that has only ever gone one way takes no room in a real predictor.
  if (S.Counts.True == 0 || S.Counts.True == S.Counts.Count) {
    S.Bias = S.LoneBias = Truth ? 8 : -8;
    S.Local = Truth ? ~uint64_t(0) : 0;
  } else {
    Effort += PredictionEffort << IsMux;
    Missed = Lone.miss(Site, S.Local, S.LoneBias, Truth);
    if (Missed)
      S.Counts.LoneMisses += ModelWeight;
    if (IsMux && Full.miss(Site, S.Local, S.Bias, Truth))
      S.Counts.Misses += ModelWeight;
    if (IsMux)
      Full.remember(Truth);
    if (Kind == Role::Jump)
      Lone.remember(Truth);
    S.Local = S.Local << 1 | Truth;
  }
  S.Counts.Modeled += ModelWeight;
  if (Kind == Role::Mux)
    S.noteStretch(Missed, ModelWeight);
}

/// Predicts the successor's number one bit at a time.
void Recorder::visitSwitch(size_t Site, unsigned Last, uint8_t Outcome,
                           uint64_t CountWeight, uint64_t ModelWeight) {
  if (Outcome > Last)
    return;
  SiteState &S = Sites[Site];
  S.Counts.Count += CountWeight;
  S.Counts.True += Outcome == 0 ? CountWeight : 0;
  Sites[Site + 1 + Outcome].Counts.Count += CountWeight;
  if (!ModelWeight)
    return;
  bool Missed = false;
  for (unsigned Bit = 0; (1U << Bit) <= Last; ++Bit) {
    const bool Truth = Outcome >> Bit & 1;
    const unsigned Known = (1U << Bit) | (Outcome & ((1U << Bit) - 1));
    int8_t Bias = 0;
    Missed |= Full.miss((Site << 9) | Known, S.Local, Bias, Truth);
    Full.remember(Truth);
    S.Local = S.Local << 1 | Truth;
    Effort += PredictionEffort;
  }
  S.Counts.Modeled += ModelWeight;
  S.Counts.Misses += Missed ? ModelWeight : 0;
  S.Counts.LoneMisses += Missed ? ModelWeight : 0;
}

void Recorder::process(uint64_t CountWeight, uint64_t ModelWeight) {
  const record::Site *Table = __start_muxopt_sites;
  for (const record::Record &Shared : Records) {
    // Its thread may be writing here while another thread saves.
    const record::Record R = Shared;
    const size_t Site = getSite(R);
    if (Site == getNumSites())
      continue;
    const unsigned Length = Table[Site].Length;
    if (Table[Site].Kind == Role::Switch) {
      visitSwitch(Site, Length, R.Outcomes[0], CountWeight, ModelWeight);
      continue;
    }
    for (unsigned I = 0; I != Length; ++I)
      visit(Site + I, Table[Site + I].Kind, R.Outcomes[I], CountWeight,
            ModelWeight);
    Effort += ModelWeight ? Length : 0;
  }
}

/// A short phase of the program may fit wholly in a gap. It gets a burst of its
/// own if a glance at the buffer shows a site that has never been modeled.
bool Recorder::isUnexplored() const {
  const size_t Site = getSite(Records[Capacity / 2]);
  return Site != getNumSites() && !Sites[Site].Counts.Modeled;
}

void Recorder::planBurst() {
  Burst = MinBurstBuffers + getBuffers(BurstRunsPerSite);
  // A gap of fixed length could fall into step with the program.
  RNG = (RNG * 6364136223846793005) + 1442695040888963407;
  const uint64_t Mean = 1 + (Effort * SkippedPerEffort / Capacity / LastBurst);
  Weight = 1 + (Mean / 2) + ((RNG >> 33) % (Mean + 1));
  Gap = (Weight - 1) * Burst;
  LastBurst = Burst;
  Effort = 0;
}

void Recorder::flush() {
  const bool IsExact =
      ++Buffers <= CountedBuffers + getBuffers(CountedRunsPerSite);
  if (Gap) {
    --Gap;
    if (!Exploring && isUnexplored())
      Exploring = MinBurstBuffers;
    if (IsExact || Exploring)
      process(1, Exploring != 0);
    else
      ++Uncounted;
    Exploring -= Exploring != 0;
  } else {
    // The burst stands in, evenly, for the buffers that went uncounted.
    const uint64_t Share = Uncounted / Burst;
    Uncounted -= Share;
    process(1 + Share, Weight);
    if (--Burst == 0)
      planBurst();
  }
  memset(Records, 0, sizeof Records);
}

void Recorder::drain() {
  process(1, 1);
  memset(Records, 0, sizeof Records);
}

void Recorder::moveCounts(format::Counters *Totals) {
  for (size_t Site = 0; Site != getNumSites(); ++Site) {
    format::Counters &Counts = Sites[Site].Counts;
    if (!Counts.Count)
      continue;
    if (Totals)
      Totals[Site].add(Counts);
    Counts = {};
  }
}
