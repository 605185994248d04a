// `dereferenceable` is withheld only while a loop's load could be hoisted past a
// call that may free the object.
// RUN: %cxx -O2 -S -emit-llvm -o - %s | FileCheck %s

struct S {
  int Limit, Step;
};

static int getCount(int N) { return N * 2; }

extern "C" {
void release();

// CHECK: @afterCall({{.*}}"muxopt-withheld"="8"
int afterCall(const S &R, const int *P, int N) {
  release();
  int Sum = 0;
  for (int I = 0; I != N; ++I)
    if (P[I])
      Sum += R.Step;
  return Sum;
}

// CHECK: @afterInlinedCall({{.*}}dereferenceable(8)
int afterInlinedCall(const S &R, const int *P, int N) {
  int Sum = 0;
  for (int I = 0; I != getCount(N); ++I)
    if (P[I])
      Sum += R.Step;
  return Sum;
}

// CHECK: @inEveryRound({{.*}}dereferenceable(8)
int inEveryRound(const S &R, const int *P, int N) {
  release();
  int Sum = 0;
  for (int I = 0; I != N; ++I)
    Sum += P[I] > R.Limit;
  return Sum;
}
}
