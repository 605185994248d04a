// In every cell of hint x target x level, both spellings jump or neither does.
//
// DEFINE: %{cell} = muxopt-c++ -S -o - %s
// RUN: for Target in "" -mapx-features=cf "-mapxf -mapx-features=cf"; do \
// RUN:   for Level in -O2 -O3 -Os; do \
// RUN:     for Hint in "" __builtin_unpredictable MUX_UNPREDICTABLE; do \
// RUN:       %{cell} $Target $Level -DHINT=$Hint | %jumps | FileCheck %s --check-prefix=FLAT || exit 1; \
// RUN:     done; \
// RUN:     for Hint in LIKELY UNLIKELY MUX_PREDICTABLE; do \
// RUN:       %{cell} $Target $Level -DHINT=$Hint | %jumps | FileCheck %s --check-prefix=JUMP || exit 1; \
// RUN:     done; \
// RUN:   done; \
// RUN: done
// FLAT-COUNT-4: {{By(Ptr|Ref)}}: flat
// JUMP-COUNT-4: {{By(Ptr|Ref)}}: jumps
//
// The same through opt and llc.
// DEFINE: %{raw} = clang++ -O2 -Xclang -disable-llvm-passes -I%root/include -S -emit-llvm -o - %s
// RUN: for Target in "" -mapx-features=cf "-mapxf -mapx-features=cf"; do \
// RUN:   for Hint in "" __builtin_unpredictable; do \
// RUN:     %{raw} $Target -DHINT=$Hint | %opt -passes='default<O2>' -o %t.ll && not grep 'br i1' %t.ll && \
// RUN:     %llc < %t.ll | %jumps | FileCheck %s --check-prefix=FLAT || exit 1; \
// RUN:   done; \
// RUN:   for Hint in LIKELY UNLIKELY; do \
// RUN:     %{raw} $Target -DHINT=$Hint | %opt -passes='default<O2>' -o %t.ll && not grep 'select\|masked' %t.ll && \
// RUN:     %llc < %t.ll | %jumps | FileCheck %s --check-prefix=JUMP || exit 1; \
// RUN:   done; \
// RUN: done
//
// Neither jumps on a test for null, or in a function that is front-end bound.
// RUN: %{cell} -O2 -DHINT= -DMORE -fno-slp-vectorize | %jumps | FileCheck %s --check-prefix=MORE
// MORE-COUNT-8: {{By(Ptr|Ref)}}: flat
//
// RUN: %{cell} -O2 -DHINT= | FileCheck %s --check-prefix=PLAIN
// RUN: %{cell} -O2 -DHINT= -mapx-features=cf | FileCheck %s --check-prefix=CF
// RUN: %{cell} -O2 -DHINT= -mapxf -mapx-features=cf | FileCheck %s --check-prefix=CF

#include <muxopt/hints.h>

#define LIKELY(C) __builtin_expect(!!(C), 1)
#define UNLIKELY(C) __builtin_expect(!!(C), 0)
#ifndef HINT
#define HINT
#endif

struct S {
  int A, B, C, D;
};

extern "C" {
// PLAIN-LABEL: oneByPtr:
// PLAIN: muxopt.zeros
// PLAIN: cmov
// CF-LABEL: oneByPtr:
// CF: cfcmovnel 8(%rdi), %eax
// CF-NEXT: movl %eax, 4(%rdi)
void oneByPtr(S *P) { P->B = HINT(P->A) ? P->C : 0; }

// PLAIN-LABEL: oneByRef:
// PLAIN: cmovnel 8(%rdi), %eax
// CF-LABEL: oneByRef:
// CF: {{[[:space:]]}}cmovnel 8(%rdi), %eax
void oneByRef(S &R) { R.B = HINT(R.A) ? R.C : 0; }

// CF-LABEL: twoByPtr:
// CF-COUNT-2: cfcmov
void twoByPtr(S *P) { P->B = HINT(P->A) ? P->C & 0xffffff : P->D >> 3; }
void twoByRef(S &R) { R.B = HINT(R.A) ? R.C & 0xff : R.D >> 3; }

#ifdef MORE
int nullByPtr(S *P, const int *Q, int K) { return Q ? K : P->C; }
int nullByRef(S &R, const int *Q, int K) { return Q ? K : R.C; }

inline constexpr int Wires = 400;
struct Large {
  int A[Wires], B[Wires], C[Wires];
};
void largeByPtr(Large *P) {
#pragma unroll
  for (int I = 0; I != Wires; ++I)
    P->B[I] = P->A[I] ? P->C[I] : 0;
}
void largeByRef(Large &R) {
#pragma unroll
  for (int I = 0; I != Wires; ++I)
    R.B[I] = R.A[I] ? R.C[I] : 0;
}
#endif
}
