// The macros work from anywhere, and do no harm without the plugin.
// RUN: %cxx -O2 -Werror -fno-unroll-loops -I%inputs -S -o %t.s %s && %jumps %s < %t.s
// RUN: not grep muxopt.hint %t.s
// RUN: %cxx -O2 -fmux-policy=hinted -fno-unroll-loops -I%inputs -S -o - %s | %jumps %s
// RUN: %agrees %s
// RUN: g++ -O2 -Wall -Wno-comment -Werror -I%root/include -I%inputs %s -o %t.gcc && %t.gcc > %t.out
// RUN: clang++ -O2 -Wall -Werror -I%root/include -I%inputs %s -o %t.clang && %t.clang | diff - %t.out
// RUN: echo 'int f(int x) { return MUX_UNPREDICTABLE(x) + MUX_PREDICTABLE(x); }' \
// RUN:   | gcc -include %root/include/muxopt/hints.h -Wall -Werror -xc -fsyntax-only -
//
// A hinted loop still vectorizes.
// RUN: %cxx -O2 -I%inputs -c -o /dev/null %s -Rpass=loop-vectorize 2>&1 | FileCheck %s

#include "Check.h"
#include <muxopt/hints.h>

static bool isCoin(bool C) { return MUX_UNPREDICTABLE(C); }
static void storeIf(bool C, int *P) {
  if (C)
    *P = 1;
}

// JUMPS throughHelper <= 0
SUBJECT void throughHelper(int X, int *P) {
  if (isCoin(X > 3))
    *P = X;
}

// JUMPS throughVariable <= 0
SUBJECT void throughVariable(int X, int *P) {
  const int Odd = MUX_UNPREDICTABLE(X & 1);
  storeIf(!Odd, P);
}

// JUMPS shortCircuit <= 0
SUBJECT void shortCircuit(const int *Q, int *P) {
  if (MUX_UNPREDICTABLE(Q && (*Q > 3 || Q[1] == 2)))
    *P = 7;
}

// JUMPS predictable >= 1
SUBJECT int predictable(int X, int Y) {
  return MUX_PREDICTABLE(X > 3) ? X + 1 : Y;
}

// JUMPS branchlessPolicy <= 0
SUBJECT MUX_POLICY(branchless) void branchlessPolicy(int X, int *P) {
  storeIf(X > 3, P);
}

MUX_POLICY(branchless) static void inlinedHelper(int X, int *P) {
  if (X > 3)
    *P = X;
}
// JUMPS inlinedPolicy <= 0
SUBJECT void inlinedPolicy(int X, int *P) { inlinedHelper(X + 1, P); }

// JUMPS offPolicy >= 1
SUBJECT MUX_POLICY(off)
int offPolicy(int X, const int *P) { return X ? *P : 0; }

SUBJECT int sumLarge(const int *P, int Count) {
  int Sum = 0;
  // CHECK: macros.cpp:[[@LINE+1]]:{{.*}} vectorized loop
  for (int I = 0; I != Count; ++I)
    if (MUX_UNPREDICTABLE(P[I] > 3))
      Sum += P[I];
  return Sum;
}

int main() {
  static_assert(MUX_UNPREDICTABLE(5) == 1 && !MUX_PREDICTABLE(0));
  for (int X = 0; X != 8; ++X) {
    int Out[5] = {}, In[2] = {X, 2 * (X & 1)};
    throughHelper(X, Out);
    throughVariable(X, Out + 1);
    shortCircuit(X ? In : nullptr, Out + 2);
    branchlessPolicy(X, Out + 3);
    inlinedPolicy(X, Out + 4);
    for (int Item : Out)
      show(Item);
    show(predictable(X, 9) + offPolicy(X, In) + sumLarge(Out, 5));
  }
}
