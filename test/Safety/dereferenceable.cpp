// `dereferenceable` is kept only on a pointer that has no use after a call that
// may free the object.
// RUN: %cxx -O2 -fno-discard-value-names -S -emit-llvm -o - %s | FileCheck %s

struct S {
  int Limit, Step;
};

static int getCount(int N) { return N * 2; }

extern "C" {
void release();
}
const S &getReference();

static int sum(const S &R, const int *P, int N) {
  int Sum = 0;
  for (int I = 0; I != getCount(N); ++I)
    if (P[I])
      Sum += R.Step;
  return Sum;
}

extern "C" {
// CHECK: @noCall({{.*}} dereferenceable(8)
// CHECK: vector.body
int noCall(const S &R, const int *P, int N) { return sum(R, P, N); }

// CHECK: @beforeCall({{.*}} dereferenceable(8)
// CHECK: vector.body
int beforeCall(const S &R, const int *P, int N) {
  const int Sum = sum(R, P, N);
  release();
  return Sum;
}

// CHECK: @afterCall(
// CHECK-NOT: dereferenceable(8)
// CHECK-SAME: "muxopt-dereferenceable"="8"
int afterCall(const S &R, const int *P, int N) {
  release();
  return sum(R, P, N);
}

// The pointer could come back from memory after the call.
// CHECK: @escapes(
// CHECK-NOT: dereferenceable(8)
// CHECK-SAME: "muxopt-dereferenceable"="8"
void escapes(const S &R, const S **Out) {
  *Out = &R;
  release();
}

// A function with callers gets it back once the inliner has finished.
// CHECK: @called({{.*}} dereferenceable(8)
// CHECK: vector.body
int called(const S &R, const int *P, int N) { return sum(R, P, N); }
auto *Address = called;

// A callee's word for its result is not taken.
// CHECK: @returned(
// CHECK: call noundef nonnull align 4 ptr @_Z12getReferencev
int returned(const int *P, int N) { return sum(getReference(), P, N); }

// CHECK: @allocated(
// CHECK: call noalias noundef nonnull ptr @_Znam(i64 noundef 100)
char *allocated() { return new char[100]; }

// CHECK: @duplicated(
// CHECK: call ptr @strdup
char *duplicated() { return __builtin_strdup("text"); }
}
