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

Expected<Profile> Profile::read(const Twine &Path) {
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
  return parse(std::move(*Buffer));
}

Expected<Profile> Profile::parse(std::unique_ptr<MemoryBuffer> Buffer) {
  Profile P;
  StringRef Bytes = Buffer->getBuffer(), Path = Buffer->getBufferIdentifier();
  if (const char *Problem = format::forEachUnit(
          Bytes.data(), Bytes.size(),
          [&](const format::UnitHeader &Header, uint64_t At) {
            StringRef Description =
                Bytes.substr(At + sizeof Header, Header.DescriptionBytes);
            const auto *Counts =
                reinterpret_cast<const Counters *>(Description.end());
            P.Units.push_back(
                {Header, Description, {Counts, Header.NumSites}, {}});
          }))
    return unusable(Path, Problem);
  for (Unit &U : P.Units)
    if (Error E =
            UnitInfo::decode(U.Description, U.Header.NumSites).moveInto(U.Info))
      return unusable(Path, "it is corrupt: " + toString(std::move(E)));
  P.Buffer = std::move(Buffer);
  return P;
}

std::string Profile::merge(ArrayRef<Profile> Profiles) {
  struct Sum {
    format::UnitHeader Header;
    std::vector<Counters> Counts;
  };
  std::map<StringRef, Sum> Sums;
  for (const Profile &P : Profiles)
    for (const Unit &U : P.units()) {
      auto [It, IsNew] =
          Sums.try_emplace(U.Description, Sum{U.Header, U.Counts});
      if (IsNew)
        continue;
      It->second.Header.Runs += U.Header.Runs;
      for (auto [Total, More] : zip_equal(It->second.Counts, U.Counts))
        Total.add(More);
    }

  std::string File(sizeof(format::FileHeader), '\0');
  for (const auto &[Description, S] : Sums) {
    File.append(reinterpret_cast<const char *>(&S.Header), sizeof S.Header);
    File += Description;
    File.append(reinterpret_cast<const char *>(S.Counts.data()),
                S.Counts.size() * sizeof(Counters));
  }
  format::seal(File.data(), File.size());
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
  return {Prob,
          Counts.Modeled ? GetShare(Counts.LoneMisses, Counts.Modeled)
                         : std::min(Prob, 1 - Prob),
          Evidence::Profile, "was measured"};
}
