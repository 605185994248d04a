// Each condition gets the features that its code shows, beside what was measured.
// RUN: %fresh
// RUN: %cc -O2 -fno-unroll-loops -fno-vectorize -fmux-profile-generate %s -o train \
// RUN:   -mllvm -print-after=muxopt-show-cf -mllvm -ir-dump-directory=ir
// RUN: ./train
// RUN: %opt -passes='muxopt-print-samples<profile-use=default.muxprof>' -disable-output ir/* > samples
// RUN: grep -v '"blocker":"it ends a loop"' samples | FileCheck %s
// RUN: not %opt -passes='muxopt-print-samples<profile-use=none>' -disable-output ir/* 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSING
// MISSING: error: {{.*}}none

#include <stdlib.h>

#define SUBJECT __attribute__((noinline))
enum { Size = 1 << 16 };

// The odds are those of being equal, although the test is for being unequal.
// CHECK: "features":["InLoop","Equality","Constant","Loaded","Element","Byte"],{{.*}}"function":"skipByte",{{.*}}"prob":0.0{{[01]}}
SUBJECT unsigned skipByte(const char *P, long Count) {
  unsigned Hash = 0;
  do
    if (*P++ != 5)
      Hash = (Hash * 33) + 1;
  while (--Count);
  return Hash;
}

// CHECK: "features":["InLoop","Order","Constant","Sign","Loaded","Element"],{{.*}}"function":"countSigns",{{.*}}"miss":0.{{[45]}}
SUBJECT void countSigns(const int *P, long Count, volatile int *Negative) {
  do
    if (*P++ < 0)
      ++*Negative;
  while (--Count);
}

// CHECK: "features":["InLoop","Equality","Feedback"],{{.*}}"function":"wrap"
SUBJECT long wrap(const int *Ring, long Length, long Count) {
  long Sum = 0, At = 0;
  do {
    Sum += Ring[At];
    At = At + 1 == Length ? 0 : At + 1;
  } while (--Count);
  return Sum;
}

// CHECK: "features":[{{.*}}"Extremum","Steers"],{{.*}}"function":"findLeast"
SUBJECT long findLeast(const int *Items, long Count) {
  long Best = 0;
  while (--Count)
    if (Items[Count] < Items[Best])
      Best = Count;
  return Best;
}

// Only one of the selects on this condition picks the next address.
// CHECK: "features":["InLoop","Order","Loaded","Element","Feedback","Steers"],{{.*}}"function":"findFloor"
SUBJECT int findFloor(const int *Tree, int Key) {
  int Floor = 0;
  for (long At = 1; At < Size / 4;) {
    const int Here = Tree[At];
    Floor = Here < Key ? Here : Floor;
    At = Here < Key ? (2 * At) + 3 : 2 * At;
  }
  return Floor;
}

// CHECK: "features":["Null","Constant"],{{.*}}"function":"orZero"
SUBJECT int orZero(const int *P) { return P ? *P : 0; }

// CHECK: "features":["Order","Variables","Bound"],{{.*}}"function":"lookUp"
SUBJECT int lookUp(const int *Table, long At, long Count) {
  return At < Count ? Table[At] : 0;
}

// CHECK: "features":["Order","Variables","Scrambled"],{{.*}}"function":"scale"
SUBJECT int scale(int Range, int Odds, int Code) {
  return Code < Range * Odds ? Range : Odds;
}

int main(void) {
  static char Bytes[Size];
  static int Items[Size];
  for (int I = 0; I != Size; ++I) {
    Bytes[I] = (char)rand();
    Items[I] = (rand() % 2000) - 1000;
  }
  volatile int Sink = 0;
  volatile long Count = Size;
  countSigns(Items, Count, &Sink);
  Sink = (int)(skipByte(Bytes, Count) ^ wrap(Items, Count / 9, Count) ^
               findLeast(Items, Count));
  for (int I = 0; I != 1000; ++I)
    Sink = findFloor(Items, Items[I]) + orZero(I % 3 ? Items : NULL) +
           lookUp(Items, I, Count) + scale(Items[I], I, Items[I + 1]);
  return 0;
}
