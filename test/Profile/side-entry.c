// A goto enters code that a trained build specializes, and uses a value from it.
// RUN: %fresh && clang -O0 %s -o plain && ./plain > want
// RUN: %cc -O2 -fmux-skip-masked -fmux-profile-generate %s -o train && ./train
// RUN: %cc -O2 -fmux-skip-masked -fmux-profile-use=default.muxprof -Rpass=muxopt %s -o tuned 2>&1 | grep specialized
// RUN: ./tuned | diff - want
#include <stdio.h>

struct {
  unsigned char Gate;
  unsigned Factor, Result, Sum;
} Model = {.Factor = 5};
unsigned Left;

__attribute__((noinline)) int again(void) { return Left-- > 0; }

__attribute__((noinline)) void step(unsigned X) {
  const unsigned Gate = Model.Gate, Term = (X * Model.Factor) + 3;
  Model.Result = ((200 / X) + (77 % (X + 1))) & Gate;
  if (Gate)
    goto last;
middle:
  Model.Sum += Term;
last:
  if (again())
    goto middle;
}

int main(int Argc, char **Argv) {
  for (unsigned X = 1; X != 5000; ++X) {
    Left = X % 3;
    Model.Gate = Argc > 1 && Argv[1];
    step(X);
  }
  printf("%u %u\n", Model.Result, Model.Sum);
}
