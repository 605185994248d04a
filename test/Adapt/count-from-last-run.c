// The count of a nested loop comes from a phi that its own test keeps alive.
// RUN: %cc -O2 -fno-unroll-loops -Rpass=muxopt -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: made the loop choose as it runs

long filter(const long *In, long *Out, long Rounds, long Length) {
  long Kept = 0;
  for (long Round = 0; Round != Rounds; ++Round) {
    long Before = 0, Item = 0, I = 0;
    do {
      Before = Item;
      Item = In[I];
      if (Item < 100)
        Out[Kept++] = Item;
    } while (I++ != Length);
    Length = Before;
  }
  return Kept;
}
