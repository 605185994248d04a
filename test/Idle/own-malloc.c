// The runtime calls `malloc`, whose segments must not call the runtime again.
// RUN: %cc -O2 -fmux-skip-idle -fmux-stress=random %s -o %t && %t

#include <stddef.h>

static _Alignas(64) char Heap[1 << 22];
static size_t Top;

// NOLINTBEGIN(readability-identifier-naming)
void *aligned_alloc(size_t Alignment, size_t Size) {
  const size_t Start = (Top + Alignment - 1) & -Alignment;
  Top = Start + Size;
  return Heap + Start;
}
void *malloc(size_t Size) { return aligned_alloc(16, Size); }
void *calloc(size_t Count, size_t Size) { return malloc(Count * Size); }
void free(void *Memory) { (void)Memory; }
// NOLINTEND(readability-identifier-naming)

int main(void) {
  void *(*volatile Allocate)(size_t) = malloc;
  const char *First = Allocate(16), *Second = Allocate(16);
  return First == Second;
}
