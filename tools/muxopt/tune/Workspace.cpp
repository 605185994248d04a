//===- Workspace.cpp - Private copies of the user's folders ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every link stays a link, and is pointed at the copy of its target. A target
/// that is too large to copy is shared, but only if commands cannot change it.
///
/// Paths here are real ones, except those that pass through place() or
/// locate().
///
//===----------------------------------------------------------------------===//

#include "Workspace.h"
#include "Confinement.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include <set>
#include <unistd.h>

using namespace llvm;
using namespace muxopt;
namespace fs = std::filesystem;

namespace {

struct Budget {
  int64_t Bytes, Files;
};

class Copier {
public:
  Copier(const Workspace &Source, const Path &Original, const Path &Scratch,
         const Path &Root, function_ref<bool(const Path &)> Skips)
      : Source(Source), Original(Original), Scratch(Scratch), Skips(Skips) {
    Made.Root = Root;
    Made.Folder = place(Original);
  }

  Expected<Workspace> run();

private:
  using Listing = std::map<Path, fs::file_type>;

  Path place(const Path &File) const {
    return Made.Root / File.relative_path();
  }
  Path locate(const Path &File) const;
  Path readSourceLink(const Path &Link) const;
  bool isCopied(const Path &File) const;
  bool holdsCopy(const Path &Folder) const;

  Error checkUnlessDeleted(const Path &File, std::error_code EC) const;
  Error list(const Path &File, Budget &Left, Listing &Found) const;
  Error addPart(const Path &Top, Budget &Left);
  Error addTarget(const Path &Link, const Path &Target);
  Error addLink(const Path &Link);

  Path getLinkText(const Path &Link) const;
  std::error_code copyEntry(const Path &File, fs::file_type Type) const;
  void addWindows(const Path &Folder) const;
  Error write() const;

  const Workspace &Source;
  const Path &Original, &Scratch;
  const function_ref<bool(const Path &)> Skips;
  Workspace Made;

  /// Everything is copied for every run. The second budget is for the targets
  /// of links, where sharing is the alternative.
  Budget Most = {int64_t(4) << 30, INT64_MAX},
         Cheap = {int64_t(256) << 20, 10000};
  Listing Entries;
  /// The tops of the copied trees. A dangling link's target is an empty one.
  std::set<Path> Parts;
  std::set<Path> Shared;
  std::vector<Path> NewLinks;
  std::map<Path, Path> Targets;
};

} // namespace

static bool isWithinAny(Path File, const std::set<Path> &Folders) {
  while (!Folders.count(File) && File.has_relative_path())
    File = File.parent_path();
  return Folders.count(File);
}

/// Where the source keeps \p File.
Path Copier::locate(const Path &File) const {
  Path There = Source.Root / File.relative_path();
  const bool IsWindow = readLink(There) == File;
  return IsWindow ? File : There;
}

Path Copier::readSourceLink(const Path &Link) const {
  Path Text = readLink(locate(Link));
  if (isWithin(Text, Source.Root))
    return "/" / Text.lexically_relative(Source.Root);
  return Text;
}

bool Copier::isCopied(const Path &File) const {
  return isWithinAny(File, Parts);
}

bool Copier::holdsCopy(const Path &Folder) const {
  auto Next = Parts.lower_bound(Folder);
  return Next != Parts.end() && isWithin(*Next, Folder);
}

/// Another program may delete a file while its folder is being copied.
Error Copier::checkUnlessDeleted(const Path &File, std::error_code EC) const {
  if (std::error_code Ignored;
      EC == std::errc::no_such_file_or_directory &&
      !fs::exists(fs::symlink_status(locate(File), Ignored)))
    return Error::success();
  return checkFile(File, EC);
}

Error Copier::list(const Path &File, Budget &Left, Listing &Found) const {
  const Path There = locate(File);
  std::error_code EC;
  const fs::file_type Type = fs::symlink_status(There, EC).type();
  if (Type == fs::file_type::not_found)
    return Error::success();
  const bool IsFolder = Type == fs::file_type::directory;
  if (Type == fs::file_type::regular) {
    Left.Bytes -= static_cast<int64_t>(fs::file_size(There, EC));
    if (access(There.c_str(), R_OK) != 0)
      EC = errnoAsErrorCode();
  }
  if (EC)
    return checkUnlessDeleted(File, EC);
  if (Left.Bytes < 0 || --Left.Files < 0)
    return createStringError(
        "the files to copy for every run come to more than 4 GiB");
  Found[File] = Type;
  if (!IsFolder)
    return Error::success();
  for (fs::directory_iterator It(There, EC);
       !EC && It != fs::directory_iterator(); It.increment(EC)) {
    const Path Child = File / It->path().filename();
    if (Child == Scratch || Parts.count(Child) ||
        (isWithin(Child, Original) && Skips(Child)))
      continue;
    if (Error E = list(Child, Left, Found))
      return E;
  }
  return checkUnlessDeleted(File, EC);
}

/// Adds all of \p Top to the plan, or none of it.
Error Copier::addPart(const Path &Top, Budget &Left) {
  Listing Found;
  Budget After = Left;
  if (Error E = list(Top, After, Found))
    return E;
  Left = After;
  Parts.insert(Top);
  if (Top != Original)
    Made.Extras.push_back(Top);
  for (const auto &[File, Type] : Found)
    if (Type == fs::file_type::symlink)
      NewLinks.push_back(File);
  Entries.merge(Found);
  return Error::success();
}

/// Whether this user could change or make a file at or through \p File. In
/// doubt, the answer is yes.
static bool mayChange(const Path &File, std::set<Path> &Seen) {
  const ErrorOr<Path> Real = followLinks(File);
  if (!Real || !Seen.insert(*Real).second)
    return false;
  std::error_code EC;
  const fs::file_status Status = fs::status(*Real, EC);
  if (!exists(Status))
    return sys::fs::can_write(Real->parent_path().c_str());
  if (!is_character_file(Status) && sys::fs::can_write(Real->c_str()))
    return true;
  if (!is_directory(Status) || access(Real->c_str(), X_OK) != 0)
    return false;
  for (fs::directory_iterator It(*Real, EC);
       !EC && It != fs::directory_iterator(); It.increment(EC))
    if (mayChange(It->path(), Seen))
      return true;
  return static_cast<bool>(EC);
}

Error Copier::addTarget(const Path &Link, const Path &Target) {
  if (isCopied(Target) || Shared.count(Target))
    return Error::success();
  if (isWithin(Target, "/proc") &&
      (is_contained(Target, "root") || is_contained(Target, "cwd")))
    return createStringError("the link '" + Link.string() +
                             "' leads through /proc to files that cannot be "
                             "guarded; point it straight at them");
  // Such as /dev/null and /dev/stdout, which keep nothing.
  if (std::error_code EC;
      isWithin(Target, "/proc") || fs::is_character_file(Target, EC)) {
    Shared.insert(Target);
    return Error::success();
  }
  if (!errorToBool(addPart(Target, Cheap)))
    return Error::success();

  if (enableConfinement()) {
    static bool HasSaid = false;
    if (!std::exchange(HasSaid, true))
      WithColor::note(errs(), "muxopt")
          << "the link '" << Link.string() << "' leads to '" << Target.string()
          << "', which is too large to copy or not all readable, so commands "
             "can write only in their copy and in $TMPDIR\n";
    Made.OnlyWritable = Scratch;
  } else if (std::set<Path> Seen; mayChange(Target, Seen)) {
    if (Error E = addPart(Target, Most))
      return createStringError(
          "a command could change '" + Target.string() +
          "' through the link '" + Link.string() +
          "': this system allows no read-only view of it, and it cannot be "
          "copied (" +
          toString(std::move(E)) +
          "); make it read-only, or remove the link and use its real path");
    return Error::success();
  }
  Shared.insert(Target);
  return Error::success();
}

Error Copier::addLink(const Path &Link) {
  const Path Text = readSourceLink(Link);
  const Path Next = Link.parent_path() / Text;
  // Every link in the folder is made safe, so one that leads into it may keep
  // its steps, and follows a build that points one of them elsewhere. A `..`
  // after a name may be a step out of a link, though.
  const auto FirstName = find_if(Text, [](const Path &P) { return P != ".."; });
  if (std::find(FirstName, Text.end(), "..") == Text.end() &&
      isWithin(Next.lexically_normal(), Original)) {
    Targets[Link] = Next.lexically_normal();
    return Error::success();
  }
  const ErrorOr<Path> Target =
      followLinks(Next, [&](const Path &P) { return readSourceLink(P); });
  // A cycle stays a cycle.
  Targets[Link] = Target ? *Target : Link;
  return addTarget(Link, Targets[Link]);
}

Path Copier::getLinkText(const Path &Link) const {
  const Path &Target = Targets.at(Link);
  if (!isCopied(Target) && !holdsCopy(Target))
    return Target;
  return readSourceLink(Link).is_absolute()
             ? place(Target)
             : Target.lexically_relative(Link.parent_path());
}

/// FIFOs, sockets and devices are left out.
std::error_code Copier::copyEntry(const Path &File, fs::file_type Type) const {
  const Path Copy = place(File);
  std::error_code EC;
  if (Type == fs::file_type::symlink) {
    fs::create_symlink(getLinkText(File), Copy, EC);
  } else if (Type == fs::file_type::directory) {
    fs::create_directory(Copy, EC);
  } else if (Type == fs::file_type::regular) {
    const Path There = locate(File);
    if (fs::copy_file(There, Copy, EC))
      fs::last_write_time(Copy, fs::last_write_time(There, EC), EC);
  }
  return EC;
}

void Copier::addWindows(const Path &Folder) const {
  std::error_code EC, Ignored;
  for (fs::directory_iterator It(Folder, EC);
       !EC && It != fs::directory_iterator(); It.increment(EC)) {
    const Path &File = It->path();
    if (holdsCopy(File))
      continue;
    // Another name for something that was copied leads to the copy.
    const ErrorOr<Path> Target =
        It->is_symlink(Ignored) ? followLinks(File) : File;
    const bool IsAlias = Target && (isCopied(*Target) || holdsCopy(*Target));
    fs::create_symlink(IsAlias ? place(*Target) : File, place(File), Ignored);
  }
}

Error Copier::write() const {
  std::set<Path> Above;
  for (Path Folder : Parts)
    while (Folder.has_relative_path()) {
      Folder = Folder.parent_path();
      if (std::error_code EC;
          !isCopied(Folder) && fs::is_directory(locate(Folder), EC))
        Above.insert(Folder);
    }

  std::error_code EC;
  if (fs::remove_all(Made.Root, EC); EC)
    return checkFile(Made.Root, EC);
  // Windows come last, so nothing here is written through one.
  for (const Path &Folder : Above)
    if (fs::create_directories(place(Folder), EC); EC)
      return checkFile(place(Folder), EC);
  for (const auto &[File, Type] : Entries)
    if (Error E = checkUnlessDeleted(File, copyEntry(File, Type)))
      return E;
  for (const Path &Folder : Above)
    addWindows(Folder);
  if (!Made.OnlyWritable.empty())
    fs::create_directories(Scratch / "tmp", EC);
  return checkFile(Scratch, EC);
}

Expected<Workspace> Copier::run() {
  if (Error E = addPart(Original, Most))
    return createStringError("cannot copy '" + Original.string() +
                             "': " + toString(std::move(E)) +
                             "; give another folder with --cwd");
  // A build may have changed these, so the real ones cannot stand for them.
  for (const Path &Extra : Source.Extras)
    if (Error E = addPart(Extra, Most))
      return E;
  while (!NewLinks.empty())
    for (const Path &Link : std::exchange(NewLinks, {}))
      if (Error E = addLink(Link))
        return E;
  if (Error E = write())
    return E;
  return Made;
}

Expected<Workspace> Workspace::create(const Workspace &Source,
                                      const Path &Original,
                                      const ScratchFolder &Scratch,
                                      const Path &Root,
                                      function_ref<bool(const Path &)> Skips) {
  return Copier(Source, Original, Scratch.getPath(), Root, Skips).run();
}

Job Workspace::getJob(Words Command, Environment Env) const {
  if (!OnlyWritable.empty())
    Env["TMPDIR"] = OnlyWritable / "tmp";
  return {std::move(Command), Folder, std::move(Env), OnlyWritable};
}

void muxopt::forEachFile(const Path &Folder,
                         function_ref<void(const Path &)> Visit) {
  std::error_code EC;
  for (fs::recursive_directory_iterator It(Folder, EC);
       !EC && It != fs::recursive_directory_iterator(); It.increment(EC))
    if (fs::is_regular_file(It->symlink_status(EC)))
      Visit(It->path());
}
