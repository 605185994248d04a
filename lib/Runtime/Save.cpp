//===- Save.cpp - Adding a run to the profile -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The file is never changed in place. A process locks it, writes the sum of
/// the file and its own counts beside it, and renames that over it. So a reader
/// sees a whole profile, and a process killed at any point leaves the old one.
/// A FIFO or a device has nothing to add to, and is sent this run alone.
///
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace muxopt;
using namespace muxopt::format;
using namespace muxopt::runtime;

namespace {
/// Closes the descriptor, and so unlocks the file, when it goes out of scope.
struct Descriptor {
  int Number;
  explicit Descriptor(int Number) : Number(Number) {}
  Descriptor(const Descriptor &) = delete;
  ~Descriptor() {
    if (Number < 0)
      return;
    // A child forked meanwhile holds a copy, which would keep the lock.
    flock(Number, LOCK_UN);
    close(Number);
  }
};
} // namespace

static const UnitHeader &getHeader(const record::Unit &Unit) {
  return *reinterpret_cast<const UnitHeader *>(Unit.Header);
}

/// Calls read or write until all bytes have moved.
template <typename Fn>
static bool transfer(Fn Move, int File, char *Bytes, size_t Size) {
  for (size_t Done = 0; Done != Size;) {
    ssize_t Moved = Move(File, Bytes + Done, Size - Done);
    if (Moved == 0 || (Moved < 0 && errno != EINTR))
      return false;
    Done += Moved < 0 ? 0 : Moved;
  }
  return true;
}

/// Adds this process's units to those that end at \p Size in \p Image, which
/// are followed by zeros. Returns the size of the finished file.
static uint64_t addUnits(char *Image, uint64_t Size, const Counters *Totals,
                         bool CountsRun) {
  for (const record::Unit *Unit = __start_muxopt_units;
       Unit != __stop_muxopt_units; ++Unit) {
    const UnitHeader &Ours = getHeader(*Unit);
    const uint64_t Prefix = sizeof Ours + Ours.DescriptionBytes;
    uint64_t At = sizeof(FileHeader);
    auto Theirs = [&] { return reinterpret_cast<UnitHeader *>(Image + At); };
    while (At != Size &&
           (Theirs()->Id != Ours.Id || Theirs()->NumSites != Ours.NumSites ||
            Theirs()->DescriptionBytes != Ours.DescriptionBytes))
      At += getUnitBytes(*Theirs());
    if (At == Size) {
      memcpy(Theirs(), Unit->Header, Prefix);
      Size += getUnitBytes(Ours);
    }
    Theirs()->Runs += CountsRun;
    auto *Counts = reinterpret_cast<Counters *>(Image + At + Prefix);
    for (size_t Site = 0; Site != Ours.NumSites; ++Site)
      Counts[Site].add(Totals[Unit->Sites - __start_muxopt_sites + Site]);
  }
  return seal(Image, Size);
}

/// Gives \p File what it may of the owners of \p Old, and its permissions. Some
/// file systems have neither, which is no reason to lose a run.
static void inherit(int File, const struct stat &Old) {
  if (fchown(File, Old.st_uid, Old.st_gid) != 0)
    (void)!fchown(File, -1, Old.st_gid);
  fchmod(File, Old.st_mode & 0777);
}

/// Returns null, or why the profile could not be replaced.
static const char *replace(const char *Path, const struct stat &Old,
                           char *Image, uint64_t Size) {
  char Real[PATH_MAX], Temporary[PATH_MAX + 8];
  if (!realpath(Path, Real))
    return strerror(errno);
  snprintf(Temporary, sizeof Temporary, "%s.saving", Real);
  unlink(Temporary);
  Descriptor Out(open(Temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      Old.st_mode & 0777));
  if (Out.Number >= 0) {
    inherit(Out.Number, Old);
    // Some file systems find that they are full only when a descriptor closes.
    if (transfer(write, Out.Number, Image, Size) &&
        close(dup(Out.Number)) == 0 && rename(Temporary, Real) == 0)
      return nullptr;
  }
  const char *Problem = strerror(errno);
  unlink(Temporary);
  return Problem;
}

static const char *addToLocked(const char *Path, int File,
                               const struct stat &Status,
                               const Counters *Totals, bool CountsRun) {
  const bool IsRegular = S_ISREG(Status.st_mode);
  const uint64_t OldSize = IsRegular ? Status.st_size : 0;
  constexpr const char *TooLarge = "it would be larger than 4 GiB";
  if (OldSize > MaxFileBytes)
    return TooLarge;
  uint64_t Room = sizeof(FileHeader) + OldSize;
  for (const record::Unit *Unit = __start_muxopt_units;
       Unit != __stop_muxopt_units; ++Unit)
    Room += getUnitBytes(getHeader(*Unit));
  Room += getDirectoryRoom(Room);
  char *Image = allocate<char>(Room);
  if (!Image)
    return strerror(errno);

  const char *Problem = nullptr;
  uint64_t UnitsEnd = sizeof(FileHeader);
  bool IsIntact = true;
  if (!transfer(read, File, Image, OldSize))
    Problem = "it cannot be read";
  else if (OldSize)
    Problem = forEachUnit(Image, OldSize, [&](const UnitPlace &Unit) {
      IsIntact = IsIntact && Unit.isIntact();
      UnitsEnd += getUnitBytes(Unit.Header);
    });
  if (!Problem && !IsIntact)
    Problem = WrongChecksum;
  if (!Problem) {
    if (OldSize)
      memset(Image + UnitsEnd, 0, OldSize - UnitsEnd);
    const uint64_t Size = addUnits(Image, UnitsEnd, Totals, CountsRun);
    if (Size > MaxFileBytes)
      Problem = TooLarge;
    else if (IsRegular)
      Problem = replace(Path, Status, Image, Size);
    else if (!transfer(write, File, Image, Size))
      Problem = strerror(errno);
  }
  munmap(Image, Room);
  return Problem;
}

/// Signals are blocked, so this must not wait for a FIFO to get a reader.
static const char *sendTo(const char *Path, const Counters *Totals,
                          bool CountsRun) {
  Descriptor File(open(Path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat Status = {};
  if (File.Number < 0)
    return errno == ENXIO ? "nothing reads from it" : strerror(errno);
  if (fcntl(File.Number, F_SETFL, 0) != 0 || fstat(File.Number, &Status) != 0)
    return strerror(errno);
  return addToLocked(Path, File.Number, Status, Totals, CountsRun);
}

static const char *addTo(const char *Path, const Counters *Totals,
                         bool CountsRun) {
  struct stat Held = {}, Named = {};
  const bool IsNew = stat(Path, &Named) != 0;
  if (!IsNew && (S_ISFIFO(Named.st_mode) || S_ISCHR(Named.st_mode)))
    return sendTo(Path, Totals, CountsRun);
  for (;;) {
    Descriptor File(open(Path, O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (File.Number < 0 || flock(File.Number, LOCK_EX) != 0 ||
        fstat(File.Number, &Held) != 0) {
      if (errno == EINTR)
        continue;
      return strerror(errno);
    }
    if (!S_ISREG(Held.st_mode))
      return "it is not a regular file";
    // Whoever had the lock before has probably replaced the file.
    if (stat(Path, &Named) != 0 || Named.st_ino != Held.st_ino)
      continue;
    const char *Problem =
        addToLocked(Path, File.Number, Held, Totals, CountsRun);
    // An empty file that was made only to be locked is not a profile.
    if (char Real[PATH_MAX];
        Problem && IsNew && !Held.st_size && realpath(Path, Real))
      unlink(Real);
    return Problem;
  }
}

void runtime::save(const char *Path, const Counters *Totals, bool CountsRun) {
  char Other[PATH_MAX + 32];
  snprintf(Other, sizeof Other, "%s", Path);
  for (char *Slash = strchr(Other + 1, '/'); Slash;
       Slash = strchr(Slash + 1, '/')) {
    *Slash = '\0';
    mkdir(Other, 0777);
    *Slash = '/';
  }
  const char *Problem = addTo(Path, Totals, CountsRun);
  if (!Problem)
    return;
  // Neither what is in that file nor this run may be lost.
  dprintf(STDERR_FILENO, "muxopt: cannot add this run to '%s': %s\n", Path,
          Problem);
  snprintf(Other, sizeof Other, "%s.%d.muxprof", Path, getpid());
  if (!addTo(Other, Totals, CountsRun))
    dprintf(STDERR_FILENO, "muxopt: it is saved in '%s' instead\n", Other);
  else
    dprintf(STDERR_FILENO, "muxopt: this run is lost\n");
}
