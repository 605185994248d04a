// RUN: %fresh && clang++ %s -o stock && ./stock > expected
// DEFINE: %{runs} = ./app | diff - expected && env MUXOPT_CHECK_IDLE=1 ./app \
// DEFINE:   2> summary | diff - expected && FileCheck %s < summary
// RUN: %cxx -O2 -fmux-skip-idle %s -o app && %{runs}
// RUN: %cxx -Os -fmux-skip-idle -fmux-stress=random %s -o app && %{runs}
// RUN: %cxx -O2 %s -o app && nm app | not grep idle

// Each thread skips some work.
// CHECK-COUNT-2: muxopt: checked the skipping of {{[1-9][0-9]*}} of

#include <cerrno>
#include <cstdio>
#include <memory>
#include <thread>
#include <utility>

constexpr unsigned NumUnits = 32;

namespace {
struct Model {
  unsigned In[NumUnits], Out[NumUnits], Cycles;
};
} // namespace

template <unsigned Rounds>
[[gnu::always_inline]] static unsigned mix(unsigned X) {
  if constexpr (Rounds == 0)
    return X;
  else
    return mix<Rounds - 1>((X ^ (X >> 7)) * 1237);
}

template <unsigned... Units>
[[gnu::noinline]] static void eval(Model &M,
                                   std::integer_sequence<unsigned, Units...>) {
  ((M.Out[Units] = mix<12>(M.In[Units] + (Units ? M.Out[Units / 2] : 0))), ...);
  ++M.Cycles;
}

/// Models are made again, and have idle phases between busy ones.
static void simulate(unsigned &Sum) {
  for (unsigned Life = 0; Life != 3; ++Life) {
    const auto M = std::make_unique<Model>();
    for (unsigned Step = 0; Step != 20000; ++Step) {
      if (Step % 10000 > 9000 || Step % 97 == 0)
        M->In[Step % 3] = Step + Life;
      if (Step % 89 == 0)
        M->Out[Step % NumUnits] = 0;
      errno = EDOM;
      eval(*M, std::make_integer_sequence<unsigned, NumUnits>());
      Sum = (Sum * 31) + M->Out[Step % NumUnits] + M->Cycles +
            static_cast<volatile int &>(errno);
    }
  }
}

int main() {
  unsigned Sums[] = {1, 2};
  std::thread Other(simulate, std::ref(Sums[0]));
  simulate(Sums[1]);
  Other.join();
  printf("%u %u\n", Sums[0], Sums[1]);
  return 0;
}
