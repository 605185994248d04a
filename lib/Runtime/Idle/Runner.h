//===- Runner.h - One tracked run of a segment ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H
#define MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H

#include "Vectors.h"
#include <cstdio>

namespace muxopt::idle {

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
        SliceSet Settled = {};
        for (unsigned Each = 0; Each != SetWords; ++Each)
          Settled[Each] = Each == Word && IsSettled ? Bit : 0;
        State.Awake = Awake & ~Settled;
      }
    return Spent;
  }

private:
  /// Recording a run costs about half this much work for each line.
  static constexpr uint64_t MinReplayWork = 16;

  [[gnu::always_inline]] void noteChange(const Line &L, char *Copy,
                                         size_t Index, uint64_t Changed) {
    Vectors::save(L, Copy);
    const Runs &R = State.LineRuns[Index];
    // A carry takes each changed byte to the end of its run.
    for (uint64_t Left = (((Changed & ~R.Ends) + ~R.Ends) | Changed) & R.Ends;
         Left; Left &= Left - 1)
      Awake |= R.Watchers[__builtin_popcountll(R.Ends & (Left - 1) & ~Left)];
    ++Spent.Changes;
  }

  [[gnu::always_inline]] void compareAll() {
    Spent.Lines = State.NumEntryLines;
    char *Copy = State.Shadow.begin();
    for (const Line *L = State.Lines.begin(), *End = L + State.NumEntryLines;
         L != End; ++L) {
      const size_t Bytes = L->getCopyBytes(Vectors::Packs);
      if (const uint64_t Changed = Vectors::differ(*L, Copy);
          __builtin_expect(Changed != 0, false))
        noteChange(*L, Copy, L - State.Lines.begin(), Changed);
      Copy += Bytes;
    }
  }

  /// Returns whether another run would change nothing.
  [[gnu::always_inline]] bool runSlice(unsigned Slice) {
    Instance::SliceState &S = State.Slices[Slice];
    uint32_t Result = 0;
    if (S.Last && S.LastWork > S.Last->Lines.size() * MinReplayWork) {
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
      char *Copy = &State.Shadow[Out->ShadowOffset];
      if (const uint64_t Changed = Vectors::differ(Out->Place, Copy)) {
        noteChange(Out->Place, Copy, Out->Index, Changed);
        Unsettled |= Changed & Out->Read;
      }
    }
    return !Unsettled;
  }

  [[gnu::always_inline]] uint32_t runOrReplay(unsigned Slice, Recording &R) {
    Spent.Lines += 2 * R.Lines.size();
    bool IsSame = R.Result;
    char *Copy = R.Before.begin();
    for (const Line &L : R.Lines) {
      if (Vectors::differ(L, Copy)) {
        Vectors::save(L, Copy);
        IsSame = false;
      }
      Copy += L.getCopyBytes(Vectors::Packs);
    }
    const bool Replays = IsSame && !State.Checked[0];
    const uint32_t Result =
        Replays ? R.Result
                : State.Slices[Slice].Code(State.First, State.Frame.begin());
    Copy = R.After.begin();
    for (const Line &L : R.Lines) {
      if (const uint64_t Changed = Vectors::differ(L, Copy)) {
        if (Replays)
          Vectors::restore(L, Copy, Changed);
        else if (IsSame)
          reportMismatch(Code, Slice);
        else
          Vectors::save(L, Copy);
      }
      Copy += L.getCopyBytes(Vectors::Packs);
    }
    R.Result = Result & RunsAgain ? 0 : Result;
    Spent.Work += IsSame ? 0 : Result / 2;
    return Result;
  }

  [[gnu::always_inline]] void check(unsigned Slice) {
    const Instance::SliceState &S = State.Slices[Slice];
    if (S.Code(State.First, State.Frame.begin()) & RunsAgain)
      reportMismatch(Code, Slice);
    for (const Output *Out = &State.Outputs[S.FirstOutput],
                      *End = Out + S.NumOutputs;
         Out != End; ++Out)
      if (Vectors::differ(Out->Place, &State.Shadow[Out->ShadowOffset]))
        reportMismatch(Code, Slice);
  }

  [[noreturn, gnu::noinline]] static void reportMismatch(const Segment &Code,
                                                         unsigned Slice) {
    fprintf(stderr,
            "muxopt: error: the slice %s.%u was to be skipped, but it changed "
            "memory; this is a fault in MuxOpt\n",
            Code.Name, Slice);
    abort();
  }

  const Segment &Code;
  Instance &State;
  /// A copy of State.Awake that can stay in a register.
  SliceSet Awake;
  Effort Spent = {};
};

/// How segments are run.
struct Engine {
  Effort (*Run)(const Segment &, Instance &);
  bool Packs;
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
    if (__builtin_cpu_supports("avx512vbmi2"))
      return {runAVX512, AVX512::Packs, Checks};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
      return {runAVX2, AVX2::Packs, Checks};
    return {runSSE2, SSE2::Packs, Checks};
  }
};

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H
