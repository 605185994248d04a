// With skip-masked, a value that lay unused for long is loaded again, unless
// its memory may have changed.
// DEFINE: %{cxx} = %cxx -O2 -fmux-skip-masked -I%inputs %s
// RUN: %fresh && %{cxx} -fmux-profile-generate -o train && ./train > /dev/null
// RUN: %{cxx} -fmux-profile-use=default.muxprof -S -emit-llvm -o - | FileCheck %s
// RUN: %{cxx} -fmux-profile-use=default.muxprof -o tuned && %{cxx} -w -O0 -o plain
// RUN: ./plain > expected && ./tuned | diff - expected

#include "Check.h"

__attribute__((always_inline)) static uint32_t churn(uint32_t X) {
#pragma unroll
  for (int I = 0; I != 30; ++I)
    X = (X * 77) ^ (X >> 5);
  return X;
}

// CHECK-LABEL: @unchanged(
// CHECK-COUNT-2: load i32
// CHECK: ret
SUBJECT uint32_t unchanged(const uint32_t *P) {
  const uint32_t Old = *P;
  const uint32_t Mixed = churn(Old);
  return Mixed > 1000 ? Mixed + Old : 7;
}

// CHECK-LABEL: @overwritten(
// CHECK: load i32
// CHECK-NOT: load i32
// CHECK: ret
SUBJECT uint32_t overwritten(const uint32_t *P, uint32_t *Q) {
  const uint32_t Old = *P;
  const uint32_t Mixed = churn(Old);
  *Q = Mixed;
  return Mixed > 1000 ? Mixed + Old : 7;
}

int main() {
  for (int I = 0; I != 200; ++I) {
    uint32_t Cell = roll(1000);
    show(unchanged(&Cell));
    show(overwritten(&Cell, &Cell));
  }
}
