//===- Profile.h - Profiles in memory -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_PROFILE_H
#define MUXOPT_PROFILE_PROFILE_H

#include "muxopt/Cost/Decision.h"
#include "muxopt/Profile/Format.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>
#include <vector>

namespace muxopt {

using format::Counters;

enum class SiteKind : uint8_t {
  Branch,
  Select,
  Switch,
  /// One successor of the switch before it.
  Case,
  /// An integer that lets work be skipped when it is constant.
  Value,
};

inline bool isMux(SiteKind Kind) { return Kind <= SiteKind::Switch; }

/// What the compiler knew of a mux, so that a report needs only the profile.
struct MuxInfo {
  llvm::StringRef File;
  uint32_t Line = 0, Column = 0;
  MuxCosts Costs;
  /// The form that it gets without a profile.
  Form Default = Form::Branch;
  /// Why no profile can change that form, or empty.
  llvm::StringRef Fixed;
};

struct FunctionInfo {
  llvm::StringRef Name;
  bool IsLocal = false;
  Machine Target;
  /// Its sites are these of the unit's.
  uint32_t FirstSite = 0, NumSites = 0;
};

/// One compiled file. Its strings belong to whoever made it.
struct UnitInfo {
  llvm::StringRef Source;
  /// The compile flags that decide which sites there are.
  llvm::StringRef Flags;
  std::vector<FunctionInfo> Functions;
  /// For each site. The shape is a hash of the code around it.
  std::vector<SiteKind> Kinds;
  std::vector<uint32_t> Fingerprints;
  /// For each site that is a mux.
  std::vector<MuxInfo> Muxes;

  /// A format::UnitHeader and the description that follows it.
  std::string encode() const;
  static llvm::Expected<UnitInfo> decode(llvm::StringRef Description,
                                         uint32_t NumSites);
};

/// A checked profile file.
class Profile {
public:
  struct Unit {
    format::UnitHeader Header;
    llvm::StringRef Description;
    llvm::ArrayRef<Counters> Counts;
    UnitInfo Info;
  };

  /// Errors name the file and the cause.
  static llvm::Expected<Profile> read(const llvm::Twine &Path);
  static llvm::Expected<Profile>
  parse(std::unique_ptr<llvm::MemoryBuffer> Buffer);

  llvm::ArrayRef<Unit> units() const { return Units; }

  /// The bytes of a file that holds the sum of \p Profiles.
  static std::string merge(llvm::ArrayRef<Profile> Profiles);

private:
  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  std::vector<Unit> Units;
};

/// The evidence in a site's counters.
Evidence getEvidence(const Counters &Counts);

} // namespace muxopt

#endif // MUXOPT_PROFILE_PROFILE_H
