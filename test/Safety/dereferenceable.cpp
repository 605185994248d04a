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

// CHECK: @afterCall({{.*}}"muxopt-dereferenceable"="8"
int afterCall(const S &R, const int *P, int N) {
  release();
  return sum(R, P, N);
}

// The pointer could come back from memory after the call.
// CHECK: @escapes({{.*}}"muxopt-dereferenceable"="8"
void escapes(const S &R, const S **Out) {
  *Out = &R;
  release();
}

// CHECK: @returnedAndUsed(
// CHECK: call {{.*}} dereferenceable(8) ptr @_Z12getReferencev
int returnedAndUsed(const int *P, int N) { return sum(getReference(), P, N); }

// CHECK: @returnedAndReleased(
// CHECK: call {{.*}}"muxopt-dereferenceable"="8" ptr @_Z12getReferencev
int returnedAndReleased(const int *P, int N) {
  const S &R = getReference();
  release();
  return sum(R, P, N);
}

// CHECK: @allocated(
// CHECK: call noalias noundef nonnull ptr @_Znam(i64 noundef 100)
char *allocated() { return new char[100]; }
}
