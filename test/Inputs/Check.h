//===- Check.h - Support for tests that run -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TEST_INPUTS_CHECK_H
#define MUXOPT_TEST_INPUTS_CHECK_H

#include "muxopt/hints.h"
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>

/// A function that is compiled on its own, under its plain name.
#define SUBJECT extern "C" __attribute__((noinline))
/// One that MuxOpt decides even under the policy `hinted`, for a test that stock
/// clang fails.
#define DECIDED SUBJECT MUX_POLICY(auto)
/// A function that callers can assume nothing about.
#define OPAQUE extern "C" __attribute__((noinline, weak))
#define COIN(C) __builtin_unpredictable(C)

inline constexpr size_t PageSize = 4096;

/// Small numbers, so that equal values and zeros are common.
inline uint32_t roll(uint32_t Sides = 8) {
  static uint64_t State = 1;
  State = (State * 6364136223846793005) + 1442695040888963407;
  return (State >> 33) % Sides;
}

inline void show(uint64_t Value) { printf("%lx\n", Value); }

template <typename T> T *mapPage() {
  return static_cast<T *>(mmap(nullptr, PageSize, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

inline void protect(void *Page, int Mode) {
  if (mprotect(Page, PageSize, Mode) != 0)
    abort();
}

#endif // MUXOPT_TEST_INPUTS_CHECK_H
