// Calls the functions of muxes.cpp with random arguments. With an argument of
// its own, with constant ones.

#include "Check.h"

extern "C" void hinted(int X, int *P);
extern "C" int small(int X, const int *P);
extern "C" void store(int X, int *P);

int main(int Argc, char **) {
  int Cells[2] = {};
  uint64_t Sum = 0;
  for (int I = 0; I != 100000; ++I) {
    const int X = Argc > 1 ? Argc : static_cast<int>(roll());
    hinted(X, Cells);
    store(X, Cells + 1);
    Sum += small(X & 1, Cells + (I & 1));
  }
  show(Sum);
}
