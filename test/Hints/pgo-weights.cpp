// PGO's counts reach the instructions, through inlining.
// RUN: %fresh
// RUN: %cxx -O2 -I%inputs -fprofile-generate %s -o train && env LLVM_PROFILE_FILE=raw ./train
// RUN: llvm-profdata merge raw -o data
// RUN: %cxx -O2 -I%inputs -fprofile-use=data -S -o - %s | %jumps %s

#include "Check.h"

static uint32_t first(uint32_t X, const uint32_t &Y) {
  return X > 997 ? Y : X + 1;
}
static uint32_t second(uint32_t X, const uint32_t &Y) {
  return X > 500 ? Y : X + 1;
}

// JUMPS biased >= 1
SUBJECT uint32_t biased(uint32_t X, const uint32_t &Y) { return first(X, Y); }
// JUMPS even <= 0
SUBJECT uint32_t even(uint32_t X, const uint32_t &Y) { return second(X, Y); }

int main() {
  uint32_t Sum = 0;
  for (int I = 0; I != 100000; ++I)
    Sum += biased(roll(1000), Sum) + even(roll(1000), Sum);
  show(Sum);
}
