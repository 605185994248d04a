// A store that moves into a branch must not pass a load that may read it.
// RUN: %agrees %s

#include "Check.h"

SUBJECT unsigned storeThenLoad(unsigned *P, const unsigned *Q, bool Which,
                               unsigned X, unsigned Y) {
  *P = Which ? 9 : X;
  const unsigned Seen = *Q;
  return (Which ? X : Y ^ Seen) * Seen;
}

int main() {
  unsigned Cells[2] = {};
  for (int I = 0; I != 100; ++I) {
    unsigned *P = &Cells[roll(2)];
    const unsigned *Q = &Cells[roll(2)];
    const bool Which = roll(2);
    const unsigned X = roll();
    show(storeThenLoad(P, Q, Which, X, roll()));
  }
}
