// A reference proves a load safe however far away, and in a hardware model so
// does Verilator's way of making one. A bare pointer does not.
// RUN: %cxx -O2 -fmux-skip-masked -funpredictable-branches -S -emit-llvm -o - %s | FileCheck %s

#include <functional>

struct Model {
  unsigned State[8], Select, Value, Out;
};

#define X10(S) S S S S S S S S S S
#define BODY(M)                                                                \
  X10(X10(X10(X10((M).State[0] = ((M).State[0] >> 3) + (M).State[1];))))       \
  if ((M).Select)                                                              \
    (M).Out = ((M).Value * 3 ^ (M).Value >> 4) + 9;                            \
  else                                                                         \
    (M).Out = 1;

extern "C" {
// CHECK-LABEL: @byReference(
// CHECK-NOT: {{muxopt.zeros|br i1}}
void byReference(Model &M) { BODY(M) }

// CHECK-LABEL: @byWrapper(
// CHECK-SAME: "muxopt-bound"="44"
// CHECK-NOT: {{muxopt.zeros|br i1}}
void byWrapper(Model *Self) {
  // Verilator's debugging macro leaves this.
  do {
  } while (false);
  auto &M = std::ref(*Self).get();
  BODY(M)
}

// CHECK-LABEL: @byPointer(
// CHECK: muxopt.zeros
void byPointer(Model *M) { BODY(*M) }
}
