//===- Profile.cpp - Reading and merging profiles -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Profile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/FileSystem.h"
#include <map>

using namespace llvm;
using namespace muxopt;

static Error unusable(const Twine &Path, const Twine &Cause) {
  return createStringError("cannot use profile '" + Path + "': " + Cause);
}

Expected<Profile> Profile::open(const Twine &Path) {
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(Path, Status))
    return unusable(Path, EC.message());
  if (!sys::fs::is_regular_file(Status))
    return unusable(Path, "it is not a regular file");
  if (Status.getSize() > format::MaxFileBytes)
    return unusable(Path, "it is larger than 4 GiB");
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return unusable(Path, Buffer.getError().message());
  return open(std::move(*Buffer));
}

Expected<Profile> Profile::open(std::unique_ptr<MemoryBuffer> Buffer) {
  Profile P;
  if (const char *Problem = format::forEachUnit(
          Buffer->getBufferStart(), Buffer->getBufferSize(),
          [&](const format::UnitPlace &Place) {
            StringRef Description(Place.Start + sizeof Place.Header,
                                  Place.Header.DescriptionBytes);
            const auto *Counts =
                reinterpret_cast<const Counters *>(Description.end());
            P.Units.push_back(
                {Place, Description, {Counts, Place.Header.NumSites}, {}});
          }))
    return unusable(Buffer->getBufferIdentifier(), Problem);
  P.Buffer = std::move(Buffer);
  return P;
}

Error Profile::load(Unit &U, bool WithNotes) {
  if (!U.Place.isIntact())
    return unusable(Buffer->getBufferIdentifier(), format::WrongChecksum);
  if (Error E = UnitInfo::decode(U.Description, U.Counts.size(), WithNotes)
                    .moveInto(U.Info))
    return unusable(Buffer->getBufferIdentifier(),
                    "it is corrupt: " + toString(std::move(E)));
  return Error::success();
}

Error Profile::load(function_ref<bool(uint64_t)> IsWanted) {
  for (Unit &U : Units)
    if (!U.Info && UnitInfo::mayHave(U.Description, IsWanted))
      if (Error E = load(U, /*WithNotes=*/false))
        return E;
  return Error::success();
}

Expected<Profile> Profile::loadAll(Expected<Profile> Opened) {
  if (Opened)
    for (Unit &U : Opened->Units)
      if (Error E = Opened->load(U, /*WithNotes=*/true))
        return E;
  return Opened;
}

Expected<Profile> Profile::read(const Twine &Path) {
  return loadAll(open(Path));
}

Expected<Profile> Profile::parse(std::unique_ptr<MemoryBuffer> Buffer) {
  return loadAll(open(std::move(Buffer)));
}

std::string Profile::merge(ArrayRef<Profile> Profiles,
                           function_ref<void(Counters &)> Edit) {
  struct Sum {
    format::UnitHeader Header;
    std::vector<Counters> Counts;
  };
  std::map<StringRef, Sum> Sums;
  for (const Profile &P : Profiles)
    for (const Unit &U : P.units()) {
      assert(U.Info && "a unit that has not been checked");
      auto [It, IsNew] =
          Sums.try_emplace(U.Description, Sum{U.Place.Header, U.Counts});
      if (IsNew)
        continue;
      It->second.Header.Runs += U.Place.Header.Runs;
      for (auto [Total, More] : zip_equal(It->second.Counts, U.Counts))
        Total.add(More);
    }

  std::string File(sizeof(format::FileHeader), '\0');
  for (auto &[Description, S] : Sums) {
    if (Edit)
      for_each(S.Counts, Edit);
    File.append(reinterpret_cast<const char *>(&S.Header), sizeof S.Header);
    File += Description;
    File.append(reinterpret_cast<const char *>(S.Counts.data()),
                S.Counts.size() * sizeof(Counters));
  }
  const size_t UnitsEnd = File.size();
  File.resize(UnitsEnd + format::getDirectoryRoom(UnitsEnd));
  File.resize(format::seal(File.data(), UnitsEnd));
  return File;
}

Evidence muxopt::getEvidence(const Counters &Counts) {
  auto GetShare = [](uint64_t Part, uint64_t Whole) {
    return Whole ? std::min(1.0, static_cast<double>(Part) /
                                     static_cast<double>(Whole))
                 : 0;
  };
  const double Prob = GetShare(Counts.True, Counts.Count);
  // Deciding one mux must not count on another staying a branch. A site that
  // no burst caught is taken to be as random as its bias allows.
  return Evidence::measured(
      Prob, Counts.Modeled ? GetShare(Counts.LoneMisses, Counts.Modeled)
                           : std::min(Prob, 1 - Prob));
}
