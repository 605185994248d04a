//===- Runner.h - One tracked run of a segment ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H
#define MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H

#include "Instance.h"
#include <cstdio>
#include <immintrin.h>

namespace muxopt::idle {

/// Each of these gives a bit for each byte in which two lines differ.
struct SSE2 {
  static uint64_t differ(const LineCopy *A, const LineCopy *B) {
    uint64_t Equal = 0;
    for (size_t Part = 0; Part != 4; ++Part)
      Equal |= uint64_t(_mm_movemask_epi8(
                   _mm_cmpeq_epi8(reinterpret_cast<const __m128i *>(A)[Part],
                                  reinterpret_cast<const __m128i *>(B)[Part])))
               << (16 * Part);
    return ~Equal;
  }
};
struct AVX2 {
  [[gnu::target("avx2")]] static uint64_t differ(const LineCopy *A,
                                                 const LineCopy *B) {
    uint64_t Equal = 0;
    for (size_t Part = 0; Part != 2; ++Part)
      Equal |= uint64_t(uint32_t(_mm256_movemask_epi8(_mm256_cmpeq_epi8(
                   reinterpret_cast<const __m256i *>(A)[Part],
                   reinterpret_cast<const __m256i *>(B)[Part]))))
               << (32 * Part);
    return ~Equal;
  }
};
struct AVX512 {
  [[gnu::target("avx512bw")]] static uint64_t differ(const LineCopy *A,
                                                     const LineCopy *B) {
    return _mm512_cmpneq_epi8_mask(_mm512_load_si512(A), _mm512_load_si512(B));
  }
};

/// What a run has done.
struct Effort {
  uint64_t Work, Lines, Changes, Calls;
};

[[noreturn]] inline void reportMismatch(const Segment &Code, unsigned Slice) {
  fprintf(stderr,
          "muxopt: error: the slice %s.%u was to be skipped, but it changed "
          "memory; this is a fault in MuxOpt\n",
          Code.Name, Slice);
  abort();
}

/// Runs the slices that are awake. If \p Checks, it also runs the others, and
/// stops the program if one changes anything.
template <typename Vectors, bool Checks> class Runner {
public:
  [[gnu::always_inline]] static Effort run(const Segment &Code,
                                           Instance &State) {
    Effort Spent{0, State.NumEntryLines, 0, 0};
    SliceSet Awake = State.Awake;
    const Line *Lines = State.Lines.begin();
    LineCopy *Shadow = State.Shadow.begin();
    const Runs *LineRuns = State.LineRuns.begin();
    for (size_t Index = 0, Count = State.NumEntryLines; Index != Count; ++Index)
      if (const uint64_t Changed =
              Vectors::differ(Lines[Index].Address, Shadow + Index) &
              Lines[Index].Watched;
          __builtin_expect(Changed != 0, false)) {
        Shadow[Index] = *Lines[Index].Address;
        wake(LineRuns[Index], Changed, Awake);
        ++Spent.Changes;
      }
    State.Awake = Awake;

    void *Frame = State.Frame.begin(), *First = nullptr;
    memcpy(static_cast<void *>(&First), Frame, sizeof First);
    for (unsigned Word = 0; Word * 64 < Code.Info.NumSlices; ++Word)
      for (uint64_t Ahead = ~uint64_t(0);;) {
        const uint64_t Next =
            (State.Awake[Word] | (Checks ? Ahead : 0)) & Ahead;
        const unsigned Slice =
            (Word * 64) + __builtin_ctzll(Next | uint64_t(1) << 63);
        if (!Next || (Checks && Slice >= Code.Info.NumSlices))
          break;
        const uint64_t Bit = Next & -Next;
        Ahead = ~(Next ^ (Next - 1));
        if (Checks && !(State.Awake[Word] & Bit)) {
          check(Code, State, Slice, First);
          continue;
        }
        const uint32_t Result = Code.Slices[Slice].Code(First, Frame);
        uint64_t Unsettled = (Result & RunsAgain) | (State.Busy[Word] & Bit);
        Awake = State.Awake;
        const Output *Out = State.Outputs.begin() + State.FirstOutputs[Slice],
                     *End =
                         State.Outputs.begin() + State.FirstOutputs[Slice + 1];
        Spent.Lines += End - Out;
        for (; Out != End; ++Out)
          if (const uint64_t Changed =
                  Vectors::differ(Out->Place.Address, Shadow + Out->Index) &
                  Out->Place.Watched) {
            Shadow[Out->Index] = *Out->Place.Address;
            wake(LineRuns[Out->Index], Changed, Awake);
            Unsettled |= Changed & Out->Read;
            ++Spent.Changes;
          }
        State.Awake = Awake;
        State.Awake[Word] &= Unsettled ? ~uint64_t(0) : ~Bit;
        State.TotalWork += uint64_t(Result / 2) - State.LastWork[Slice];
        Spent.Work += State.LastWork[Slice] = Result / 2;
        ++Spent.Calls;
      }
    return Spent;
  }

private:
  [[gnu::always_inline]] static void wake(const Runs &R, uint64_t Changed,
                                          SliceSet &Awake) {
    // A carry takes each changed byte to the end of its run.
    for (uint64_t Left = (((Changed & ~R.Ends) + ~R.Ends) | Changed) & R.Ends;
         Left; Left &= Left - 1)
      Awake |= R.Watchers[__builtin_popcountll(R.Ends & (Left - 1) & ~Left)];
  }

  static void check(const Segment &Code, Instance &State, unsigned Slice,
                    void *First) {
    if (Code.Slices[Slice].Code(First, State.Frame.begin()) & RunsAgain)
      reportMismatch(Code, Slice);
    for (uint32_t At = State.FirstOutputs[Slice];
         At != State.FirstOutputs[Slice + 1]; ++At)
      if (const Output &Out = State.Outputs[At];
          Vectors::differ(Out.Place.Address, &State.Shadow[Out.Index]) &
          Out.Place.Watched)
        reportMismatch(Code, Slice);
  }
};

using RunFunction = Effort(const Segment &, Instance &);

template <bool Checks> Effort runSSE2(const Segment &Code, Instance &State) {
  return Runner<SSE2, Checks>::run(Code, State);
}
[[gnu::target("avx2,bmi,popcnt")]] inline Effort runAVX2(const Segment &Code,
                                                         Instance &State) {
  return Runner<AVX2, false>::run(Code, State);
}
[[gnu::target("avx512bw,bmi,popcnt")]] inline Effort
runAVX512(const Segment &Code, Instance &State) {
  return Runner<AVX512, false>::run(Code, State);
}

inline RunFunction *pickRunFunction(bool Checks) {
  if (Checks)
    return runSSE2<true>;
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512bw"))
    return runAVX512;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")
             ? runAVX2
             : runSSE2<false>;
}

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_RUNNER_H
