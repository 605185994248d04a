// A min and a select on the opposite comparison are one mux, with the odds of
// that comparison.
// RUN: %fresh && %cc -O2 -g -fmux-profile-generate %s -o train && ./train
// RUN: %cc -O2 -fmux-profile-use=default.muxprof -S -emit-llvm %s -o - | FileCheck %s
// RUN: muxopt report default.muxprof > report
// RUN: grep -c 'becomes a branch' report | grep -x 1

// CHECK-LABEL: @scan(
// CHECK: icmp sgt i64
// CHECK: mul nsw i64 {{.*}}, 7
// CHECK: !"branch_weights", i32 2097, i32 1046479
__attribute__((noinline)) long scan(const long *A, const long *B, long *Out,
                                    int Size) {
  long Hash = 1;
#pragma clang loop unroll(disable) vectorize(disable)
  for (int I = 0; I < Size; ++I) {
    const long X = A[I], Y = B[I];
    Out[I] = X < Y ? X : Y;
    Hash = X > Y ? (Hash * 7) + X : Hash;
  }
  return Hash;
}

long A[1000], B[1000], Out[1000];

int main(void) {
  for (int I = 0; I != 1000; ++I) {
    A[I] = I % 500 ? 1 : 9;
    B[I] = 5;
  }
  long Sum = 0;
  for (int Round = 0; Round != 20; ++Round)
    Sum += scan(A, B, Out, 1000);
  return !Sum;
}
