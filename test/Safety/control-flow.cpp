// Exceptions, coroutines, setjmp, asm goto, computed goto, tail calls and strict
// floating point keep working, in training builds too.
// RUN: %agrees %s -std=c++20 -ffp-model=strict
// RUN: %fresh && %cxx -O0 -std=c++20 -ffp-model=strict -I%inputs %s -o plain && ./plain > expected
// RUN: %cxx -O2 -std=c++20 -ffp-model=strict -I%inputs %s -o train -fmux-profile-generate -fmux-skip-masked
// RUN: ./train | diff - expected

#include "Check.h"
#include <cfenv>
#include <coroutine>
#include <csetjmp>

OPAQUE uint32_t mayThrow(uint32_t X) {
  if (X == 3)
    throw X + 1;
  return X;
}

SUBJECT uint32_t catching(uint32_t X, uint32_t *P) {
  uint32_t Kept = X > 4 ? *P : X;
  try {
    if (COIN(X & 1))
      *P = Kept;
    Kept += X < 6 ? mayThrow(X) : 2;
  } catch (uint32_t Thrown) {
    Kept = Thrown > *P ? Kept : Thrown;
  }
  return Kept;
}

static jmp_buf Escape;
OPAQUE void mayJump(uint32_t X) {
  if (X & 2)
    longjmp(Escape, 1);
}

SUBJECT uint32_t jumping(uint32_t X, uint32_t *P) {
  if (setjmp(Escape))
    return COIN(X > 4) ? *P : 1;
  if (COIN(X & 1))
    *P = X;
  mayJump(X);
  return X > 3 ? *P : 2;
}

SUBJECT uint32_t withAsmGoto(uint32_t X, uint32_t Y) {
  if (COIN(X > 3))
    asm goto("testl $1, %0; jnz %l1" : : "r"(Y) : "cc" : Odd);
  Y += 5;
Odd:
  return X & 1 ? Y : X;
}

SUBJECT uint32_t withLabels(uint32_t X, uint32_t Y) {
  static const void *const Labels[] = {&&Twice, &&Done};
  if (COIN(X > 3))
    goto *Labels[X & 1];
  ++Y;
Twice:
  Y *= 2;
Done:
  [[clang::musttail]] return withAsmGoto(X, Y);
}

SUBJECT bool raisesFlag(bool Divide, double Divisor) {
  feclearexcept(FE_ALL_EXCEPT);
  volatile double Result = COIN(Divide) ? 1 / Divisor : 0;
  return fetestexcept(FE_DIVBYZERO) && Result != 1;
}

// NOLINTBEGIN(readability-identifier-naming)
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};
// NOLINTEND(readability-identifier-naming)

static Task accumulate(uint32_t *P) {
  for (uint32_t Sum = 0;; Sum += *P > 3 ? *P : 1) {
    if (COIN(Sum & 1))
      *P = Sum;
    co_await std::suspend_always();
  }
}

int main() {
  uint32_t Cell = 0;
  Task T = accumulate(&Cell);
  for (int Round = 0; Round != 200; ++Round) {
    show(catching(roll(), &Cell));
    show(jumping(roll(), &Cell));
    show(withLabels(roll(), Cell));
    show(raisesFlag(roll(2), 0));
    T.Handle.resume();
    show(Cell);
  }
  T.Handle.destroy();
}
