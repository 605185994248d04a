//===- Harness.cpp - Runs generated programs among traps ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints one line for each program: a checksum over many inputs, or "fault".
/// Link with `--wrap` for `malloc`, `strdup` and `free`.
///
//===----------------------------------------------------------------------===//

#include "Harness.h"
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <sys/mman.h>
#include <sys/time.h>

static constexpr size_t PageSize = 4096;
static constexpr int Rounds = 48;
static constexpr int TrappedExceptions = FE_INVALID | FE_DIVBYZERO;
/// A program that computes for this long is stuck.
static constexpr itimerval Patience = {{0, 0}, {1, 0}};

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
  bool holds(const void *Address) const {
    return reinterpret_cast<U64>(Address) - reinterpret_cast<U64>(Start) <
           PageSize;
  }
  /// The last \p Count objects. With none, an address that faults.
  template <typename T> T *tail(size_t Count) const {
    return reinterpret_cast<T *>(Start + PageSize) - Count;
  }

private:
  char *Start;
  int Mode = PROT_NONE;
};
} // namespace

static Page Arena, Freeable, Heap, Sealable, Device, Cells, Nodes;
/// Read-only. Each is read as one type.
static Page Longs, Words, Quads;
static U64 Sum;
static std::mt19937_64 Random;
static sigjmp_buf Escape;

U64 note(U64 Value) noexcept {
  return Sum = ((Sum ^ Value) * 0x100000001b3) + (Sum >> 29);
}

bool isKept(U64 Value) noexcept { return Value % 3 != 0; }

bool release(U64 Value) noexcept {
  if (!isKept(Value)) {
    Freeable.protect(PROT_NONE);
    Heap.protect(PROT_NONE);
  }
  return Freeable.getMode() != PROT_NONE;
}

Record &lookUp(U64 Value) noexcept {
  return Freeable.tail<Record>(4)[Value % 4];
}

void adopt(Record *Fresh) noexcept { *Fresh = lookUp(0); }

// The linker chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void *__real_malloc(size_t Size);
extern "C" void __real_free(void *Address);

extern "C" void *__wrap_malloc(size_t Size) {
  if (Size != sizeof(Record))
    return __real_malloc(Size);
  Heap.open();
  return Heap.tail<Record>(1);
}

extern "C" void *__wrap_strdup(const char *Text) {
  const size_t Size = strlen(Text) + 1;
  return memcpy(__wrap_malloc(Size), Text, Size);
}

extern "C" void __wrap_free(void *Address) {
  for (Page *P : {&Freeable, &Heap})
    if (P->holds(Address))
      return P->protect(PROT_NONE);
  __real_free(Address);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

void *operator new(size_t Size) { return __wrap_malloc(Size); }
void operator delete(void *Address) noexcept { __wrap_free(Address); }
void operator delete(void *Address, size_t) noexcept { __wrap_free(Address); }

U32 Node::getKind() const noexcept { return Kind; }

void setTraps(bool Unmasked) noexcept {
  feclearexcept(FE_ALL_EXCEPT);
  (Unmasked ? feenableexcept : fedisableexcept)(TrappedExceptions);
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

/// Programs use only this many words, at the end of a page. They are copied as
/// bytes, which gives them whatever type a program uses.
static constexpr size_t UsedWords = 16;

static void fill(Page &P, U64 (*Make)()) {
  U64 Image[UsedWords];
  for (U64 &Word : Image)
    Word = Make();
  P.open();
  memcpy(P.tail<U64>(UsedWords), Image, sizeof(Image));
}

static void noteContents(Page &P) {
  U64 Image[UsedWords];
  P.open();
  memcpy(Image, P.tail<U64>(UsedWords), sizeof(Image));
  for (U64 Word : Image)
    note(Word);
}

static Node *makeNode(bool IsLeaf) {
  auto *Made = reinterpret_cast<Node *>(
      Nodes.tail<char>(IsLeaf ? offsetof(Node, Children) : sizeof(Node)));
  Made->Kind = !IsLeaf;
  return Made;
}

static World makeWorld(U32 Valid) {
  auto Pick = [&](unsigned Bit, auto *Good, auto *Bad) {
    return (Valid >> Bit & 1) ? Good : Bad;
  };
  static const U32 *Link;
  Link = Pick(1, Words.tail<U32>(1), Words.tail<U32>(0));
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
  if (Random() % 4 == 0)
    W.Bytes = reinterpret_cast<U8 *>(W.S) + (Random() % 17);
  U32 *const Members[] = {&W.S->C, &W.S->D, &W.T->C, W.P + 1};
  W.Member = Members[Random() % 4];
  W.Guarded =
      Pick(0, Longs.tail<U64>(1), Random() % 2 ? Arena.tail<U64>(0) : nullptr);
  W.Chain = Pick(1, &Link, Random() % 2 ? &Link : nullptr);
  W.Locked = Pick(2, Arena.tail<U32>(2), Words.tail<U32>(1));
  W.Vector = Pick(3, Quads.tail<Quad>(1),
                  reinterpret_cast<Quad *>(Quads.tail<U32>(5)));
  U64 *Word = Pick(4, Longs.tail<U64>(2), Longs.tail<U64>(0));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  W.Segment = reinterpret_cast<SegmentWord *>(reinterpret_cast<U64>(Word) -
                                              getThreadBase());
  W.Device = Device.tail<U32>(1);
  W.Sealable = Sealable.tail<U32>(1);
  W.Items = Freeable.tail<Record>(4);
  for (void *&Cell : W.Cells)
    Cell = Cells.tail<U64>(1 + (Random() % 2));
  W.Tree = makeNode(Random() % 2);
  return W;
}

static void runOnce(Program &Run) {
  Page *const Writable[] = {&Arena, &Freeable, &Sealable, &Cells, &Nodes};
  for (Page *P : Writable)
    fill(*P, edgy);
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
  for (Page *P : Writable)
    noteContents(*P);
}

int main() {
  struct sigaction Action = {};
  Action.sa_sigaction = onFault;
  Action.sa_flags = SA_SIGINFO;
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGVTALRM})
    sigaction(Signal, &Action, nullptr);
  for (Page *P : {&Longs, &Words, &Quads}) {
    fill(*P, []() -> U64 { return Random(); });
    P->protect(PROT_READ);
  }

  for (static size_t Next = 0; Programs[Next]; ++Next) {
    Sum = 0;
    Random.seed();
    setTraps(false);
    setitimer(ITIMER_VIRTUAL, &Patience, nullptr);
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
