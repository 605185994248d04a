// Hinted muxes lose their jumps, and still touch only what the source does.
// RUN: %cxx -O2 -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -I%inputs -S -o - %s | %jumps %s
// RUN: %cxx -O2 -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -I%inputs -S -o - %s -mapxf -mapx-features=cf | %jumps %s
// RUN: %agrees %s

#include "Check.h"

// JUMPS orderPair <= 0
SUBJECT void orderPair(uint32_t *Pair) {
  if (COIN(Pair[0] > Pair[1])) {
    uint32_t First = Pair[0];
    Pair[0] = Pair[1];
    Pair[1] = First;
  }
}

// JUMPS keepSmall <= 1
SUBJECT uint8_t *keepSmall(const uint32_t *In, const uint32_t *End,
                           uint8_t *Out) {
  do
    if (COIN(*In < 4))
      *Out++ = *In;
  while (++In != End);
  return Out;
}

// JUMPS followTwice <= 0
SUBJECT uint32_t followTwice(const uint32_t *const *P) {
  return COIN(P != nullptr) && COIN(*P != nullptr) ? **P : 99;
}

// JUMPS ownScratch <= 0
SUBJECT void ownScratch(uint32_t *P, bool Wanted) {
  uint32_t Spare = 0;
  *(COIN(Wanted) ? P : &Spare) = 3;
}

// The tests become a switch. JUMPS dispatch <= 1
SUBJECT void dispatch(const uint32_t *Op, const uint32_t *End,
                      uint32_t *State) {
  do {
    if (COIN(*Op == 1))
      State[0] += 3;
    else if (COIN(*Op == 4))
      State[1] ^= 9;
    else if (COIN(*Op == 6))
      State[2] <<= 1;
  } while (++Op != End);
}

// The switch becomes a table, behind a check of its range. JUMPS weigh <= 0
SUBJECT int weigh(int Kind) {
  switch (COIN(Kind)) {
  case 2:
    return 5;
  case 3:
    return 9;
  case 4:
    return 2;
  case 5:
    return 77;
  default:
    return 1;
  }
}

// JUMPS inBox <= 1
SUBJECT void inBox(double X, double Y) {
  if (COIN(X > 1 && Y > 1 && X * Y < 20))
    puts("inside");
}

// JUMPS evenOdds <= 0
SUBJECT long evenOdds(const long *P, long X) {
  return __builtin_expect_with_probability(X > 3, 1, 0.5) ? *P : X;
}

// JUMPS mean <= 0
SUBJECT uint32_t mean(uint32_t Sum, uint32_t Count) {
  return COIN(Count) ? Sum / Count : 0;
}

// JUMPS rarelyWraps >= 1
SUBJECT uint32_t rarelyWraps(uint32_t X, uint32_t Modulus) {
  if (X >= Modulus) [[unlikely]]
    X -= Modulus;
  return X;
}

int main() {
  auto *Page = mapPage<uint32_t>();
  for (int Round = 0; Round != 200; ++Round) {
    protect(Page, PROT_READ | PROT_WRITE);
    for (int I = 0; I != 8; ++I)
      Page[I] = roll();
    orderPair(Page);
    Page[8] = 4;
    // Nothing below has anything to write to this page.
    protect(Page, PROT_READ);
    orderPair(Page);
    keepSmall(Page + 8, Page + 9, reinterpret_cast<uint8_t *>(Page));
    ownScratch(Page, false);
    uint8_t Small[8];
    show(keepSmall(Page, Page + 8, Small) - Small);
    const uint32_t *Link = roll(2) ? Page : nullptr;
    show(followTwice(roll(2) ? &Link : nullptr));
    uint32_t State[3] = {1, 2, 3};
    dispatch(Page, Page + 8, State);
    ownScratch(State, roll(2));
    show(State[0] + State[1] + State[2]);
    show(weigh(static_cast<int>(Page[1])));
    inBox(Page[2], Page[3]);
    const long X = Page[4];
    show(evenOdds(X > 3 ? &X : nullptr, X));
    show(mean(100, roll(3)) + rarelyWraps(Page[5], 5));
  }
}
