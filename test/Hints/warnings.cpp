// RUN: %cxx -O2 -gline-tables-only -c -o /dev/null %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %cxx -O2 -Werror -Wno-pass-failed -c -o /dev/null %s
// RUN: %cxx -O0 -Werror -c -o /dev/null %s

#include <muxopt/hints.h>

extern "C" {
void effect();

void withCall(int X) {
  // CHECK: [[@LINE+1]]:{{.*}}warning: MUX_UNPREDICTABLE was not honoured: an arm has a call [-Wpass-failed
  if (MUX_UNPREDICTABLE(X))
    effect();
}

int withVolatile(int X, const volatile int *P) {
  // CHECK: [[@LINE+1]]:{{.*}}warning: {{.*}} an arm has a volatile access
  return MUX_UNPREDICTABLE(X) ? *P : 0;
}

const int *inLoop(const int *P) {
  // CHECK: [[@LINE+1]]:{{.*}}warning: {{.*}} it ends a loop
  while (MUX_UNPREDICTABLE(*P++))
    ;
  return P;
}

// The builtin promises nothing, so it does not warn.
void withBuiltin(int X) {
  if (__builtin_unpredictable(X))
    effect();
}
}
