// One mux for each way of asking, shared by the tests of options and builds.

#include <muxopt/hints.h>

extern "C" {
__attribute__((noinline)) void hinted(int X, int *P) {
  if (MUX_UNPREDICTABLE(X > 3))
    *P = X;
}

__attribute__((noinline)) int small(int X, const int *P) {
  return X ? *P + 1 : 0;
}

__attribute__((noinline)) void store(int X, int *P) {
  if (X > 3)
    *P = X;
}
}
