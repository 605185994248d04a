//===- Runner.h - One tracked run of a segment ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H
#define MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H

#include "Checking.h"
#include "Vectors.h"

namespace muxopt::idle {

/// For each slice, the set that holds only it.
struct Singletons {
  constexpr Singletons() {
    for (unsigned Slice = 0; Slice != MaxSlices; ++Slice)
      Words[Slice][Slice / 64] = uint64_t(1) << (Slice % 64);
  }
  const SliceSet &operator[](unsigned Slice) const {
    return *reinterpret_cast<const SliceSet *>(Words[Slice]);
  }
  alignas(sizeof(SliceSet)) uint64_t Words[MaxSlices][SetWords] = {};
};
inline constexpr Singletons Only;

/// What a run has done.
struct Effort {
  uint64_t Work, Lines, Changes, Calls;
};

/// Runs the slices that are awake. Everything is inlined into a function for
/// each kind of processor.
template <typename Vectors> class Runner {
public:
  Runner(const Segment &Code, Instance &State)
      : Code(Code), State(State), Awake(State.Awake) {}

  [[gnu::always_inline]] Effort run() {
    compareAll();
    State.Awake = Awake;
    for (unsigned Word = 0; Word * 64 < Code.Info.NumSlices; ++Word)
      for (uint64_t Ahead = ~uint64_t(0), Next = 0;
           (Next = (State.Awake[Word] | State.Checked[Word]) & Ahead);
           Ahead = ~(Next ^ (Next - 1))) {
        const unsigned Slice = (Word * 64) + __builtin_ctzll(Next);
        const uint64_t Bit = Next & -Next;
        if (!(State.Awake[Word] & Bit)) {
          check(Slice);
          continue;
        }
        const bool IsSettled = runSlice(Slice);
        State.Awake = Awake & ~(Only[Slice] & -uint64_t(IsSettled));
      }
    return Spent;
  }

private:
  /// Recording a run costs about half this much work for each line.
  static constexpr uint64_t MinReplayWork = 16;

  [[gnu::always_inline]] static uint64_t differ(const Line &L,
                                                const LineCopy &Copy) {
    return Vectors::differ(*L.Address, Copy) & L.Watched;
  }

  [[gnu::always_inline]] void wake(const Runs &R, uint64_t Changed) {
    // A carry takes each changed byte to the end of its run.
    uint64_t Left = (((Changed & ~R.Ends) + ~R.Ends) | Changed) & R.Ends;
    do {
      const Watchers W =
          R.First[__builtin_popcountll(R.Ends & (Left - 1) & ~Left)];
      const SliceSet *Set =
          W.isSet() ? &State.Sets[W.getSetIndex()] : &Only[W.getListed(0)];
      Awake |= *Set | *(W.isSet() ? Set : &Only[W.getListed(1)]) |
               *(W.isSet() ? Set : &Only[W.getListed(2)]);
    } while (Left &= Left - 1);
    ++Spent.Changes;
  }

  [[gnu::always_inline]] void compareAll() {
    Spent.Lines = State.NumEntryLines;
    const Line *L = State.Lines.begin();
    const Runs *Parts = State.LineRuns.begin();
    for (LineCopy *Copy = State.Shadow.begin(),
                  *End = Copy + State.NumEntryLines;
         Copy != End; ++Copy, ++L)
      if (const uint64_t Changed = differ(*L, *Copy);
          __builtin_expect(Changed != 0, false)) {
        *Copy = *L->Address;
        wake(Parts[L - State.Lines.begin()], Changed);
      }
  }

  /// Returns whether another run would change nothing.
  [[gnu::always_inline]] bool runSlice(unsigned Slice) {
    Instance::SliceState &S = State.Slices[Slice];
    uint32_t Result = 0;
    if (S.Last && (S.LastWork > S.Last->Lines.size() * MinReplayWork ||
                   Code.Info.Policy == Mode::Training)) {
      Result = runOrReplay(Slice, *S.Last);
    } else {
      Result = S.Code(State.First, State.Frame.begin());
      Spent.Work += Result / 2;
    }
    State.TotalWork += uint64_t(Result / 2) - S.LastWork;
    S.LastWork = Result / 2;
    ++Spent.Calls;
    Spent.Lines += S.NumOutputs;

    Awake = State.Awake;
    uint64_t Unsettled = (Result & RunsAgain) | uint64_t(S.IsBusy);
    for (const Output *Out = &State.Outputs[S.FirstOutput],
                      *End = Out + S.NumOutputs;
         Out != End; ++Out) {
      if (const uint64_t Changed = differ(Out->Place, *Out->Copy)) {
        *Out->Copy = *Out->Place.Address;
        wake(Out->Parts, Changed);
        Unsettled |= Changed & Out->Read;
      }
    }
    return !Unsettled;
  }

  [[gnu::always_inline]] static uint64_t getWritten(const Recording &R,
                                                    size_t Index) {
    return Vectors::differ(R.Before[Index], R.After[Index]) &
           R.Lines[Index].Watched;
  }

  [[gnu::always_inline]] uint32_t runOrReplay(unsigned Slice, Recording &R) {
    Spent.Lines += 2 * R.Lines.size();
    bool IsSame = R.Result;
    for (size_t Index = 0; Index != R.Lines.size(); ++Index)
      if (differ(R.Lines[Index], R.Before[Index])) {
        R.Before[Index] = *R.Lines[Index].Address;
        IsSame = false;
      }
    if (IsSame && !State.Checked[0]) {
      for (size_t Index = 0; Index != R.Lines.size(); ++Index)
        if (const uint64_t Written = getWritten(R, Index))
          Vectors::copy(*R.Lines[Index].Address, R.After[Index], Written);
      return R.Result;
    }

    const uint32_t Result =
        State.Slices[Slice].Code(State.First, State.Frame.begin());
    R.Result = Result & RunsAgain ? 0 : Result;
    for (size_t Index = 0; Index != R.Lines.size(); ++Index) {
      if (IsSame && !isInFrame(R.Lines[Index]) &&
          differ(R.Lines[Index], R.After[Index]) & R.Replayable[Index])
        reportMismatch(Code, Slice);
      R.After[Index] = *R.Lines[Index].Address;
      // Such a change may be another thread's.
      if (getWritten(R, Index) & ~R.Replayable[Index])
        R.Result = 0;
    }
    Spent.Work += IsSame ? 0 : Result / 2;
    return Result;
  }

  /// A value in the frame may have bits that are poison, and differ from run to
  /// run. A change that matters shows when the slices that use it are checked.
  bool isInFrame(const Line &L) const {
    return L.Address >= State.Frame.begin() && L.Address < State.Frame.end();
  }

  [[gnu::always_inline]] void check(unsigned Slice) {
    const Instance::SliceState &S = State.Slices[Slice];
    if (S.Code(State.First, State.Frame.begin()) & RunsAgain)
      reportMismatch(Code, Slice);
    for (const Output *Out = &State.Outputs[S.FirstOutput],
                      *End = Out + S.NumOutputs;
         Out != End; ++Out)
      if (isInFrame(Out->Place))
        *Out->Copy = *Out->Place.Address;
      else if (differ(Out->Place, *Out->Copy))
        reportMismatch(Code, Slice);
  }

  const Segment &Code;
  Instance &State;
  /// A copy of State.Awake that can stay in a register.
  alignas(sizeof(SliceSet)) SliceSet Awake;
  Effort Spent = {};
};

/// How segments are run.
struct Engine {
  Effort (*Run)(const Segment &, Instance &);
  /// Slices that could be skipped run anyway, and must change nothing.
  bool Checks;

  static Effort runSSE2(const Segment &Code, Instance &State) {
    return Runner<SSE2>(Code, State).run();
  }
  [[MUXOPT_AVX2]] static Effort runAVX2(const Segment &Code, Instance &State) {
    return Runner<AVX2>(Code, State).run();
  }
  [[MUXOPT_AVX512]] static Effort runAVX512(const Segment &Code,
                                            Instance &State) {
    return Runner<AVX512>(Code, State).run();
  }

  /// The fastest that this processor has.
  static Engine pick(bool Checks) {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512bw"))
      return {runAVX512, Checks};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
      return {runAVX2, Checks};
    return {runSSE2, Checks};
  }
};

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H
