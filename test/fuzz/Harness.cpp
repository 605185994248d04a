//===- Harness.cpp - Runs generated programs among traps ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints one line for each program: a checksum over many inputs, or "fault".
///
//===----------------------------------------------------------------------===//

#include "Harness.h"
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <sys/mman.h>

static constexpr size_t PageSize = 4096;
static constexpr int Rounds = 48;

namespace {
/// A page between two that always fault.
class Page {
public:
  Page()
      : Start(static_cast<char *>(mmap(nullptr, 3 * PageSize, PROT_NONE,
                                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
              PageSize) {}
  void protect(int Wanted) {
    if (Wanted != Mode && mprotect(Start, PageSize, Wanted) != 0)
      abort();
    Mode = Wanted;
  }
  void open() { protect(PROT_READ | PROT_WRITE); }
  int getMode() const { return Mode; }
  /// The last \p Count objects. With none, an address that faults.
  template <typename T> T *tail(size_t Count) const {
    return reinterpret_cast<T *>(Start + PageSize) - Count;
  }

private:
  char *Start;
  int Mode = PROT_NONE;
};
} // namespace

static Page Arena, Constants, Freeable, Sealable, Device;
static U64 Sum;
static std::mt19937_64 Random;
static sigjmp_buf Escape;

U64 note(U64 Value) noexcept {
  return Sum = ((Sum ^ Value) * 0x100000001b3) + (Sum >> 29);
}

bool release(U64 Value) noexcept {
  if (Value % 3 == 0)
    Freeable.protect(PROT_NONE);
  return Freeable.getMode() != PROT_NONE;
}

bool seal(U64 Value) noexcept {
  if (Value % 3 == 0)
    Sealable.protect(PROT_READ);
  return Sealable.getMode() != PROT_READ;
}

static void onFault(int Signal, siginfo_t *Info, void *) {
  if (Signal != SIGSEGV || Info->si_addr != Device.tail<U32>(1))
    siglongjmp(Escape, 1);
  Device.open();
}

/// Random bits, and boundary values half of the time.
static U64 edgy() {
  constexpr U64 Edges[] = {0, 0, 1, 2, 0x7fffffff, 0x80000000, 1UL << 63, ~0UL};
  return Random() % 2 ? Edges[Random() % 8] : Random() >> (Random() % 64);
}

static double edgyReal() {
  using Limits = std::numeric_limits<double>;
  constexpr double Edges[] = {
      0.0, -0.0, 1, -2.5, Limits::infinity(), Limits::quiet_NaN()};
  return Edges[Random() % 6];
}

static U64 getThreadBase() { return *static_cast<SegmentWord *>(nullptr); }

/// The last words of \p P that programs use.
template <typename Fn> static void forEachWord(Page &P, Fn Visit) {
  constexpr size_t Words = 16;
  for (size_t I = 0; I != Words; ++I)
    Visit(P.tail<U64>(Words)[I]);
}

static World makeWorld(U32 Valid) {
  auto Pick = [&](unsigned Bit, auto *Good, auto *Bad) {
    return (Valid >> Bit & 1) ? Good : Bad;
  };
  static const U32 *Link;
  Link = Pick(1, Constants.tail<U32>(1), Constants.tail<U32>(0));
  World W{};
  for (U64 &Input : W.Inputs)
    Input = edgy();
  for (double &Real : W.Reals)
    Real = edgyReal();
  W.P = Arena.tail<U32>(4 + (Random() % 2));
  W.Q = Arena.tail<U32>(4 + (Random() % 2));
  W.Bytes = Arena.tail<U8>(4 + (Random() % 16));
  W.S = Arena.tail<Record>(2 + (Random() % 2));
  W.T = Arena.tail<Record>(2 + (Random() % 2));
  W.Guarded = Pick(0, Constants.tail<U64>(1),
                   Random() % 2 ? Arena.tail<U64>(0) : nullptr);
  W.Chain = Pick(1, &Link, Random() % 2 ? &Link : nullptr);
  W.Locked = Pick(2, Arena.tail<U32>(2), Constants.tail<U32>(1));
  W.Vector = Pick(3, Constants.tail<Quad>(1),
                  reinterpret_cast<Quad *>(Constants.tail<U32>(5)));
  U64 *Word = Pick(4, Constants.tail<U64>(2), Constants.tail<U64>(0));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  W.Segment = reinterpret_cast<SegmentWord *>(reinterpret_cast<U64>(Word) -
                                              getThreadBase());
  W.Device = Device.tail<U32>(1);
  W.Sealable = Sealable.tail<U32>(1);
  return W;
}

static void runOnce(Program &Run) {
  for (Page *P : {&Arena, &Freeable, &Sealable}) {
    P->open();
    forEachWord(*P, [](U64 &Word) { Word = edgy(); });
  }
  Device.protect(PROT_NONE);
  const U32 Valid = Random();
  World W = makeWorld(Valid);
  static Netlist Net;
  const U64 Calm = 2 << (Random() % 6);
  for (U8 &Bit : Net.Bits)
    Bit = Random() % Calm == 0;
  for (U32 &Word : Net.Words)
    Word = Random() % Calm == 0 ? edgy() : 0;
  if (Random() % 4 == 0)
    W.Bytes = Net.Bits;
  note(Run(W, Valid, *Freeable.tail<Record>(1), Net));
  for (U8 Bit : Net.Bits)
    note(Bit);
  for (U32 Word : Net.Words)
    note(Word);
  note(Device.getMode());
  for (Page *P : {&Arena, &Freeable, &Sealable}) {
    P->open();
    forEachWord(*P, note);
  }
}

int main() {
  struct sigaction Action = {};
  Action.sa_sigaction = onFault;
  Action.sa_flags = SA_SIGINFO;
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
    sigaction(Signal, &Action, nullptr);
  Constants.open();
  forEachWord(Constants, [](U64 &Word) { Word = Random(); });
  Constants.protect(PROT_READ);

  for (static size_t Next = 0; Programs[Next]; ++Next) {
    Sum = 0;
    Random.seed();
    if (sigsetjmp(Escape, 1) != 0) {
      puts("fault");
      continue;
    }
    for (int Round = 0; Round != Rounds; ++Round)
      runOnce(*Programs[Next]);
    printf("%016lx\n", Sum);
  }
  return 0;
}
