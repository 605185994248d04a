// The report and the compiler agree on a select that is too random to branch on,
// although it holds up the loop.
// RUN: %fresh && %cc -O2 -g -fmux-profile-generate %s -o train && ./train
// RUN: muxopt report default.muxprof | grep 'flat: a jump would often be missed'
// RUN: %cc -O2 -fmux-profile-use=default.muxprof -Rpass=muxopt -c %s 2>&1 | grep 'a jump would often be missed'
#include <stdlib.h>

int Picks[4096];
double Terms[4096];

__attribute__((noinline)) double fold(int Size) {
  double Sum = 1;
#pragma clang loop unroll(disable)
  for (int I = 0; I < Size; ++I) {
    const double Term = Terms[I];
    Sum = Picks[I] > 5 ? Sum / Term : (Sum * 0.5) + Term;
  }
  return Sum;
}

int main(void) {
  for (int I = 0; I != 4096; ++I) {
    Picks[I] = rand() % 10;
    Terms[I] = 1 + (rand() % 4);
  }
  return fold(4096) < 0;
}
