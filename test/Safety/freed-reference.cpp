// LLVM 22 reads through a reference early even after a call has unmapped the
// object. No spelling of that may fault in a function that MuxOpt decides.
// RUN: %agrees %s
// RUN: for Mode in full thin; do %cxx -O2 -flto=$Mode -I%inputs %s -o %t && %t || exit 1; done

#include "Check.h"
#include <cstring>
#include <vector>

struct S {
  int A, B, C;
};

static S *Object;
OPAQUE void release() { protect(Object, PROT_NONE); }

DECIDED int masked(S &R, bool Use) {
  release();
  return Use ? R.A & 0xff : 0;
}

DECIDED int added(S &R, bool Use, int X) {
  release();
  if (Use)
    X += R.A;
  return X;
}

DECIDED bool tested(S &R, bool Use) {
  release();
  return Use && R.A > 3;
}

DECIDED void testedAndUsed(S &R, bool Use) {
  release();
  if (Use && R.A > 3)
    show(R.A);
}

// One load serves both tests, so a use of it lies two branches away.
DECIDED void testedTwice(S &R, bool Use) {
  release();
  if (COIN(Use && R.A > 3))
    show(1);
  else if (Use)
    show(R.A);
}

DECIDED int nested(S &R, bool Use, bool Which) {
  release();
  if (!Use)
    return 4;
  return Which ? R.A : R.B;
}

DECIDED int twice(S &R, bool First, bool Second, int X) {
  release();
  return (First ? R.A : X) * (Second ? R.A : 3);
}

DECIDED int viaLocal(S &R, bool Use) {
  release();
  const int Fallback = 5;
  const int *P = Use ? &R.A : &Fallback;
  return *P;
}

// LLVM would hoist this load out of the loop.
DECIDED int inLoop(S &R, const bool *Use, int Count) {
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
DECIDED int inlined(S *P, bool Use) { return helper(*P, Use); }

static S &asReference(S *P) { return *P; }
DECIDED int returned(S *P, bool Use) {
  S &R = asReference(P);
  release();
  return Use ? R.B : 2;
}

DECIDED int selected(S &First, S &Second, bool Which, bool Use, int Other) {
  release();
  S &R = Which ? First : Second;
  return Use ? R.B : Other;
}

__attribute__((noinline, weak)) S &opaqueReference(S *P) { return *P; }
DECIDED int returnedInLoop(S *P, const bool *Use, int Count) {
  S &R = opaqueReference(P);
  release();
  int Sum = 0;
  for (int I = 0; I != Count; ++I)
    if (Use[I])
      Sum += R.A;
  return Sum;
}

DECIDED int captured(S &R, bool Use, int Other) {
  auto Read = [&] { return Use ? R.C : Other; };
  release();
  return Read();
}

// The helper frees nothing, but it is inlined after a call that does.
static int pick(bool Use, const int &Field, int Other) {
  return Use ? Field : Other;
}
DECIDED int pickedAfter(S &R, bool Use, int Other) {
  const int &Field = R.B;
  release();
  return pick(Use, Field, Other);
}

// An allocation this large is unmapped when it is freed.
static constexpr size_t Large = 1 << 26;
static std::vector<S> Elements;
OPAQUE bool clear(bool Answer) {
  std::vector<S>().swap(Elements);
  return Answer;
}
static int afterClear(S &R, bool Use, int Other) {
  return clear(Use) ? R.B : Other;
}
DECIDED int element(int Index, bool Use, int Other) {
  return afterClear(Elements[Index], Use, Other);
}

// InstCombine itself finds that an allocation is dereferenceable.
OPAQUE bool dispose(const char *Bytes, bool Answer) {
  delete[] Bytes;
  return Answer;
}
DECIDED int allocated(bool Use, int Other) {
  const char *Bytes = new char[Large];
  const void *From =
      dispose(Bytes, Use) ? static_cast<const void *>(Bytes + 8) : &Other;
  int Result = 0;
  memcpy(&Result, From, sizeof Result);
  return Result;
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
  S *Pair = &Fresh();
  show(selected(Pair[0], Pair[1], Argc > 1, No, Argc));
  show(returnedInLoop(&Fresh(), Never, 39 + Argc));
  show(captured(Fresh(), No, Argc));
  show(pickedAfter(Fresh(), No, Argc));
  Elements.resize(Large / sizeof(S));
  show(element(Argc, No, Argc));
  show(allocated(No, Argc));
}
