// With skip-masked, logic whose gates do not vary in training goes behind
// branches. The program then runs on other data, where they vary a lot.
// DEFINE: %{cxx} = %cxx -O2 -fno-slp-vectorize -I%inputs %s
// RUN: %fresh && %{cxx} -fmux-skip-masked -fmux-profile-generate -o train && ./train
// RUN: %{cxx} -fmux-skip-masked -fmux-profile-use=default.muxprof -S -o - | %jumps %s
// RUN: %{cxx} -fmux-skip-masked -fmux-profile-use=default.muxprof -S -emit-llvm -o - | FileCheck %s
// RUN: %{cxx} -fmux-skip-masked -fmux-profile-use=default.muxprof -o tuned && %{cxx} -O0 -o plain
// RUN: ./plain busy > expected && ./tuned busy | diff - expected
// RUN: %{cxx} -w -fmux-profile-use=default.muxprof -S -o - | %jumps | not grep '^and.*jumps'

#include "Check.h"
#include <initializer_list>

struct Model {
  uint8_t Idle[8], Ready, Noisy;
  uint32_t Select, In[4], Out[4];
};

static uint32_t dear(uint32_t X, uint32_t Y) {
  return ((X * Y) + (X >> 3) - (Y << 5)) ^ (X * 77);
}

// CHECK-LABEL: @andMask(
// CHECK-NOT: mul
// CHECK: br i1 {{.*}} !prof
// JUMPS andMask >= 1
SUBJECT void andMask(Model *M) {
  M->Out[0] = dear(M->In[0], M->In[1]) & -uint32_t(M->Idle[0]);
}

// JUMPS saturatedOr >= 1
SUBJECT void saturatedOr(Model *M) {
  M->Out[1] = M->Ready | (dear(M->In[2], M->In[1]) > 99);
}

// The whole select word is zero. JUMPS andOrTree >= 1, JUMPS andOrTree <= 1
SUBJECT void andOrTree(Model *M) {
  uint32_t Result = 0;
#pragma unroll
  for (int I = 0; I != 4; ++I)
    Result |= -(M->Select >> I & 1) & M->In[I];
  M->Out[2] = Result;
}

// Neighbouring gates share one load and one branch.
// CHECK-LABEL: @idleUnit(
// CHECK: load i64
// CHECK-NOT: load
// CHECK: br i1
// JUMPS idleUnit <= 1
SUBJECT void idleUnit(Model *M) {
  M->Out[0] = dear(M->Idle[0], M->Idle[1]) + dear(M->Idle[2], M->Idle[3]);
  M->Out[3] = dear(M->Idle[4], M->Idle[5]) + dear(M->Idle[6], M->Idle[7]);
}

// A gate is not read early past a store that may change it.
// CHECK-LABEL: @overwritten(
// CHECK-NOT: load i16
// CHECK: store i8
SUBJECT void overwritten(Model *M, uint8_t *P) {
  M->Out[0] += dear(M->In[0], M->In[1]) & -uint32_t(M->Idle[0]);
  *P = M->Select;
  M->Out[1] += dear(M->In[2], M->In[3]) & -uint32_t(M->Idle[1]);
}

// A run of enables is tested at once, and the branches stay as the slow path.
// CHECK-LABEL: @enables(
// CHECK: load i32
// CHECK: br i1
// CHECK-COUNT-3: br i1
SUBJECT void enables(Model &M) {
  if (M.Idle[2])
    M.Out[0] = M.In[1];
  if (M.Idle[3])
    M.Out[1] = M.In[2];
  if (M.Idle[4])
    M.Idle[5] = M.Noisy;
  if (M.Idle[5])
    M.Out[2] = M.In[3];
  if (M.Idle[6])
    M.Out[3] = M.In[0];
}

// An enable that the specialized path itself writes is tested after that write.
SUBJECT void enablesWritten(Model &M, uint8_t *P) {
  if (M.Idle[0])
    M.Out[0] = M.In[1];
  if (M.Idle[1])
    M.Out[1] = M.In[2];
  *P = M.Select;
  if (M.Idle[2])
    M.Out[2] = M.In[3];
  if (M.Idle[3])
    M.Out[3] = M.In[0];
  if (M.Idle[4])
    M.Out[0] = M.In[2];
}

// LLVM loads from a selected address. Split again, the register holds its value.
// CHECK-LABEL: @holds(
// CHECK-NOT: {{select|store}}
// CHECK: br i1
SUBJECT void holds(Model &M) {
  M.Out[1] = M.Ready > M.Idle[7] ? M.Out[1] : M.In[2];
  M.Out[2] = M.Ready > M.Idle[7] ? M.Out[2] : M.In[3];
}

// CHECK-LABEL: @unpredictable(
// JUMPS unpredictable <= 0
SUBJECT void unpredictable(Model *M) {
  M->Out[3] += dear(M->In[0], M->In[1]) & -uint32_t(M->Noisy);
}

int main(int Argc, char **) {
  Model M{};
  M.Ready = 1;
  for (int Round = 0; Round != 2000; ++Round) {
    for (uint32_t &In : M.In)
      In = roll(1000);
    M.Noisy = roll(2);
    if (Argc > 1) {
      M.Idle[roll()] = roll(9) == 0;
      M.Ready = roll(2);
      M.Select = roll(2) ? 0 : roll(16);
    }
    for (auto *Step :
         {andMask, saturatedOr, andOrTree, idleUnit, unpredictable}) {
      Step(&M);
      show(M.Out[0] + M.Out[1] + M.Out[2] + M.Out[3]);
    }
    enables(M);
    show(M.Out[0] + M.Out[1] + M.Out[2] + M.Out[3]);
    enablesWritten(M, M.Idle + 3);
    show(M.Out[0] + M.Out[1] + M.Out[2] + M.Out[3]);
    holds(M);
    show(M.Out[1] + M.Out[2]);
    overwritten(&M, M.Idle + 1);
    show(M.Out[0] + M.Out[1]);
  }
}
