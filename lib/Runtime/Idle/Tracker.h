//===- Tracker.h - Whether tracking pays ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_TRACKER_H
#define MUXOPT_LIB_RUNTIME_IDLE_TRACKER_H

#include "Builder.h"
#include "Runner.h"
#include <new>
#include <utility>

namespace muxopt::idle {

/// The instructions in all the segments that this thread has met.
inline thread_local uint64_t ModelSize = 0;

/// The costs of tracking were measured in a model that overflows the caches. In
/// a smaller one they are about the same, but the original code is cheaper.
inline uint64_t getOriginalPercent() {
  constexpr uint64_t FitsFirstLevel = 10'000, FitsSecondLevel = 400'000;
  return ModelSize < FitsFirstLevel    ? 35
         : ModelSize < FitsSecondLevel ? 50
                                       : 70;
}

/// One thread's state for one segment: an Instance for each key that it has
/// met, and an account of what tracking has cost and saved.
///
/// The account is settled after each *window* of runs. If it shows a loss, the
/// segment *rests*: it takes the original code, for longer after each loss in a
/// row. No clock is read, so a program makes the same choices every time.
class Tracker {
public:
  Tracker(const Segment &Code, Slot &Own, Engine How, Tracker *Next)
      : Next(Next), Code(Code), Own(Own), How(How) {
    ModelSize += Info.Size;
  }
  Tracker(const Tracker &) = delete;
  Tracker &operator=(const Tracker &) = delete;
  ~Tracker() {
    for (Record *Chain : Buckets)
      while (Chain)
        destroy(std::exchange(Chain, Chain->Next));
    Own = {};
  }

  /// As idle::Entry.
  void *run(const void *Inputs) {
    if (++NumRuns >= getWindowRuns() || isHopeless())
      endWindow();
    Record *R = Last && hasKey(*Last, Inputs) ? Last : find(Inputs);
    void *Frame = nullptr;
    if (R &&
        ((R->IsBuilt && R->State.hasSameFields()) || prepare(*R, Inputs))) {
      Instance &State = R->State;
      Frame = State.Frame.begin();
      if (Info.InputBytes != Info.KeyBytes)
        memcpy(Frame, Inputs, Info.InputBytes);
      const Effort E = How.Run(Code, State);
      Spent += E.Work + (E.Lines * Info.LineWork) +
               (E.Changes * Info.ChangeWork) + (E.Calls * Info.CallWork);
      Original += State.TotalWork;
      ++NumTracked;
      Skipped += State.TotalWork - E.Work;
      R->LastWindow = NumWindows;
    }
    Spent += Info.CallWork;
    return Frame;
  }

  /// The work that the original code would have done so far.
  uint64_t getTotalWork() const {
    return Settled + Original - (Own.Rest > 0 ? Own.Rest * WorkPerRun : 0);
  }
  uint64_t Skipped = 0;
  Tracker *const Next;

private:
  /// Making the tables costs about as much as this many runs, so a key must
  /// have come so often first.
  static constexpr uint32_t RunsBeforeBuilding = 32;
  static constexpr uint32_t WindowRuns = 128, WindowRunsPerKey = 8;
  /// A segment that never gains is tracked in one window of this many.
  static constexpr uint32_t MaxRestWindows = 128;
  /// A key is forgotten if it has not come for this many windows.
  static constexpr uint32_t MaxAge = 64;
  /// Any further keys take the original code.
  static constexpr uint32_t MaxRecords = 1 << 16;

  struct Record {
    bool IsBuilt;
    uint32_t Sightings, LastWindow;
    Record *Next;
    Array<uintptr_t> Key;
    Instance State;
  };

  static void destroy(Record *R) {
    R->~Record();
    free(R);
  }

  uint32_t getWindowRuns() const {
    return WindowRuns + (NumRecords * WindowRunsPerKey);
  }

  /// What the original code would have cost in this window.
  uint64_t getBudget() const { return Original * getOriginalPercent() / 100; }

  /// Whether the first eighth of a window has lost so much that the rest of it
  /// is not worth trying.
  bool isHopeless() const {
    return NumTracked == getWindowRuns() / 8 && Info.Policy == Mode::Adaptive &&
           Spent > 2 * getBudget();
  }

  bool hasKey(const Record &R, const void *Inputs) const {
    // Most keys are one pointer, which the instance has at hand.
    if (R.IsBuilt && Info.KeyBytes == sizeof R.State.First)
      return R.State.First == *static_cast<void *const *>(Inputs);
    for (size_t Word = 0; Word != R.Key.size(); ++Word)
      if (R.Key[Word] != static_cast<const uintptr_t *>(Inputs)[Word])
        return false;
    return true;
  }

  Record *&getBucket(const void *Key) const {
    uint64_t Hash = 0;
    for (size_t Word = 0; Word != Info.KeyBytes / sizeof Hash; ++Word)
      Hash = (Hash + static_cast<const uintptr_t *>(Key)[Word]) *
             0x9e3779b97f4a7c15;
    return Buckets[(Hash >> 32) & (Buckets.size() - 1)];
  }

  /// Forgets the keys that are too old, and makes room for as many again as are
  /// left.
  bool rehash() {
    Record *Kept = nullptr;
    for (Record *Chain : Buckets)
      while (Record *R = Chain) {
        Chain = R->Next;
        if (NumWindows - R->LastWindow <=
            (R->IsBuilt ? MaxAge : RunsBeforeBuilding)) {
          R->Next = std::exchange(Kept, R);
        } else {
          --NumRecords;
          destroy(R);
        }
      }
    size_t Size = 4;
    while (Size < size_t(2) * NumRecords)
      Size *= 2;
    const bool HasRoom = Buckets.allocate(Size);
    while (Record *R = Kept) {
      Kept = R->Next;
      if (HasRoom)
        R->Next = std::exchange(getBucket(R->Key.begin()), R);
      else
        destroy(R);
    }
    NumRecords = HasRoom ? NumRecords : 0;
    Last = nullptr;
    return HasRoom;
  }

  [[gnu::noinline]] Record *find(const void *Inputs) {
    for (Record *R = NumRecords ? getBucket(Inputs) : nullptr; R; R = R->Next)
      if (hasKey(*R, Inputs))
        return Last = R;
    const KeepErrno Keep;
    if (NumRecords == MaxRecords || (NumRecords == Buckets.size() && !rehash()))
      return nullptr;
    void *Memory = aligned_alloc(alignof(Record), sizeof(Record));
    Record *R = Memory ? new (Memory) Record{} : nullptr;
    if (!R || !R->Key.allocate(Info.KeyBytes / sizeof(uintptr_t))) {
      free(Memory);
      return nullptr;
    }
    memcpy(R->Key.begin(), Inputs, Info.KeyBytes);
    R->Next = std::exchange(getBucket(Inputs), R);
    ++NumRecords;
    return Last = R;
  }

  /// Builds the instance of \p R, if its key has come often enough.
  [[gnu::noinline]] bool prepare(Record &R, const void *Inputs) {
    R.LastWindow = NumWindows;
    const KeepErrno Keep;
    auto Clear = [&] {
      R.State.~Instance();
      new (&R.State) Instance{};
      R.Sightings = 0;
      R.IsBuilt = false;
      // The tables were made in vain.
      Spent +=
          uint64_t(RunsBeforeBuilding) * Code.Bases[Info.NumBases - 1].SpansEnd;
    };
    if (R.IsBuilt)
      Clear();
    if (++R.Sightings < RunsBeforeBuilding && Info.Policy != Mode::Eager)
      return false;
    R.IsBuilt = Builder(Code, How.Checks, R.State).build(Inputs);
    if (!R.IsBuilt)
      Clear();
    return R.IsBuilt;
  }

  [[gnu::noinline]] void endWindow() {
    const bool Pays = Spent < getBudget();
    if (Info.Policy == Mode::Adaptive)
      RestWindows = Pays ? 0 : RestWindows * 2 + 1;
    else
      RestWindows = Info.Policy == Mode::Training ? 3 : 0;
    if (RestWindows > MaxRestWindows)
      RestWindows = MaxRestWindows;
    Own.Rest = int64_t(RestWindows) * getWindowRuns();
    WorkPerRun = Original / NumRuns;
    Settled += Original + (Own.Rest * WorkPerRun);
    Spent = Original = NumRuns = NumTracked = 0;
    if (++NumWindows % MaxAge == 0 && NumRecords > 1) {
      const KeepErrno Keep;
      rehash();
    }
  }

  const Segment &Code;
  Slot &Own;
  /// A copy, to save a cache miss.
  const Segment::Numbers Info = Code.Info;
  const Engine How;
  Record *Last = nullptr;
  /// The costs, in this window, of tracking and of the original code.
  uint64_t Spent = 0, Original = 0;
  uint32_t NumRuns = 0, NumTracked = 0, NumRecords = 0, NumWindows = 0,
           RestWindows = 0;
  Array<Record *> Buckets;
  uint64_t Settled = 0, WorkPerRun = 0;
};

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_TRACKER_H
