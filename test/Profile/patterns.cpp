// Bias and predictability are measured apart, and decide the form.
// RUN: %fresh && %cxx -O2 -I%inputs %s -fmux-profile-generate -o train && ./train
// RUN: muxopt report --json default.muxprof > report.json
// RUN: python3 %inputs/rates.py %s report.json
// RUN: %cxx -O2 -Werror -I%inputs %s -fmux-profile-use=default.muxprof -S -o - | %jumps %s
//
// It works on top of PGO.
// RUN: %cxx -O2 -I%inputs %s -fprofile-generate -o pgo && env LLVM_PROFILE_FILE=raw ./pgo && llvm-profdata merge raw -o data
// RUN: %cxx -O2 -I%inputs %s -fprofile-use=data -fmux-profile-generate -o train && env MUXOPT_PROFILE_FILE=both ./train
// RUN: %cxx -O2 -Werror -I%inputs %s -fprofile-use=data -fmux-profile-use=both -S -o - | %jumps %s
//
// Branches that stay get weights, which lay out the blocks.
// RUN: %cxx -O2 -I%inputs %s -fmux-profile-use=default.muxprof -S -emit-llvm -o - | FileCheck %s

#include "Check.h"

OPAQUE void effect() {}

// JUMPS alternating >= 1
SUBJECT void alternating(bool C, int *P) {
  if (C) // BIAS 50 MISSED 0
    *P = 1;
}

// JUMPS nineInTen >= 1
SUBJECT void nineInTen(bool C, int *P) {
  if (C) // BIAS 90 MISSED 0
    *P = 1;
}

// JUMPS coin <= 0
SUBJECT void coin(bool C, int *P) {
  if (C) // BIAS 50 MISSED 50
    *P = 1;
}

// JUMPS loadedCoin <= 0
SUBJECT void loadedCoin(bool C, int *P) {
  if (C) // BIAS 90 MISSED 10
    *P = 1;
}

// CHECK-LABEL: @first(
// CHECK: br i1 {{.*}} !prof
SUBJECT void first(bool C) {
  if (C) // BIAS 50 MISSED 50
    effect();
}

// This repeats a jump that stays, so it stays too. JUMPS echo >= 1
SUBJECT void echo(bool C, int *P) {
  if (C) // BIAS 50 MISSED 0
    *P = 1;
}

// This repeats one that goes, so it goes too. JUMPS lostEcho <= 0
SUBJECT void lostEcho(bool C, int *P) {
  if (C) // BIAS 50 MISSED 0
    *P = 1;
}

// A predictable select with a dear side. JUMPS rarelyNeeded >= 1
SUBJECT uint32_t rarelyNeeded(bool C, uint32_t X, uint32_t Y) {
  const uint32_t Dear = ((X * X * X) + (X >> 3)) * (X | 1);
  return (Y ^ 1) + (C ? Dear : Y);
}

// CHECK-LABEL: @cases(
// CHECK: ], {{.*}}!prof
SUBJECT void cases(uint32_t X) {
  switch (X) { // BIAS 25 MISSED 75
  case 0:
    effect();
    break;
  case 1:
    puts("");
    break;
  case 2:
    putchar(' ');
    break;
  default:
    fflush(stderr);
  }
}

int main() {
  int Cell = 0;
  if (!freopen("/dev/null", "w", stdout))
    return 1;
  for (uint32_t I = 0; I != 1'000'000; ++I) {
    alternating(I & 1, &Cell);
    nineInTen(I % 10, &Cell);
    const bool Heads = roll(2), Tails = roll(2);
    coin(Heads, &Cell);
    lostEcho(Heads, &Cell);
    loadedCoin(roll(10), &Cell);
    first(Tails);
    echo(Tails, &Cell);
    Cell += static_cast<int>(rarelyNeeded(I % 1000 == 0, I, Cell) & 1);
    cases(roll(4));
  }
  show(Cell);
}
