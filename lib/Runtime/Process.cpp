//===- Process.cpp - When a training run is saved -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A run is saved at exit, at dlclose, before `_exit` and `exec`, on SIGTERM,
/// and after $MUXOPT_TRAIN_SECONDS.
///
/// The copies of the runtime in one process form a ring, so that one handler
/// serves them all and libraries can be unloaded in any order. A new copy knows
/// the ring's handler by its signal mask, and asks it for a member.
///
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

using namespace muxopt;
using namespace muxopt::runtime;

// Defining these here is what pulls this file out of the archive.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __muxopt_save();
extern "C" record::Record *__muxopt_flush() { return flush(); }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {
struct Member {
  void (*Save)();
  void (*Handler)(int, siginfo_t *, void *);
  /// What SIGTERM did before the ring was there.
  struct sigaction Original;
  Member *Next, *Previous;
};
} // namespace

static Member Self;
static char Path[PATH_MAX];
static std::atomic<bool> IsSaving;
static bool HasCountedRun;
/// Marks the timer's SIGTERM.
static constexpr int TimeIsUp = 0x4d7578;

static void saveOwn() {
  const int SavedErrno = errno;
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Before);
  while (IsSaving.exchange(true))
    sched_yield();
  if (auto *Totals = allocate<format::Counters>(getNumSites())) {
    collect(Totals);
    save(Path, Totals, !HasCountedRun);
    HasCountedRun = true;
    munmap(Totals, getNumSites() * sizeof *Totals);
  }
  IsSaving = false;
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  errno = SavedErrno;
}

void __muxopt_save() {
  for (const Member *M = Self.Next; M; M = M == &Self ? nullptr : M->Next)
    M->Save();
}

static void onTerminate(int Signal, siginfo_t *Info, void *Context) {
  if (Signal == 0) {
    *static_cast<Member **>(Context) = &Self;
    return;
  }
  __muxopt_save();
  const struct sigaction &Original = Self.Original;
  if (Info && Info->si_code == SI_TIMER && Info->si_value.sival_int == TimeIsUp)
    _exit(0);
  if (Original.sa_handler == SIG_DFL) {
    signal(Signal, SIG_DFL);
    raise(Signal);
  } else if (Original.sa_flags & SA_SIGINFO) {
    Original.sa_sigaction(Signal, Info, Context);
  } else if (Original.sa_handler != SIG_IGN) {
    Original.sa_handler(Signal);
  }
}

/// No other handler blocks every second real-time signal.
static bool isRingHandler(const struct sigaction &Action) {
  for (int Signal = SIGRTMIN; Signal <= SIGRTMAX; ++Signal)
    if (sigismember(&Action.sa_mask, Signal) != Signal % 2)
      return false;
  return Action.sa_flags & SA_SIGINFO;
}

static void install(const Member &M) {
  struct sigaction Action = {};
  Action.sa_sigaction = M.Handler;
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (int Signal = SIGRTMIN | 1; Signal <= SIGRTMAX; Signal += 2)
    sigaddset(&Action.sa_mask, Signal);
  sigaction(SIGTERM, &Action, nullptr);
}

static void startTimer() {
  const char *Text = getenv("MUXOPT_TRAIN_SECONDS");
  if (!Text)
    return;
  char *End = nullptr;
  const double Seconds = strtod(Text, &End);
  if (*End || !(Seconds >= 1e-6 && Seconds <= INT_MAX)) {
    dprintf(STDERR_FILENO,
            "muxopt: MUXOPT_TRAIN_SECONDS is '%s', not a positive number\n",
            Text);
    _exit(1);
  }
  struct sigevent Event = {};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = SIGTERM;
  Event.sigev_value.sival_int = TimeIsUp;
  struct itimerspec When = {};
  When.it_value.tv_sec = static_cast<time_t>(Seconds);
  When.it_value.tv_nsec = static_cast<long>(
      (Seconds - static_cast<double>(When.it_value.tv_sec)) * 1e9);
  timer_t Timer = {};
  if (timer_create(CLOCK_MONOTONIC, &Event, &Timer) == 0)
    timer_settime(Timer, 0, &When, nullptr);
}

static void joinRing() {
  Self = {saveOwn, onTerminate, {}, &Self, &Self};
  sigaction(SIGTERM, nullptr, &Self.Original);
  if (!isRingHandler(Self.Original)) {
    install(Self);
    startTimer();
    return;
  }
  Member *Other = nullptr;
  Self.Original.sa_sigaction(0, nullptr, static_cast<void *>(&Other));
  Self.Original = Other->Original;
  Self.Next = Other->Next;
  Self.Previous = Other;
  Self.Next->Previous = Other->Next = &Self;
}

static void leaveRing() {
  struct sigaction Current = {};
  sigaction(SIGTERM, nullptr, &Current);
  if (Current.sa_sigaction == onTerminate && Self.Next == &Self)
    sigaction(SIGTERM, &Self.Original, nullptr);
  else if (Current.sa_sigaction == onTerminate)
    install(*Self.Next);
  Self.Next->Previous = Self.Previous;
  Self.Previous->Next = Self.Next;
  Self.Next = Self.Previous = &Self;
}

/// The program may change its folder before it ends.
static void findPath() {
  const char *Name = getenv("MUXOPT_PROFILE_FILE");
  if (!Name || !*Name)
    Name = "default.muxprof";
  const bool IsRelative = *Name != '/' && getcwd(Path, sizeof Path);
  const size_t Used = IsRelative ? strlen(Path) : 0;
  snprintf(Path + Used, sizeof Path - Used, "%s%s", IsRelative ? "/" : "",
           Name);
}

// 101 is the first priority that is not the system's, so the program's own
// constructors and destructors are recorded too.
[[gnu::constructor(101)]] static void start() {
  findPath();
  startRecording();
  pthread_atfork(nullptr, nullptr, [] {
    IsSaving = HasCountedRun = false;
    forgetParent();
  });
  joinRing();
}

[[gnu::destructor(101)]] static void stop() {
  saveOwn();
  leaveRing();
  stopRecording();
}
