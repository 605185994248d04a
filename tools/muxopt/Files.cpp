//===- Files.cpp - Following links and writing files ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <deque>
#include <unistd.h>

using namespace llvm;
using namespace muxopt;
namespace fs = sys::fs;

/// As many as Linux follows.
static constexpr unsigned MaxLinks = 40;

Error muxopt::checkFile(const Path &File, std::error_code EC) {
  return EC ? createFileError(File.c_str(), EC) : Error::success();
}

bool muxopt::isWithin(const Path &File, const Path &Folder) {
  return llvm::mismatch(Folder, File).first == Folder.end();
}

Path muxopt::readLink(const Path &Link) {
  std::error_code NotALink;
  return read_symlink(Link, NotALink);
}

ErrorOr<Path> muxopt::followLinks(const Path &File,
                                  function_ref<Path(const Path &)> ReadLink) {
  std::error_code EC;
  const Path Absolute = absolute(File, EC);
  if (EC)
    return EC;
  std::deque<Path> Rest(Absolute.begin(), Absolute.end());
  Path Done;
  for (unsigned Links = 0; !Rest.empty();) {
    const Path Name = std::move(Rest.front());
    Rest.pop_front();
    if (Name.empty() || Name == ".")
      continue;
    if (Name == "..") {
      Done = Done.parent_path();
      continue;
    }
    Done /= Name;
    const Path Text = isWithin(Done, "/proc") ? Path() : ReadLink(Done);
    if (Text.empty())
      continue;
    if (++Links > MaxLinks)
      return std::errc::too_many_symbolic_link_levels;
    Done = Done.parent_path();
    Rest.insert(Rest.begin(), Text.begin(), Text.end());
  }
  return Done;
}

/// A stream that still holds an error ends the program when it is destroyed.
static std::error_code takeError(raw_fd_ostream &OS) {
  const std::error_code EC = OS.error();
  OS.clear_error();
  return EC;
}

Error muxopt::flushStandardOutput() {
  outs().flush();
  return checkFile("standard output", takeError(outs()));
}

static std::error_code writeInPlace(const Path &File, StringRef Text) {
  std::error_code EC;
  raw_fd_ostream OS(File.c_str(), EC, fs::CD_OpenExisting, fs::FA_Write,
                    fs::OF_Append);
  if (EC)
    return EC;
  OS << Text;
  OS.close();
  return takeError(OS);
}

/// Gives the open file \p FD what it may of \p Old's owners, and \p Mode.
static std::error_code inherit(int FD, const fs::file_status &Old,
                               fs::perms Mode) {
  for (const uint32_t User : {Old.getUser(), geteuid()})
    if (!fs::changeFileOwnership(FD, User, Old.getGroup()))
      break;
  const std::error_code EC = fs::setPermissions(FD, Mode);
  // Some file systems give every file one mode, and refuse to set it.
  fs::file_status New;
  if (EC && !fs::status(FD, New) && New.permissions() == Old.permissions())
    return {};
  return EC;
}

/// LLVM's TempFile does not serve: if it cannot rename, it copies over the old
/// file.
static std::error_code replace(const Path &File, const fs::file_status &Old,
                               StringRef Text, bool IsProgram) {
  fs::perms Mode = fs::all_read | fs::all_write;
  if (exists(Old)) {
    if (std::error_code EC = fs::access(File.c_str(), fs::AccessMode::Write))
      return EC;
    Mode = Old.permissions() & fs::all_all;
  }
  if (IsProgram)
    Mode |= exists(Old) ? fs::owner_exe : fs::all_exe;

  const std::string Temporary =
      File.parent_path() /
      (".muxopt-" + utohexstr(sys::Process::GetRandomNumber()));
  int FD = -1;
  if (std::error_code EC = fs::openFileForWrite(Temporary, FD, fs::CD_CreateNew,
                                                fs::OF_None, Mode))
    return EC;
  sys::RemoveFileOnSignal(Temporary);
  const scope_exit Forget([&] { sys::DontRemoveFileOnSignal(Temporary); });
  const FileRemover Remover(Temporary);

  raw_fd_ostream OS(FD, /*shouldClose=*/true, /*unbuffered=*/true);
  std::error_code EC = exists(Old) ? inherit(FD, Old, Mode) : std::error_code();
  OS << Text;
  // Some file systems find that they are full only now.
  if (!EC && fsync(FD) != 0 && errno != EINVAL)
    EC = errnoAsErrorCode();
  OS.close();
  if (const std::error_code Failed = takeError(OS))
    return Failed;
  return EC ? EC : fs::rename(Temporary, File.c_str());
}

static std::error_code writeTo(const Path &File, StringRef Text,
                               bool IsProgram) {
  fs::file_status Old;
  if (std::error_code EC = fs::status(File.c_str(), Old)) {
    if (EC != std::errc::no_such_file_or_directory)
      return EC;
    // Even `missing/../name` needs its folder.
    if (!fs::is_directory((File.parent_path() / ".").c_str()))
      return EC;
  }
  const ErrorOr<Path> Real = followLinks(File);
  if (!Real)
    return Real.getError();
  // A name such as /dev/stdout stands for a file that is open already.
  if (isWithin(*Real, "/proc") || (exists(Old) && !is_regular_file(Old)))
    return writeInPlace(File, Text);
  // Only the file that the name was seen to lead to may be replaced.
  if (!exists(Old) && fs::exists(Real->c_str()))
    return make_error_code(std::errc::no_such_file_or_directory);
  return replace(*Real, Old, Text, IsProgram);
}

Error muxopt::writeFile(const Path &File, StringRef Text, bool IsProgram) {
  if (File != "-")
    return checkFile(File, writeTo(File, Text, IsProgram));
  outs() << Text;
  return flushStandardOutput();
}

bool muxopt::wouldOverwrite(const Path &Output, const Path &Input) {
  fs::file_status Out, In;
  return !(Output == "-" ? fs::status(STDOUT_FILENO, Out)
                         : fs::status(Output.c_str(), Out)) &&
         is_regular_file(Out) && !fs::status(Input.c_str(), In) &&
         equivalent(Out, In);
}
