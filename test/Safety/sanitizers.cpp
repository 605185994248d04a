// Sanitizers report nothing new, and still report real bugs.
// DEFINE: %{cxx} = %cxx -O2 -w -funpredictable-branches -I%inputs %s -o %t
// DEFINE: %{run} = setarch -R %t
// RUN: %{cxx} -fsanitize=address && %{run} && not %{run} overflow 2>&1 | grep heap-buffer-overflow
// RUN: %{cxx} -fsanitize=memory && %{run} && not %{run} undefined 2>&1 | grep use-of-uninitialized-value
// RUN: %{cxx} -fsanitize=thread && %{run} && not %{run} race 2>&1 | grep 'data race'
// RUN: %{cxx} -fsanitize=undefined -fno-sanitize-recover=all && %{run} && not %{run} shift 2>&1 | grep 'shift exponent'

#include "Check.h"
#include <muxopt/hints.h>
#include <pthread.h>

OPAQUE int readIf(bool C, const int *P) {
  return MUX_UNPREDICTABLE(C) ? *P : 0;
}
OPAQUE int shiftIf(bool C, int Count) {
  return MUX_UNPREDICTABLE(C) ? 1 << Count : 0;
}
OPAQUE void *allocate() { return malloc(sizeof(int)); }
OPAQUE void storeIf(int C, int *P) {
  if (MUX_UNPREDICTABLE(C))
    *P = 1;
}

static void *write(void *P) {
  storeIf(1, static_cast<int *>(P));
  return nullptr;
}

int main(int Argc, char **Argv) {
  const char Bug = Argc > 1 ? Argv[1][0] : ' ';
  auto *Cell = static_cast<int *>(allocate());
  int Shared = 0;
  storeIf(readIf(Bug == 'u', Cell), &Shared);
  storeIf(readIf(Bug == 'o', Cell + 1), &Shared);
  storeIf(shiftIf(Bug == 's', 40), &Shared);
  pthread_t Thread = 0;
  pthread_create(&Thread, nullptr, write, &Shared);
  for (int I = 0; I != 1000; ++I)
    storeIf(Bug == 'r', &Shared);
  pthread_join(Thread, nullptr);
  free(Cell);
}
