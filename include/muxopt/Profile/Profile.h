//===- Profile.h - A profile file -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_PROFILE_H
#define MUXOPT_PROFILE_PROFILE_H

#include "muxopt/Profile/Format.h"
#include "muxopt/Profile/UnitInfo.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"

namespace muxopt {

using format::Counters;

/// Errors name the file and the cause.
class Profile {
public:
  struct Unit {
    format::UnitPlace Place;
    llvm::StringRef Description;
    llvm::ArrayRef<Counters> Counts;
    /// Empty, and the counts unchecked, until the unit is loaded.
    std::optional<UnitInfo> Info;
  };

  /// Checks a file's structure, and loads none of its units.
  static llvm::Expected<Profile> open(const llvm::Twine &Path);
  /// These two load every unit, with its notes.
  static llvm::Expected<Profile> read(const llvm::Twine &Path);
  static llvm::Expected<Profile>
  parse(std::unique_ptr<llvm::MemoryBuffer> Buffer);

  /// Checks and decodes the units that have a function whose
  /// UnitInfo::hashName() is wanted.
  llvm::Error load(llvm::function_ref<bool(uint64_t)> IsWanted);

  llvm::ArrayRef<Unit> units() const { return Units; }

  /// The bytes of a file that holds the sum of \p Profiles, which are loaded.
  /// \p Edit, if given, may change each site's sum.
  static std::string merge(llvm::ArrayRef<Profile> Profiles,
                           llvm::function_ref<void(Counters &)> Edit = nullptr);

private:
  static llvm::Expected<Profile>
  open(std::unique_ptr<llvm::MemoryBuffer> Buffer);
  static llvm::Expected<Profile> loadAll(llvm::Expected<Profile> Opened);
  llvm::Error load(Unit &U, bool WithNotes);

  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  std::vector<Unit> Units;
};

/// The evidence in a site's counters.
Evidence getEvidence(const Counters &Counts);

} // namespace muxopt

#endif // MUXOPT_PROFILE_PROFILE_H
