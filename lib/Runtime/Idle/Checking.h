//===- Checking.h - The checking mode -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_IDLE_CHECKING_H
#define MUXOPT_LIB_RUNTIME_IDLE_CHECKING_H

#include "muxopt/IR/IdleTables.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace muxopt::idle {

inline bool isChecking() {
  const char *Value = getenv(CheckVariable);
  return Value && *Value && strcmp(Value, "0") != 0;
}

/// Calls \p Print with the stream that takes the checking mode's messages.
template <typename Fn> void report(Fn Print) {
  const char *Path = getenv(CheckVariable);
  FILE *Log = Path && *Path == '/' ? fopen(Path, "ae") : nullptr;
  Print(Log ? Log : stderr);
  if (Log)
    fclose(Log);
}

inline void reportSummary(uint64_t Skipped, uint64_t Total) {
  report([&](FILE *To) {
    fprintf(To, "%s%lu of %lu operations\n", CheckSummary, Skipped, Total);
  });
}

[[noreturn, gnu::noinline]] inline void reportMismatch(const Segment &Code,
                                                       unsigned Slice) {
  report([&](FILE *To) {
    fprintf(To,
            "%s%s.%u was to be skipped, but it changed memory; this is a fault "
            "in MuxOpt\n",
            CheckFailure, Code.Name, Slice);
  });
  abort();
}

} // namespace muxopt::idle

#endif // MUXOPT_LIB_RUNTIME_IDLE_CHECKING_H
