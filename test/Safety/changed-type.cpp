// Storage may change its type, so type-based alias tags order nothing.
// RUN: %agrees %s
// RUN: %cxx -O2 -I%inputs %s -o %t && %t > %t.expected
// RUN: %cxx -O2 -I%inputs %s -o %t -fmux-skip-masked -fmux-profile-generate
// RUN: env MUXOPT_PROFILE_FILE=%t.muxprof %t | cmp - %t.expected

#include "Check.h"
#include <new>

SUBJECT long sunkLoad(const long *Slot, void *Fresh, long N, long Other) {
  const long Old = *Slot;
  new (Fresh) double(1.0);
  if (MUX_PREDICTABLE(N > 5))
    return Old;
  return Other;
}

SUBJECT void heldValue(long *Slot, void *Fresh, long N) {
  const long Old = *Slot;
  new (Fresh) double(1.0);
  new (Slot) long(MUX_PREDICTABLE(N > 5) ? Old : N * N);
}

// Only in the first inner arm do the two stores have different types.
SUBJECT void nestedStores(void *P, void *Q, int C, int D, long X, long Z) {
  if (COIN(C)) {
    if (D == 0) {
      new (Q) long long(X);
      new (P) long(Z);
    } else {
      new (P) long(Z);
      new (Q) long(X + Z);
    }
  } else {
    new (P) long(X * Z);
  }
}

#define X5(S) S S S S S
SUBJECT uint64_t distantUse(const uint64_t *Slot, void *Fresh, uint64_t H) {
  const uint64_t Old = *Slot;
  new (Fresh) double(1.0);
  X5(X5(H = (H ^ (H >> 3)) * 1001;))
  return H > 3 ? H ^ Old : H * Old;
}

int main(int Argc, char **) {
  void *Cell = mapPage<char>();
  auto *Long = static_cast<long *>(Cell);
  show(sunkLoad(new (Cell) long(42), Cell, Argc + 9, Argc));
  heldValue(new (Cell) long(42), Cell, Argc + 9);
  show(*Long);
  nestedStores(Cell, Cell, Argc, Argc, Argc + 1, Argc + 99);
  show(*Long);
  show(distantUse(new (Cell) uint64_t(42), Cell, Argc));
}
