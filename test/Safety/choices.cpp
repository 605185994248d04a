// A select becomes a jump only if the source chose between computations there.
// RUN: %cxx -O2 -I%inputs -S -o - %s -fmux-stress=branch | %jumps %s
// RUN: %cxx -O2 -I%inputs -S -o - %s | %jumps | FileCheck %s
// RUN: clang++ -O2 -I%inputs -I%root/include -S -emit-llvm -o - %s | %llc | %jumps | FileCheck %s
// CHECK: notPlusOne: flat
// CHECK: timesOnes: flat
// CHECK: ternary: flat

#include "Check.h"

using U64 = uint64_t;

static U64 slow(U64 X) {
  X = (X ^ X >> 29) * X;
  X = (X ^ X >> 31) * X;
  X = (X ^ X >> 17) * X;
  return (X ^ X >> 11) * X;
}

static U64 byTernary(U64 A) { return A == 77 ? ~U64(0) : 0; }
static U64 pick(U64 A, U64 IfEqual, U64 Else) {
  return A == 77 ? IfEqual : Else;
}
static U64 byReturns(U64 A, U64 B) {
  if (A != 77)
    return 0;
  if (B != 5)
    return 0;
  return ~U64(0);
}

// JUMPS notPlusOne <= 0
SUBJECT U64 notPlusOne(U64 X, U64 Secret) {
  return slow(X) & (~U64(Secret == 77) + 1);
}

// JUMPS timesOnes <= 0
SUBJECT U64 timesOnes(U64 X, U64 Secret) {
  return slow(X) & (U64(Secret == 77) * UINT64_MAX);
}

// JUMPS ternary <= 0
SUBJECT U64 ternary(U64 X, U64 Secret) { return slow(X) & byTernary(Secret); }

// JUMPS returns <= 0
SUBJECT U64 returns(U64 X, U64 Secret, U64 More) {
  return slow(X) & byReturns(Secret, More);
}

// JUMPS constantsInlined <= 0
SUBJECT U64 constantsInlined(U64 X, U64 Secret) {
  return slow(X) & pick(Secret, ~U64(0), 0);
}

// JUMPS assigned <= 0
SUBJECT U64 assigned(U64 X, U64 Secret) {
  X = (X ^ X >> 29) * X;
  U64 Mask = 0;
  if (Secret == 77)
    Mask = ~Mask;
  return X & Mask;
}

// InstCombine joins the two conditions. JUMPS withinChoice <= 0
SUBJECT U64 withinChoice(U64 X, U64 Secret, U64 Flag) {
  const U64 Masked = slow(X) & byTernary(Secret);
  return Flag > 3 ? Masked : 0;
}

// JUMPS withinHint <= 1
SUBJECT U64 withinHint(U64 X, U64 Secret, U64 Flag) {
  const U64 Masked = slow(X) & byTernary(Secret);
  return MUX_PREDICTABLE(Flag > 3) ? Masked : 0;
}

// A mask does not keep the choices around it flat.
// JUMPS beside <= 1 and JUMPS beside >= 1
SUBJECT U64 beside(U64 X, U64 Secret, U64 Flag) {
  return (Flag > 3 ? X * 5 : Flag) * (X & byTernary(Secret));
}

// JUMPS choiceInHelper >= 1
SUBJECT U64 choiceInHelper(U64 X, U64 Public) {
  return pick(Public, slow(X), X);
}

// JUMPS onParameter >= 1
SUBJECT U64 onParameter(bool Flag, U64 X, U64 Y) { return Flag ? X * Y : Y; }
