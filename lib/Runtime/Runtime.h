//===- Runtime.h - The parts of the training runtime ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each executable and shared library gets a private copy of the runtime, which
/// adds its own units to the profile. Everything here may run in a signal
/// handler or inside malloc, so memory comes from mmap and locks are spun on.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_LIB_RUNTIME_RUNTIME_H
#define MUXOPT_LIB_RUNTIME_RUNTIME_H

#include "muxopt/Profile/Format.h"
#include "muxopt/Profile/Records.h"
#include <atomic>
#include <sys/mman.h>

// The linker makes these.
// NOLINTBEGIN(bugprone-*,readability-identifier-naming)
#pragma GCC visibility push(hidden)
extern "C" const muxopt::record::Site __start_muxopt_sites[],
    __stop_muxopt_sites[];
extern "C" const muxopt::record::Unit __start_muxopt_units[],
    __stop_muxopt_units[];
#pragma GCC visibility pop
// NOLINTEND(bugprone-*,readability-identifier-naming)

namespace muxopt::runtime {

inline size_t getNumSites() {
  return __stop_muxopt_sites - __start_muxopt_sites;
}

/// Zeroed memory that costs nothing until it is touched, or null.
template <typename T> T *allocate(size_t Count) {
  void *Memory = mmap(nullptr, Count * sizeof(T), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Memory == MAP_FAILED ? nullptr : static_cast<T *>(Memory);
}

/// Sets up what the threads' recorders share.
void startRecording();
/// Called before the library is unloaded.
void stopRecording();
/// Empties this thread's buffer, and returns its start.
record::Record *flush();
/// Moves every thread's counts to \p Totals, which has an entry for each site.
void collect(format::Counters *Totals);
/// In a forked child, forgets what the parent will report.
void forgetParent();

/// Adds \p Totals to the profile at \p Path, or says on stderr why it cannot.
void save(const char *Path, const format::Counters *Totals, bool CountsRun);

} // namespace muxopt::runtime

#endif // MUXOPT_LIB_RUNTIME_RUNTIME_H
