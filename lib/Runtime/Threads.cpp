//===- Threads.cpp - Giving each thread a recorder ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Recorders are never freed. One whose thread has ended keeps its counts and
/// goes to the next new thread.
///
//===----------------------------------------------------------------------===//

#include "Recorder.h"
#include <cerrno>
#include <pthread.h>
#include <sched.h>

using namespace muxopt;
using namespace muxopt::runtime;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
__thread record::Record *__muxopt_cursor, *__muxopt_limit;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static std::atomic<Recorder *> Recorders;
static __thread Recorder *Mine;
static pthread_key_t ExitKey;
static std::atomic<bool> HasExitKey;

static void release(void *R) {
  Mine = nullptr;
  __muxopt_cursor = __muxopt_limit = nullptr;
  static_cast<Recorder *>(R)->Owned = false;
}

void runtime::startRecording() {
  HasExitKey = pthread_key_create(&ExitKey, release) == 0;
}

void runtime::stopRecording() {
  if (HasExitKey.exchange(false))
    pthread_key_delete(ExitKey);
}

static Recorder *claim() {
  for (Recorder *R = Recorders; R; R = R->Next)
    if (!R->Owned.exchange(true))
      return R;
  Recorder *R = Recorder::create();
  if (!R)
    return nullptr;
  R->Owned = true;
  R->Next = Recorders;
  while (!Recorders.compare_exchange_weak(R->Next, R))
    ;
  return R;
}

/// Gives up in the end, because the holder may be the very code that a signal
/// has interrupted.
static bool lock(Recorder &R) {
  constexpr unsigned MaxTries = 20000;
  for (unsigned Try = 0; Try != MaxTries; ++Try) {
    if (!R.Busy.exchange(true))
      return true;
    sched_yield();
  }
  return false;
}

record::Record *runtime::flush() {
  const int SavedErrno = errno;
  const bool IsNew = !Mine;
  if (IsNew)
    Mine = claim();
  if (!Mine) {
    // Out of memory: the program goes on, unrecorded.
    static record::Record Bin[record::RecordsPerCheck];
    errno = SavedErrno;
    return Bin;
  }
  static __thread bool IsFlushing;
  if (!IsFlushing) {
    IsFlushing = true;
    if (lock(*Mine)) {
      IsNew ? Mine->drain() : Mine->flush();
      Mine->Busy = false;
    }
    IsFlushing = false;
  }
  __muxopt_cursor = Mine->begin();
  __muxopt_limit = Mine->begin() + Recorder::Capacity;
  if (IsNew && HasExitKey)
    pthread_setspecific(ExitKey, Mine);
  errno = SavedErrno;
  return Mine->begin();
}

void runtime::collect(format::Counters *Totals) {
  for (Recorder *R = Recorders; R; R = R->Next) {
    const bool Locked = lock(*R);
    if (Locked)
      R->drain();
    R->moveCounts(Totals);
    if (Locked)
      R->Busy = false;
  }
}

void runtime::forgetParent() {
  for (Recorder *R = Recorders; R; R = R->Next) {
    R->Busy = false;
    R->Owned = R == Mine;
  }
  collect(nullptr);
}
