//===- Matcher.h - Finding a function's sites in a profile ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_MATCHER_H
#define MUXOPT_PROFILE_MATCHER_H

#include "muxopt/Profile/Profile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace muxopt {

/// Matches sites one by one, so that a profile outlives edits. A function is a
/// sequence of fingerprints; it is aligned with the recorded ones much as a
/// diff aligns lines, long runs first.
class Matcher {
public:
  /// Searches the loaded units. \p Source names the file being compiled.
  Matcher(const Profile &Data, llvm::StringRef Source);

  /// The latest format in which a function is recorded, or 0 if it is not.
  unsigned getFormat(llvm::StringRef Name, bool IsLocal) const;

  /// Whether the profile has a function with just these sites. If not, its
  /// sites may have come from any other, so all units should be loaded.
  bool isUnchanged(llvm::StringRef Name, bool IsLocal,
                   llvm::ArrayRef<uint32_t> Fingerprints) const;

  /// The counters of each site of a function, where there are any.
  std::vector<std::optional<Counters>>
  match(llvm::StringRef Name, bool IsLocal,
        llvm::ArrayRef<uint32_t> Fingerprints);

  /// Of the executions recorded for the functions asked about, the share that
  /// no site has taken. If none of them is recorded, it is all.
  double getLostShare() const;

  /// The flags that those functions were trained with, if any is recorded.
  std::optional<llvm::StringRef> getTrainedFlags() const;

private:
  struct Recorded {
    const Profile::Unit *Unit;
    const FunctionInfo *Function;

    llvm::ArrayRef<uint32_t> fingerprints() const;
    llvm::ArrayRef<Counters> counts() const;
  };
  /// A site of a recorded function.
  using Place = std::pair<unsigned, unsigned>;
  class Alignment;

  llvm::SmallVector<unsigned> findFunctions(llvm::StringRef Name,
                                            bool IsLocal) const;
  void indexEverything();

  llvm::StringRef Source;
  std::vector<Recorded> Functions;
  llvm::StringMap<llvm::SmallVector<unsigned, 1>> ByName;
  /// Long runs of fingerprints that occur just once in the profile.
  llvm::DenseMap<uint64_t, std::optional<Place>> UniqueRuns;
  double Taken = 0, Offered = 0;
  size_t NumUnmatched = 0;
  const Profile::Unit *AnyUnit = nullptr;
};

} // namespace muxopt

#endif // MUXOPT_PROFILE_MATCHER_H
