// LLVM 22 reads through a reference early even after a call has unmapped the
// object. No spelling of that may fault, under any policy but off.
// RUN: %agrees %s

#include "Check.h"

struct S {
  int A, B, C;
};

static S *Object;
OPAQUE void release() { protect(Object, PROT_NONE); }

SUBJECT int masked(S &R, bool Use) {
  release();
  return Use ? R.A & 0xff : 0;
}

SUBJECT int added(S &R, bool Use, int X) {
  release();
  if (Use)
    X += R.A;
  return X;
}

SUBJECT bool tested(S &R, bool Use) {
  release();
  return Use && R.A > 3;
}

SUBJECT void testedAndUsed(S &R, bool Use) {
  release();
  if (Use && R.A > 3)
    show(R.A);
}

// One load serves both tests, so a use of it lies two branches away.
SUBJECT void testedTwice(S &R, bool Use) {
  release();
  if (COIN(Use && R.A > 3))
    show(1);
  else if (Use)
    show(R.A);
}

SUBJECT int nested(S &R, bool Use, bool Which) {
  release();
  if (!Use)
    return 4;
  return Which ? R.A : R.B;
}

SUBJECT int twice(S &R, bool First, bool Second, int X) {
  release();
  return (First ? R.A : X) * (Second ? R.A : 3);
}

SUBJECT int viaLocal(S &R, bool Use) {
  release();
  const int Fallback = 5;
  const int *P = Use ? &R.A : &Fallback;
  return *P;
}

// LLVM would hoist this load out of the loop. The hint makes every policy apply.
SUBJECT int inLoop(S &R, const bool *Use, int Count) {
  release();
  int Sum = 0;
  for (int I = 0; I != Count; ++I)
    if (COIN(Use[I]))
      Sum += R.A;
  return Sum;
}

// Inlining erases the reference, after the load has been hoisted.
static int helper(S &R, bool Use) {
  release();
  return Use ? R.C : 1;
}
SUBJECT int inlined(S *P, bool Use) { return helper(*P, Use); }

static S &asReference(S *P) { return *P; }
SUBJECT int returned(S *P, bool Use) {
  S &R = asReference(P);
  release();
  return Use ? R.B : 2;
}

int main(int Argc, char **) {
  const bool No = Argc > 9;
  auto Fresh = []() -> S & { return *(Object = mapPage<S>()); };
  show(masked(Fresh(), No));
  show(added(Fresh(), No, Argc));
  show(tested(Fresh(), No));
  testedAndUsed(Fresh(), No);
  testedTwice(Fresh(), No);
  show(nested(Fresh(), No, Argc > 0));
  show(twice(Fresh(), No, Argc > 7, Argc));
  show(viaLocal(Fresh(), No));
  const bool Never[40] = {};
  show(inLoop(Fresh(), Never, 39 + Argc));
  show(inlined(&Fresh(), No));
  show(returned(&Fresh(), No));
}
