//===- IdleTest.cpp - Tests of clusters and of the idle runtime -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Idle/Tracker.h"
#include "muxopt/Analysis/Idle/Clusters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "gtest/gtest.h"
#include <array>
#include <optional>
#include <random>
#include <sys/mman.h>

using namespace llvm;
using namespace muxopt;
using namespace muxopt::idle;

using Edges = std::vector<std::pair<unsigned, unsigned>>;

/// Whether a path from the cluster \p From to \p To passes a third.
static bool hasDetour(Clusters &Parts, const Edges &All, unsigned From,
                      unsigned To) {
  SmallVector<unsigned> Reached{From};
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (auto [Pred, Succ] : All) {
      if (Parts.find(Pred) != Reached[Next])
        continue;
      const unsigned Part = Parts.find(Succ);
      if (Part == To && Next)
        return true;
      if (Part != To && !is_contained(Reached, Part))
        Reached.push_back(Part);
    }
  return false;
}

TEST(Clusters, MergeUnlessThatMakesACycle) {
  for (unsigned Seed = 0; Seed != 120; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    // In the large graphs, searches give up.
    const bool IsLarge = Seed % 40 == 0;
    const unsigned Size = IsLarge ? 1500 : 2 + (Random() % 40);
    Clusters Parts;
    Edges All;
    for (unsigned Node = 0; Node != Size; ++Node) {
      SmallVector<unsigned> Preds(Node ? Random() % 4 : 0);
      for (unsigned &Pred : Preds)
        All.emplace_back(Pred = Random() % Node, Node);
      Parts.addNode(Preds);
    }
    size_t Count = Size;
    for (unsigned Step = 0; Step != 2 * Size; ++Step) {
      const unsigned A = Parts.find(Random() % Size),
                     B = Parts.find(Random() % Size);
      if (A == B)
        continue;
      const bool MustMerge = !IsLarge && !hasDetour(Parts, All, A, B) &&
                             !hasDetour(Parts, All, B, A);
      const bool Merged = Parts.merge(A, B);
      ASSERT_TRUE(IsLarge || Merged == MustMerge);
      ASSERT_EQ(Parts.find(B), Merged ? A : B);
      Count -= Merged;
      if (IsLarge && Step % 64)
        continue;
      const std::vector<unsigned> Order = Parts.getOrder();
      ASSERT_EQ(Order.size(), Count);
      std::vector<size_t> Places(Size);
      for (auto [Place, Part] : enumerate(Order))
        Places[Part] = Place;
      for (auto [Pred, Succ] : All)
        ASSERT_LE(Places[Parts.find(Pred)], Places[Parts.find(Succ)]);
    }
  }
}

namespace {

/// A slice that sets each of some bytes to half of another.
struct Halving {
  unsigned From, To, Size = 1;
  Slice::Class Kind = Slice::Plain;
  uint32_t Result = 2 * 1000;

  void apply(uint8_t *Bytes) const {
    for (unsigned Index = 0; Index != Size; ++Index)
      Bytes[To + Index] = Bytes[From + Index] / 2;
  }
};

struct alignas(LineBytes) Object : std::array<uint8_t, size_t(16) * LineBytes> {
};

/// Runs a segment whose slices work on its first input, as compiled code would.
class IdleRuntime : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override {
    const StringRef Name = GetParam();
    if (Name == "AVX2" && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi"))
      How.Run = Engine::runAVX2;
    else if (Name == "AVX512" && __builtin_cpu_supports("avx512bw"))
      How.Run = Engine::runAVX512;
    else if (Name != "SSE2")
      GTEST_SKIP() << "this processor lacks " << GetParam();
  }

  /// \p Other has the spans of the second input.
  void define(std::vector<Halving> List, Mode Policy = Mode::Eager,
              ArrayRef<Span> Other = {}) {
    State.reset();
    Program = std::move(List);
    Slices.clear();
    Spans.clear();
    const auto Bodies = getBodies(std::make_index_sequence<MaxSlices>());
    for (auto [Index, H] : enumerate(Program)) {
      Slices.push_back({Bodies[Index], H.Kind});
      const auto Number = static_cast<uint16_t>(Index);
      Spans.push_back({static_cast<int32_t>(H.From), H.Size, Number,
                       Span::Reads | Span::Watched});
      Spans.push_back({static_cast<int32_t>(H.To), H.Size, Number, WriteFlags});
    }
    sort(Spans,
         [](const Span &A, const Span &B) { return A.Offset < B.Offset; });
    Bases[0] = {Base::Input, 0, 0, static_cast<uint32_t>(Spans.size())};
    append_range(Spans, Other);
    const auto End = static_cast<uint32_t>(Spans.size());
    Bases[1] = {Base::Input, 0, sizeof(void *), End};
    Bases[2] = {Base::Frame, 0, 0, End};
    Code = {"test", Slices.data(), Bases, Spans.data(), nullptr, {}};
    Code.Info.NumSlices = Slices.size();
    Code.Info.NumBases = std::size(Bases);
    Code.Info.KeyBytes = Code.Info.InputBytes = 2 * sizeof(void *);
    Code.Info.FrameBytes = LineBytes;
    Code.Info.Policy = Policy;
    Code.Info.LineWork = Code.Info.ChangeWork = Code.Info.CallWork = 1;
    State.emplace(Code, Own, How, nullptr);
  }

  /// Returns whether the run was tracked.
  bool run(uint8_t *Bytes, const void *Second = nullptr) {
    Called.clear();
    const void *Inputs[] = {Bytes, Second};
    if (--Own.Rest < 0 && State && State->run(static_cast<void *>(Inputs)))
      return true;
    for (const Halving &H : Program)
      H.apply(Bytes);
    return false;
  }
  bool run() { return run(Memory.data()); }

  /// The slices that one more run calls.
  using List = std::vector<unsigned>;
  List getAwake() {
    EXPECT_TRUE(run());
    return Called;
  }

  static inline std::vector<Halving> Program;
  static inline List Called;
  Engine How = {Engine::runSSE2, false};
  uint16_t WriteFlags = Span::Writes | Span::Watched | Span::Replayable;
  Object Memory = {};
  Slot Own = {};

private:
  template <size_t Index> static uint32_t runSlice(void *First, void *) {
    return runSliceAt(Index, static_cast<uint8_t *>(First));
  }
  [[gnu::noinline]] static uint32_t runSliceAt(unsigned Index, uint8_t *Bytes) {
    Called.push_back(Index);
    Program[Index].apply(Bytes);
    return Program[Index].Result;
  }
  template <size_t... Indices>
  static std::array<SliceCode *, MaxSlices>
  getBodies(std::index_sequence<Indices...>) {
    return {runSlice<Indices>...};
  }

  std::vector<Slice> Slices;
  std::vector<Span> Spans;
  Base Bases[3] = {};
  Segment Code = {};
  std::optional<Tracker> State;
};

} // namespace

INSTANTIATE_TEST_SUITE_P(Engines, IdleRuntime,
                         testing::Values("SSE2", "AVX2", "AVX512"),
                         [](const auto &Info) { return Info.param; });

TEST_P(IdleRuntime, WakesOnlyTheSlicesThatTouchAChange) {
  define({{0, 63}, {63, 64}, {1, 2}});
  EXPECT_EQ(getAwake(), (List{0, 1, 2}));
  EXPECT_EQ(getAwake(), List{});
  Memory[3] = 9;
  EXPECT_EQ(getAwake(), List{});
  Memory[0] = 1;
  EXPECT_EQ(getAwake(), List{0});
  Memory[0] = 8;
  EXPECT_EQ(getAwake(), (List{0, 1}));
  EXPECT_EQ(getAwake(), List{});
  Memory[64] = 0;
  EXPECT_EQ(getAwake(), List{1});
  EXPECT_EQ(Memory[64], 2);
}

TEST_P(IdleRuntime, RunsASliceUntilItSettles) {
  define({{0, 0}});
  Memory[0] = 4;
  for (unsigned Left : {2, 1, 0, 0}) {
    EXPECT_EQ(getAwake(), List{0});
    EXPECT_EQ(Memory[0], Left);
  }
  EXPECT_EQ(getAwake(), List{});
}

TEST_P(IdleRuntime, NeverSkipsWhatIsNotTracked) {
  define({{0, 1, 1, Slice::Busy},
          {2, 3},
          {4, 5, 1, Slice::Heavy, 2000 | RunsAgain}});
  run();
  run();
  EXPECT_EQ(getAwake(), (List{0, 2}));
}

TEST_P(IdleRuntime, ReplaysAHeavySlice) {
  define({{0, 60, 8, Slice::Heavy}});
  auto ClearAndRun = [&] {
    Memory[60] = Memory[67] = 0;
    return getAwake();
  };
  for (uint8_t Input : {8, 20}) {
    Memory[0] = Memory[7] = Input;
    EXPECT_EQ(ClearAndRun(), List{0});
    ClearAndRun();
    Memory[68] = Input;
    EXPECT_EQ(ClearAndRun(), List{});
    EXPECT_EQ(Memory[60], Input / 2);
    EXPECT_EQ(Memory[67], Input / 2);
    EXPECT_EQ(Memory[68], Input);
  }
}

TEST_P(IdleRuntime, DoesNotReplayWhatAnotherThreadMayHaveWritten) {
  WriteFlags = Span::Writes | Span::Watched;
  define({{0, 1, 1, Slice::Heavy}});
  Memory[0] = 8;
  for (unsigned Step = 0; Step != 4; ++Step) {
    Memory[1] = 0;
    EXPECT_EQ(getAwake(), List{0});
  }
}

TEST_P(IdleRuntime, AgreesWithRunningEverySlice) {
  for (unsigned Seed = 0; Seed != 40; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    std::vector<Halving> All(Seed % 8 ? 1 + (Random() % MaxSlices) : MaxSlices);
    for (Halving &H : All) {
      H.Size = 1 + (Random() % (Random() % 16 ? 4 : 150));
      H.From = Random() % 800;
      H.To = Random() % 800;
      H.Kind = std::array{Slice::Plain, Slice::Plain, Slice::Heavy,
                          Slice::Busy}[Random() % (Seed % 3 ? 3 : 4)];
    }
    How.Checks = Seed % 5 == 0;
    define(All);
    Object Expected = Memory;
    const unsigned Start = Random() % LineBytes;
    for (unsigned Step = 0; Step != 60; ++Step) {
      for (unsigned Left = Random() % 4; Left; --Left) {
        const unsigned Index = Random() % Memory.size();
        Memory[Index] = Expected[Index] = Random();
      }
      ASSERT_TRUE(run(&Memory[Start]));
      for (const Halving &H : All)
        H.apply(&Expected[Start]);
      ASSERT_TRUE(Memory == Expected) << "at step " << Step;
    }
  }
}

TEST_P(IdleRuntime, DeclinesBasesThatOverlap) {
  define({{0, 8, 4}}, Mode::Eager, Span{0, 4, 0, Span::Reads | Span::Watched});
  for (unsigned Offset = 0; Offset != 16; ++Offset)
    EXPECT_EQ(run(Memory.data(), &Memory[Offset]), Offset <= 4 || Offset >= 12)
        << Offset;
}

TEST_P(IdleRuntime, DeclinesAnObjectThatEndsEarly) {
  auto *Pages = static_cast<uint8_t *>(mmap(
      nullptr, 2 * PageBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(Pages + PageBytes, PageBytes, PROT_NONE), 0);
  define({{0, 1}}, Mode::Eager, Span{0, 4, 0, Span::Reads | Span::Watched});
  errno = EDOM;
  EXPECT_TRUE(run(Memory.data(), Pages + PageBytes - 4));
  EXPECT_FALSE(run(Memory.data(), Pages + PageBytes - 3));
  EXPECT_FALSE(run(Memory.data(), nullptr));
  EXPECT_EQ(errno, EDOM);
  munmap(Pages, 2 * PageBytes);
}

TEST_P(IdleRuntime, RestsWhileBusyAndResumesWhenIdle) {
  define({{0, 1}}, Mode::Adaptive);
  constexpr unsigned Runs = 100'000;
  auto CountTracked = [&](bool IsBusy) {
    unsigned Tracked = 0;
    for (unsigned Step = 0; Step != Runs; ++Step) {
      Memory[0] += IsBusy ? 3 : 0;
      Tracked += run();
      EXPECT_EQ(Memory[1], Memory[0] / 2);
    }
    return Tracked;
  };
  EXPECT_GT(CountTracked(false), Runs * 0.9);
  EXPECT_LT(CountTracked(true), Runs * 0.1);
  CountTracked(false);
  EXPECT_EQ(CountTracked(false), Runs);
}

TEST_P(IdleRuntime, KeepsKeysInUseAndForgetsOldOnes) {
  define({{0, 1}});
  auto CountAwake = [&](unsigned NumKeys) {
    unsigned Awake = 0;
    for (size_t Key = 0; Key != NumKeys; ++Key) {
      EXPECT_TRUE(run(&Memory[2 * Key]));
      Awake += Called.size();
    }
    return Awake;
  };
  EXPECT_EQ(CountAwake(100), 100U);
  EXPECT_EQ(CountAwake(100), 0U);
  for (unsigned Step = 0; Step != 100'000; ++Step)
    ASSERT_EQ(CountAwake(3), 0U);
  EXPECT_EQ(CountAwake(100), 97U);
}

TEST_P(IdleRuntime, CheckingStopsAtAnUndeclaredRead) {
  How.Checks = true;
  define({{0, 1}, {2, 3}});
  run();
  EXPECT_EQ(getAwake(), (List{0, 1}));
  Program[1].From = 4;
  Memory[4] = 8;
  EXPECT_DEATH(run(), "the slice test.1 ");
}

TEST(IdleMemory, TellsConstantsFromOtherStorage) {
  static const char Constant[] = "constant";
  static char Variable[8];
  char Local[8] = {};
  auto Get = [](const char *Bytes) {
    const auto Begin = reinterpret_cast<uintptr_t>(Bytes);
    return getStorage(Begin, Begin + 8);
  };
  EXPECT_EQ(Get(Constant), Storage::Constant);
  EXPECT_EQ(Get(Variable), Storage::Static);
  EXPECT_EQ(Get(Local), Storage::Other);
}
