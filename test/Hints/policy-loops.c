// A function's own policy does not keep LLVM from replacing its loops.
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <muxopt/hints.h>

// CHECK: call void @llvm.memset
MUX_POLICY(branchless) void clear(int *Words, int Size) {
  for (int I = 0; I < Size; ++I)
    Words[I] = 0;
}
