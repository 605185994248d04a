//===- Confinement.cpp - Read-only files for child processes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The thread gets a mount namespace of its own, so no other thread or process
/// sees a change. An ordinary user needs a user namespace for that, in which
/// the user and group keep their numbers.
///
//===----------------------------------------------------------------------===//

#include "Confinement.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace muxopt;

static bool writeSetting(const char *File, const std::string &Text) {
  const int FD = open(File, O_WRONLY | O_CLOEXEC);
  if (FD < 0)
    return false;
  const bool IsWritten = write(FD, Text.data(), Text.size()) > 0;
  close(FD);
  return IsWritten;
}

static bool getRightToMount() {
  if (unshare(CLONE_NEWNS) == 0)
    return true;
  const std::string User = formatv("{0} {0} 1", geteuid()),
                    Group = formatv("{0} {0} 1", getegid());
  // The kernel still counts a thread for a moment after it has been joined.
  for (unsigned Tries = 0; unshare(CLONE_NEWUSER) != 0; ++Tries) {
    if (errno != EINVAL || Tries == 100)
      return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return writeSetting("/proc/self/uid_map", User) &&
         writeSetting("/proc/self/setgroups", "deny") &&
         writeSetting("/proc/self/gid_map", Group);
}

/// There is no way back out of a user namespace, so a child goes first.
static bool worksInChild() {
  const pid_t Child = fork();
  if (Child == 0)
    _exit(getRightToMount() && !confineThread({}) ? 0 : 1);
  int Status = 0;
  return Child > 0 &&
         sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) == Child &&
         Status == 0;
}

bool muxopt::enableConfinement() {
  static const bool IsEnabled = worksInChild() && getRightToMount();
  return IsEnabled;
}

std::error_code muxopt::confineThread(ArrayRef<Path> Writable) {
  mount_attr Forbid = {}, Allow = {};
  Forbid.attr_set = Allow.attr_clr = MOUNT_ATTR_RDONLY;
  // Private mounts pass nothing on to the namespace that they came from.
  Forbid.propagation = MS_PRIVATE;
  if (unshare(CLONE_NEWNS) != 0 ||
      mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &Forbid, sizeof Forbid) != 0)
    return errnoAsErrorCode();
  for (const Path &Folder : Writable)
    if (mount(Folder.c_str(), Folder.c_str(), nullptr, MS_BIND, nullptr) != 0 ||
        mount_setattr(AT_FDCWD, Folder.c_str(), 0, &Allow, sizeof Allow) != 0)
      return errnoAsErrorCode();
  return {};
}
