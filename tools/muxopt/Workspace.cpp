//===- Workspace.cpp - Private copies of the user's folders ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workspace.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace muxopt;
namespace fs = std::filesystem;

/// A folder is copied for every run.
static constexpr uint64_t MaxCopiedBytes = uint64_t(4) << 30;

Error muxopt::checkFile(const Path &File, std::error_code EC) {
  return EC ? createFileError(File.c_str(), EC) : Error::success();
}

Error muxopt::writeFile(const Path &File, StringRef Text) {
  return writeToOutput(File.c_str(), [&](raw_ostream &OS) {
    OS << Text;
    return Error::success();
  });
}

Expected<Path> muxopt::makeStandIn(const Path &Original, const Path &Root) {
  std::error_code EC;
  fs::remove_all(Root, EC);
  const Path StandIn = Root / Original.relative_path();
  if (fs::create_directories(StandIn, EC); EC)
    return checkFile(StandIn, EC);
  for (Path Above = Original; Above.has_relative_path();) {
    Above = Above.parent_path();
    // The one entry that is on the way down exists already, and keeps its
    // place.
    std::error_code Exists;
    for (fs::directory_iterator It(Above, EC);
         !EC && It != fs::directory_iterator(); It.increment(EC))
      fs::create_symlink(It->path(), Root / It->path().relative_path(), Exists);
  }
  return StandIn;
}

Error muxopt::copyContents(const Path &From, const Path &To,
                           function_ref<bool(const Path &)> Skips) {
  std::error_code EC;
  std::vector<fs::directory_entry> Entries;
  uint64_t Bytes = 0;
  for (fs::recursive_directory_iterator It(From, EC);
       !EC && It != fs::recursive_directory_iterator(); It.increment(EC)) {
    // The scratch folder may lie inside the folder being copied.
    if (Skips(It->path()) ||
        StringRef(To.c_str()).starts_with(It->path().string() + "/")) {
      It.disable_recursion_pending();
      continue;
    }
    Entries.push_back(*It);
    if (fs::is_regular_file(It->symlink_status(EC)))
      Bytes += It->file_size(EC);
    if (Bytes > MaxCopiedBytes)
      return createStringError("'" + From.string() +
                               "' holds more than 4 GiB, too much to copy for "
                               "every run; give a smaller folder with --cwd");
  }
  if (EC)
    return checkFile(From, EC);

  for (const fs::directory_entry &Entry : Entries) {
    const Path Copy = To / Entry.path().lexically_relative(From);
    const fs::file_status Status = Entry.symlink_status(EC);
    if (fs::is_symlink(Status)) {
      // A link to a file is followed, so that a run cannot write through it.
      if (!Entry.is_regular_file(EC) || !fs::copy_file(Entry, Copy, EC))
        fs::copy_symlink(Entry, Copy, EC);
    } else if (fs::is_directory(Status)) {
      fs::create_directory(Copy, EC);
    } else if (fs::is_regular_file(Status) && fs::copy_file(Entry, Copy, EC)) {
      fs::last_write_time(Copy, Entry.last_write_time(EC), EC);
    }
    if (EC)
      return checkFile(Entry, EC);
  }
  return Error::success();
}

void muxopt::forEachFile(const Path &Folder,
                         function_ref<void(const Path &)> Visit) {
  std::error_code EC;
  for (fs::recursive_directory_iterator It(Folder, EC);
       !EC && It != fs::recursive_directory_iterator(); It.increment(EC))
    if (fs::is_regular_file(It->symlink_status(EC)))
      Visit(It->path());
}
