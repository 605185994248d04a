// Another thread owns the bytes that a false condition leaves alone. A single
// write of their old value would lose one of its increments.
// RUN: %agrees %s -pthread
// RUN: %cxx -O2 -I%inputs -S -o - %s | %jumps %s

#include "Check.h"
#include <atomic>
#include <thread>

struct Shared {
  uint8_t Ours, Theirs;
  uint32_t Word;
};

// JUMPS update <= 0
SUBJECT void update(Shared &S, bool OwnsAll) {
  ++S.Ours;
  if (COIN(OwnsAll)) {
    ++S.Theirs;
    ++S.Word;
  }
}

int main(int Argc, char **) {
  Shared S{};
  std::atomic<bool> Done = false;
  std::thread Owner([&] {
    volatile Shared &V = S;
    for (int I = 0; I != 20'000'000; ++I) {
      V.Theirs = V.Theirs + 1;
      V.Word = V.Word + 1;
    }
    Done = true;
  });
  while (!Done)
    update(S, Argc > 9);
  Owner.join();
  show(S.Theirs);
  show(S.Word);
}
