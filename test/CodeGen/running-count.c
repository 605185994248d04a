// A guarded load gives zero, so the count of `a && b` needs no select of its own.
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <muxopt/hints.h>

// CHECK: select i1 {{.*}} @muxopt.zeros
// CHECK-NOT: select
long count(const int *X, const int *Y, long Size) {
  long Count = 0;
#pragma clang loop unroll(disable)
  for (long I = 0; I != Size; ++I)
    if (MUX_UNPREDICTABLE(X[I] < 9) && MUX_UNPREDICTABLE(Y[I] % 8 != 0))
      ++Count;
  return Count;
}
