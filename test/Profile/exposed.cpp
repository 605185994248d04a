// LLVM spells a merge as a min and two additions of flags. A profile can still
// make it one branch, and leaves it flat on random data.
// DEFINE: %{cxx} = %cxx -O2 -fno-unroll-loops -I%inputs %s
// RUN: %fresh && %{cxx} -fmux-profile-generate -o train && ./train > expected
// RUN: %{cxx} -fmux-profile-use=default.muxprof -S -o - | %jumps %s
// RUN: %{cxx} -fmux-profile-use=default.muxprof -o tuned && ./tuned | diff - expected

#include "Check.h"

static constexpr int Size = 100000;

static void merge(const int *A, const int *B, int *Out) {
  for (const int *End = Out + Size; Out != End; ++Out)
    if (*A < *B)
      *Out = *A++;
    else
      *Out = *B++;
}

// JUMPS regular >= 2, JUMPS regular <= 3
SUBJECT void regular(const int *A, const int *B, int *Out) { merge(A, B, Out); }
// JUMPS irregular <= 1
SUBJECT void irregular(const int *A, const int *B, int *Out) {
  merge(B, A, Out);
}

int main() {
  static int A[Size], B[Size], Out[Size];
  for (int Random = 0; Random != 2; ++Random) {
    for (int I = 1; I != Size; ++I) {
      A[I] = A[I - 1] + static_cast<int>(Random ? roll(99) : 2);
      B[I] = B[I - 1] + static_cast<int>(Random ? roll(99) : 3);
    }
    (Random ? irregular : regular)(A, B, Out);
    for (int I = 0; I < Size; I += 997)
      show(Out[I]);
  }
}
