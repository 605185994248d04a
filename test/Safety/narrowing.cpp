// A write-back that narrows its value is not a conditional store, although
// LLVM 22 would make a cfcmov of it.
// RUN: %agrees %s

#include "Check.h"

SUBJECT void keepLowByte(unsigned *P, bool Which, unsigned X) {
  const unsigned Low = *P & 0xff;
  *P = Which ? X : Low;
}

int main() {
  for (int I = 0; I != 20; ++I) {
    unsigned Cell = 0x12345600 + roll();
    const bool Which = roll(2);
    keepLowByte(&Cell, Which, roll());
    show(Cell);
  }
}
