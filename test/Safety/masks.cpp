// Code written to run in constant time gets no jump, whatever the evidence,
// unless the user allows it.
// DEFINE: %{cxx} = %cxx -O2 -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -I%inputs %s
// RUN: %fresh
// RUN: %{cxx} -S -o - | %jumps %s
// RUN: %{cxx} -S -o - -fmux-stress=branch | %jumps %s
// RUN: %{cxx} -fmux-profile-generate -o train && ./train
// RUN: %{cxx} -S -o - -fmux-profile-use=default.muxprof | %jumps %s
// RUN: for Seed in 1 2 3 4; do muxopt merge default.muxprof --scramble=$Seed -o random.muxprof && \
// RUN:   %{cxx} -S -o - -fmux-profile-use=random.muxprof | %jumps %s || exit 1; done
// RUN: %{cxx} -S -o - -fmux-stress=branch -fmux-skip-masked | not %jumps %s

#include "Check.h"

// JUMPS byBits <= 1
SUBJECT uint32_t byBits(uint32_t Secret, const uint32_t *Weights) {
  uint32_t Sum = 0;
  for (int Bit = 0; Bit != 32; ++Bit)
    Sum ^= Weights[Bit] & ((Secret >> Bit & 1) - 1);
  return Sum;
}

static uint32_t maskOf(uint32_t Bit) { return 0 - Bit; }
static uint32_t choose(uint32_t Mask, uint32_t A, uint32_t B) {
  return (A & Mask) | (B & ~Mask);
}

// The mask is made and used in helpers. JUMPS lookUp <= 1
SUBJECT uint32_t lookUp(uint32_t Secret, const uint32_t *Table) {
  uint32_t Found = 0;
  for (uint32_t Slot = 0; Slot != 32; ++Slot)
    Found = choose(maskOf(Slot == Secret), Table[Slot] * Found, Found + 1);
  return Found;
}

// JUMPS addCarrying <= 1
SUBJECT uint32_t addCarrying(const uint32_t *Limbs) {
  uint32_t Sum = 0;
  for (int I = 0; I != 32; ++I)
    Sum = (Sum * 3) + (Limbs[I] < Sum);
  return Sum;
}

// Steps of 3 and 1 lead to the same address as steps of 1 and 3.
// JUMPS walk <= 1
SUBJECT uint32_t walk(const uint32_t *Table, const uint32_t *Key) {
  size_t At = 0;
  for (int I = 0; I != 32; I += 2) {
    const uint32_t Item = Table[At];
    At += 1 + (2 & -static_cast<size_t>(Item == Key[I]));
    At += 1 + (2 & -static_cast<size_t>(Item == Key[I + 1]));
  }
  return At;
}

int main() {
  auto *Table = mapPage<uint32_t>();
  for (int I = 0; I != 1000; ++I)
    Table[40] += byBits(Table[0], Table) + lookUp(Table[0] + 99, Table) +
                 addCarrying(Table) + walk(Table, Table);
}
