//===- Recorder.h - One thread's counts -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_RECORDER_H
#define MUXOPT_LIB_RUNTIME_RECORDER_H

#include "Predictor.h"
#include "Runtime.h"

namespace muxopt::runtime {

/// Turns one thread's records into counts. A short run is counted exactly. A
/// long one is sampled in bursts, which keep the predictor's histories true.
class Recorder {
public:
  static constexpr size_t Capacity = 2048;

  /// A recorder in fresh memory, or null.
  static Recorder *create();

  record::Record *begin() { return Records; }

  /// Takes in a full buffer, or skips it, and clears it.
  void flush();
  /// Takes in what there is of the buffer, and clears it.
  void drain();
  /// Adds the counts to \p Totals, if given, and starts again from zero.
  void moveCounts(format::Counters *Totals);

  Recorder *Next;
  /// A live thread writes to this recorder's buffer.
  std::atomic<bool> Owned;
  /// Someone is working on the counts.
  std::atomic<bool> Busy;

private:
  struct alignas(64) SiteState {
    format::Counters Counts;
    uint64_t Local;
    int8_t Bias, LoneBias;
    /// In the present stretch.
    uint16_t Runs, Misses;

    void noteStretch(bool Missed, uint64_t Weight);
  };

  void process(uint64_t CountWeight, uint64_t ModelWeight);
  void visit(size_t Site, record::Role Kind, uint8_t Outcome,
             uint64_t CountWeight, uint64_t ModelWeight);
  void visitSwitch(size_t Site, unsigned Last, uint8_t Outcome,
                   uint64_t CountWeight, uint64_t ModelWeight);
  bool isUnexplored() const;
  void planBurst();

  record::Record Records[Capacity + record::RecordsPerCheck];
  SiteState *Sites;
  /// One sees every mux, the other only the jumps that are sure to stay.
  Predictor Full, Lone;
  uint64_t Buffers, RNG;
  /// The buffers to skip and then to model, and what each modeled one is worth.
  uint64_t Gap, Burst, Weight;
  /// The length of the latest burst, and the buffers that no count includes.
  uint64_t LastBurst, Uncounted;
  /// The buffers left in a burst that is outside the plan.
  uint64_t Exploring;
  /// The time spent on this burst, in units of one counted outcome.
  uint64_t Effort;
};

} // namespace muxopt::runtime

#endif // MUXOPT_LIB_RUNTIME_RECORDER_H
