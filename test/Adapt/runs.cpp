// The copy that suits the data does most of the work, and all give the same.
// RUN: %fresh && %cxx -O2 -g -fno-unroll-loops -fno-vectorize -fno-discard-value-names -I%inputs %s -S -emit-llvm -o adapted.ll
// RUN: python3 %inputs/count-copies.py < adapted.ll > counting.ll
// RUN: clang++ -w counting.ll -o counting && ./counting | FileCheck %s
//
// A profile keeps the copies only if it shows both kinds of phase.
// RUN: %cxx -O2 -I%inputs %s -fmux-profile-generate -o train
// RUN: for Data in bursts random periodic; do env MUXOPT_PROFILE_FILE=$Data ./train $Data > /dev/null || exit 1; done
// DEFINE: %{use} = %cxx -O2 -I%inputs %s -c -Rpass=muxopt -fmux-profile-use
// RUN: %{use}=bursts 2>&1 | grep 'made the loop choose'
// RUN: %{use}=random 2>&1 | not grep 'made the loop choose'
// RUN: %{use}=periodic 2>&1 | not grep 'made the loop choose'

#include "Check.h"
#include <cstdio>
#include <cstring>

// count-copies.py adds one for each iteration of the guessed copy, the other
// one, the probe and the copy for short runs. The guess is a branch here.
extern "C" {
uint64_t Iterations[4];
}

static constexpr size_t Size = 400'000, Row = 20;
static int In[Size + 1], Out[Size];

SUBJECT size_t counted(const int *From, int *To, size_t Length) {
  size_t Kept = 0;
  for (size_t I = 0; I != Length; ++I)
    if (From[I] < 100)
      To[Kept++] = From[I];
  return Kept;
}

SUBJECT size_t uncounted(const int *From, int *To) {
  size_t Kept = 0;
  for (; *From; ++From)
    if (*From < 100)
      To[Kept++] = *From;
  return Kept;
}

SUBJECT size_t nested(const int *From, int *To, size_t Rows, size_t Length) {
  size_t Kept = 0;
  for (size_t Y = 0; Y != Rows; ++Y)
    for (size_t X = 0; X != Length; ++X)
      if (const int Item = From[(Y * Length) + X]; Item < 100)
        To[Kept++] = Item;
  return Kept;
}

[[clang::optnone]] static void report(size_t Kept, size_t Length = Size) {
  size_t Next = 0;
  for (size_t I = 0; I != Length; ++I)
    if (In[I] < 100 && Out[Next++] != In[I])
      __builtin_trap();
  if (Next != Kept)
    __builtin_trap();
  auto Takes = [&](int Copy, size_t Percent) {
    return Iterations[Copy] * 100 >= Length * Percent;
  };
  printf(" %s", Takes(3, 100)                  ? "short"
                : Takes(0, 85)                 ? "branch"
                : Takes(1, 90)                 ? "flat"
                : Takes(0, 30) && Takes(1, 30) ? "both"
                                               : "neither");
  memset(Iterations, 0, sizeof Iterations);
  memset(Out, 0, sizeof Out);
}

[[clang::optnone]] static void run(const char *Name, const char *Only,
                                   bool (*Passes)(size_t, uint32_t)) {
  if (Only && strcmp(Name, Only) != 0)
    return;
  uint64_t State = 1;
  for (size_t I = 0; I != Size; ++I) {
    State = (State * 6364136223846793005) + 1442695040888963407;
    In[I] = static_cast<int>(1 + (I % 99) + (Passes(I, State >> 40) ? 0 : 100));
  }
  printf("%s:", Name);
  report(counted(In, Out, Size));
  report(uncounted(In, Out));
  report(nested(In, Out, Size / Row, Row));
  report(counted(In, Out, Row), Row);
  printf("\n");
}

int main(int Argc, char **Argv) {
  const char *Only = Argc > 1 ? Argv[1] : nullptr;
  // CHECK: constant: branch branch branch short
  run("constant", Only, [](size_t, uint32_t) { return true; });
  // CHECK: alternating: branch branch branch short
  run("alternating", Only, [](size_t I, uint32_t) { return I % 2 == 0; });
  // CHECK: periodic: branch branch branch short
  run("periodic", Only,
      [](size_t I, uint32_t) { return (0x1b2c5 >> I % 17 & 1) != 0; });
  // CHECK: streaks: branch branch branch short
  run("streaks", Only, [](size_t I, uint32_t) { return I / 200 % 2 == 0; });
  // CHECK: rare: branch branch branch short
  run("rare", Only, [](size_t, uint32_t R) { return R % 200 == 0; });
  // CHECK: biased: flat flat flat short
  run("biased", Only, [](size_t, uint32_t R) { return R % 5 == 0; });
  // CHECK: random: flat flat flat short
  run("random", Only, [](size_t, uint32_t R) { return R % 2 == 0; });
  // CHECK: phases: both both both short
  run("phases", Only,
      [](size_t I, uint32_t R) { return I < Size / 2 && R % 2 == 0; });
  // Training samples, so it is sure to see both kinds only of short phases.
  run("bursts", Only,
      [](size_t I, uint32_t R) { return I / 4096 % 2 && R % 2 == 0; });
}
