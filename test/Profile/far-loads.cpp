// Training tells a search that misses the caches from one that does not. Both
// are random, but a branch starts the next miss early.
// RUN: %fresh && %cxx -O2 -I%inputs %s -fmux-profile-generate -o train && ./train
// RUN: %cxx -O2 -Werror -I%inputs %s -fmux-profile-use=default.muxprof -S -o - | %jumps %s
// RUN: muxopt report default.muxprof | grep 'in large'

#include "Check.h"

struct Entry {
  uint64_t Key, Payload[15];
};

static size_t search(const Entry *Entries, size_t Size, uint64_t Key) {
  size_t Low = 0;
  for (; Size > 1; Size -= Size / 2)
    if (Entries[Low + (Size / 2)].Key * Key % 1021 < 510)
      Low += Size / 2;
  return Low;
}

// JUMPS small <= 2
SUBJECT size_t small(const Entry *Entries, size_t Size, uint64_t Key) {
  return search(Entries, Size, Key);
}

// JUMPS large >= 3
SUBJECT size_t large(const Entry *Entries, size_t Size, uint64_t Key) {
  return search(Entries, Size, Key);
}

static Entry All[1 << 19];

[[clang::optnone]] int main() {
  uint64_t State = 1;
  auto Next = [&] {
    State = (State * 6364136223846793005) + 1442695040888963407;
    return State >> 33;
  };
  for (Entry &E : All)
    E.Key = Next();
  for (int Round = 0; Round != 3000; ++Round) {
    State += small(All, 500, Next());
    State += large(All, sizeof All / sizeof *All, Next());
  }
}
