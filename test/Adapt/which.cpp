// Which loops choose as they run.
// DEFINE: %{cxx} = %cxx -I%inputs %s -c -o %t.o -fno-unroll-loops -fno-vectorize -Rpass=muxopt -fno-caret-diagnostics
// RUN: %{cxx} -O2 2>&1 | FileCheck %s --implicit-check-not='made the loop'
// RUN: %{cxx} -O2 -fmux-adapt 2>&1 | FileCheck %s
// RUN: %{cxx} -O2 -fmux-adapt=false 2>&1 | not grep 'as it runs'
// RUN: %{cxx} -Os 2>&1 | not grep 'as it runs'
// RUN: not %{cxx} -O2 -fmux-adapt=maybe 2>&1 | grep 'valid values are true, false'

#include "Check.h"
#include <muxopt/hints.h>

void effect();

SUBJECT size_t filter(const int *In, int *Out, size_t Size) {
  size_t Kept = 0;
  for (size_t I = 0; I != Size; ++I)
    // CHECK: :[[#@LINE+1]]:{{.*}} made the loop choose as it runs because
    if (In[I] < 100)
      Out[Kept++] = In[I];
  return Kept;
}

SUBJECT size_t hintedRandom(const int *In, int *Out, size_t Size) {
  size_t Kept = 0;
  for (size_t I = 0; I != Size; ++I)
    if (MUX_UNPREDICTABLE(In[I] < 100))
      Out[Kept++] = In[I];
  return Kept;
}

SUBJECT size_t likely(const int *In, int *Out, size_t Size) {
  size_t Kept = 0;
  for (size_t I = 0; I != Size; ++I)
    if (__builtin_expect(In[I] < 100, 1))
      Out[Kept++] = In[I];
  return Kept;
}

// Flattening the outer test would go against the inner one's hint.
SUBJECT void holdsHint(const int *In, int *Out, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    if (In[I] < 100) {
      Out[I] = 1;
      if (MUX_PREDICTABLE(In[I + 1] < 50))
        Out[I + 9] = 2;
    }
}

SUBJECT size_t holdsHintedSelect(const int *In, int *Out, size_t Size, int A) {
  size_t Kept = 0;
  for (size_t I = 0; I != Size; ++I)
    if (In[I] < 100)
      Out[Kept++] = MUX_PREDICTABLE(In[I] == A) ? A * In[I] : In[I];
  return Kept;
}

// A probe of 64 iterations would see too few outcomes.
SUBJECT size_t seldomRuns(const int *In, int *Out, size_t Size) {
  size_t Kept = 0;
  for (size_t I = 0; I != Size; ++I)
    if (I % 8 == 0) {
      Out[Size] = 0;
      if (In[I] < 100)
        Out[Kept++] = In[I];
    }
  return Kept;
}

SUBJECT uint64_t mask(const uint64_t *Secrets, size_t Size) {
  uint64_t State = 1;
  for (size_t I = 0; I != Size; ++I)
    State ^= State * State * 3 & -static_cast<uint64_t>(Secrets[I] < 100);
  return State;
}

SUBJECT void onCounter(int *Out, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    if (I % 3 == 0)
      Out[I] = 1;
}

SUBJECT void fewIterations(const int *In, int *Out) {
  for (size_t I = 0; I != 50; ++I)
    if (In[I] < 100)
      Out[I] = 1;
}

SUBJECT void calls(const int *In, int *Out, size_t Size) {
  for (size_t I = 0; I != Size; ++I) {
    effect();
    if (In[I] < 100)
      Out[I] = 1;
  }
}

[[gnu::cold]] void cold(const int *In, int *Out, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    if (In[I] < 100)
      Out[I] = 1;
}

// The function spends its time elsewhere.
SUBJECT void setUp(const int *In, int *Out, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    if (In[I] < 100)
      Out[I] = 1;
  for (size_t I = 0; I != Size; ++I)
    for (size_t J = 0; J != Size; ++J)
      Out[I] = (Out[I] * In[J]) + 1;
}

// One search is too short, but those of one call add up.
SUBJECT size_t search(const int *Keys, size_t Size, int Wanted) {
  size_t Low = 0;
  for (; Size > 1; Size -= Size / 2)
    if (Keys[Low + (Size / 2)] < Wanted)
      Low += Size / 2;
  return Low;
}

SUBJECT void searches(const int *Keys, size_t Size, int *Items, size_t Count) {
  for (size_t I = 0; I != Count; ++I) {
    size_t Low = 0;
    for (size_t Rest = Size; Rest > 1; Rest -= Rest / 2)
      // CHECK: :[[#@LINE+1]]:{{.*}} made the loop choose as it runs because
      if (Keys[Low + (Rest / 2)] < Items[I])
        Low += Rest / 2;
    Items[I] = static_cast<int>(Low);
  }
}
