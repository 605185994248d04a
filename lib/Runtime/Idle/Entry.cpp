//===- Entry.cpp - The idle runtime ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// cmake/EmbedIdleRuntime.cmake turns this file into assembly, which the plugin
/// adds to each object that needs it. So everything here is inline, for the
/// linker to keep one copy, and uses nothing but libc.
///
//===----------------------------------------------------------------------===//

#include "Tracker.h"

// NOLINTBEGIN(bugprone-*,readability-identifier-naming)
extern "C" int __cxa_thread_atexit_impl(void (*)(void *), void *, void *);
extern "C" [[gnu::visibility("hidden")]] void *__dso_handle;
// NOLINTEND(bugprone-*,readability-identifier-naming)

namespace muxopt::idle {

/// This thread's trackers.
inline thread_local Tracker *Trackers = nullptr;

/// The program's own `malloc`, or a signal handler, may have segments too. They
/// take the original code while the runtime is at work, and once the thread has
/// begun to end.
inline thread_local bool IsInside = false;

inline void endThread(void *) {
  IsInside = true;
  uint64_t Skipped = 0, Total = 0;
  while (Tracker *T = Trackers) {
    Skipped += T->Skipped;
    Total += T->getTotalWork();
    Trackers = T->Next;
    T->~Tracker();
    free(T);
  }
  if (isChecking())
    reportSummary(Skipped, Total);
}

[[gnu::noinline]] inline Tracker *startTracker(const Segment &Code, Slot &Own) {
  const KeepErrno Keep;
  void *Memory = malloc(sizeof(Tracker));
  if (!Memory)
    return nullptr;
  if (!Trackers)
    __cxa_thread_atexit_impl(endThread, nullptr,
                             static_cast<void *>(&__dso_handle));
  // Training would count a slice that is checked as awake.
  const bool Checks = isChecking() && Code.Info.Policy != Mode::Training;
  Own.State = Trackers =
      new (Memory) Tracker(Code, Own, Engine::pick(Checks), Trackers);
  return Trackers;
}

/// An idle::Entry.
[[gnu::used]] inline void *runSegment(const Segment *Code, Slot *Own,
                                      const void *Inputs) {
  if (IsInside)
    return nullptr;
  IsInside = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  Tracker *T = Own->State ? static_cast<Tracker *>(Own->State)
                          : startTracker(*Code, *Own);
  void *Frame = T ? T->run(Inputs) : nullptr;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  IsInside = false;
  return Frame;
}

} // namespace muxopt::idle
