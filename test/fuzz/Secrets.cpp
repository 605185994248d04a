//===- Secrets.cpp - Runs generated functions on an undefined secret ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints one line for each function: a checksum, and how often memcheck saw a
/// jump or an address that depends on the secret.
///
/// Outside valgrind this is a training run. It is longer, and its secret hardly
/// varies, so that a jump on the secret looks as good as it can.
///
//===----------------------------------------------------------------------===//

#include "Secrets.h"
#include <cstdio>
#include <initializer_list>
#include <valgrind/memcheck.h>

static U64 State;

static U64 roll() {
  State = (State * 6364136223846793005) + 1442695040888963407;
  return State ^ (State >> 32);
}

void opaque() noexcept {}

static U64 runOnce(Subject &Run, U64 Secret, bool Flag) {
  Table Referred, Pointed;
  U64 Out[16];
  for (Table *T : {&Referred, &Pointed})
    for (U64 &Word : T->Words)
      Word = roll();
  for (U64 &Word : Out)
    Word = roll();
  const U64 A = roll(), B = roll(), Count = 1 + (roll() % 8);
  VALGRIND_MAKE_MEM_UNDEFINED(&Secret, sizeof(Secret));
  U64 Sum = Run(Referred, Pointed.Words, Out, A, B, Secret, Count, Flag);
  for (U64 Word : Out)
    Sum = (Sum * 31) + Word;
  VALGRIND_MAKE_MEM_DEFINED(&Sum, sizeof(Sum));
  return Sum;
}

int main() {
  const bool IsTraining = !RUNNING_ON_VALGRIND;
  constexpr U64 Secrets[] = {77, 0, 3, ~0UL};
  for (unsigned Next = 0; Subjects[Next]; ++Next) {
    State = 0;
    U64 Sum = 0;
    const unsigned Before = VALGRIND_COUNT_ERRORS;
    for (unsigned Round = 0; Round != (IsTraining ? 2000 : 8); ++Round) {
      const U64 Secret = Secrets[(IsTraining ? Next : Round / 2) % 4];
      const bool Flag = IsTraining ? Round % 200 != 0 : Round % 2;
      Sum = (Sum * 31) + runOnce(*Subjects[Next], Secret, Flag);
    }
    printf("%016lx %u\n", Sum, VALGRIND_COUNT_ERRORS - Before);
  }
  return 0;
}
