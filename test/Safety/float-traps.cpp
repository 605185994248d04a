// With traps unmasked, floating point that a condition protects must not raise
// invalid or divide-by-zero when it runs early.
// RUN: %agrees %s -fno-math-errno -fno-vectorize -fno-slp-vectorize
// RUN: %cxx -O2 -fno-math-errno -fmux-stress=flatten -I%inputs -S -o - %s | %jumps %s
// RUN: %cxx -O2 -I%inputs %s -o %t -fmux-profile-generate && env MUXOPT_PROFILE_FILE=%t.muxprof %t

#include "Check.h"
#include <cfenv>
#include <cmath>
#include <limits>

// LLVM makes a select of this, and its code generator a branch again.
// JUMPS ratio <= 0
DECIDED float ratio(float Mass, float Volume) {
  return Volume > 0 ? Mass / Volume : 0;
}

// JUMPS scaled <= 0
DECIDED double scaled(const double *Factor, int Have, double X) {
  return Have ? X * *Factor : 0;
}

// JUMPS difference <= 0
DECIDED double difference(int Have, double X, double Y) {
  return Have ? X - Y : Y;
}

// JUMPS root <= 0
DECIDED void root(double X, double *Out) {
  if (X >= 0)
    *Out = 1 / (std::sqrt(X) + 1);
}

// JUMPS rounded <= 0
DECIDED int rounded(double X, const int *Base) {
  return X < 1e9 ? static_cast<int>(X) + *Base : 0;
}

// JUMPS joined <= 0
DECIDED void joined(float Mass, float Volume, int *Count) {
  if (Volume > 0 && Mass / Volume > 3)
    ++*Count;
}

// JUMPS nested <= 0
DECIDED double nested(int Have, const double *X, double Y) {
  if (!Have)
    return 7;
  return Y != 0 ? *X / Y : *X + 1;
}

// A jump compares with `ucomisd`, which lets a quiet NaN pass.
// JUMPS quiet <= 0
DECIDED double quiet(double X, double Y, const double *Other) {
  return std::isless(X, Y) ? *Other : Y;
}

// JUMPS compared <= 0
DECIDED void compared(int Have, double X, int *Count) {
  if (Have)
    *Count += X == 2;
}

// LLVM makes a `minsd` of the inner select, and that traps on a quiet NaN.
// JUMPS clamped <= 0
DECIDED double clamped(int Have, double X, double *Last) {
  const double Sum = *Last = X + 1;
  if (!Have)
    return 0;
  return Sum < 5 ? Sum : 5;
}

// LLVM removes the multiply if it can see the test, so a hint must not hide it.
// JUMPS signedZero <= 0
DECIDED double signedZero(double X, double Y) {
  if (MUX_UNPREDICTABLE(X > -1e9 && X < 1e9))
    Y = X * 0;
  return Y;
}

int main() {
  using Limits = std::numeric_limits<double>;
  const volatile double Zero = 0, Infinity = Limits::infinity(),
                        Quiet = Limits::quiet_NaN(),
                        Signalling = Limits::signaling_NaN();
  const volatile int No = 0;
  double Cell = 2;
  int Count = 0;
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
  show(ratio(1, static_cast<float>(Zero)) == 0);
  show(scaled(&Cell, No, Infinity) == 0);
  show(difference(No, Infinity, Infinity) > 0);
  root(Zero - 1, &Cell);
  show(rounded(Infinity, &Count));
  joined(1, static_cast<float>(Zero), &Count);
  show(nested(No, &Cell, Zero) + nested(!No, &Cell, Zero) == 10);
  show(quiet(Quiet, 1, &Cell) == 1);
  compared(No, Signalling, &Count);
  show(Count);
  show(clamped(No, Quiet, &Cell) == 0);
  show(signedZero(Infinity, 3) == 3);
}
