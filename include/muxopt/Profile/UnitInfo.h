//===- UnitInfo.h - The description of one compiled file ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *site* is a place whose behaviour training measures. Its *fingerprint* is
/// a hash of the code around it, by which a later compile finds it again.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_UNITINFO_H
#define MUXOPT_PROFILE_UNITINFO_H

#include "muxopt/Cost/Estimate.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace muxopt {

enum class SiteKind : uint8_t {
  Branch,
  Select,
  Switch,
  /// One successor of the switch before it.
  Case,
  /// An integer that lets work be skipped when it is constant.
  Value,
  /// Whether a slice was awake, each time that its segment was tracked. A
  /// segment's slices are listed as a function of their own.
  Slice,
  /// Whether a load that a mux steers missed a model of the nearer caches.
  /// These come last in their function.
  Load,
};

inline bool isMux(SiteKind Kind) { return Kind <= SiteKind::Switch; }

/// What the compiler would decide for a mux, whatever is measured. Only reports
/// read this. It is in cycles and words, so it holds for any cost model.
struct MuxNote {
  llvm::StringRef File;
  uint32_t Line = 0, Column = 0;
  /// A predicted branch that is true and one that is false, what a miss adds,
  /// and the flat form.
  double TrueCycles = 0, FalseCycles = 0, MissCycles = 0, FlatCycles = 0;
  /// The form that it gets without a profile.
  Form Default = Form::Branch;
  /// Why no profile can change that form, or empty.
  llvm::StringRef Blocker = "";
  /// The reasons that are given if a profile picks each form.
  llvm::StringRef BranchReason = "", FlatReason = "";

  Estimate getCycles(const Evidence &E) const {
    return {(E.Prob * TrueCycles) + ((1 - E.Prob) * FalseCycles) +
                (E.Miss * MissCycles),
            FlatCycles};
  }
  Form choose(const Evidence &E) const {
    if (!Blocker.empty())
      return Default;
    return getCycles(E).BranchCycles < FlatCycles ? Form::Branch : Form::Flat;
  }
};

/// Only reports read this.
struct SliceNote {
  uint32_t Work = 0;
  /// Where some of its code is in the source, the stores first.
  llvm::StringRef File;
  std::vector<uint32_t> Lines;
};

struct FunctionInfo {
  llvm::StringRef Name;
  bool IsLocal = false;
  /// Its sites are these of the unit's.
  uint32_t FirstSite = 0, NumSites = 0;
};

/// Its strings belong to whoever made it.
struct UnitInfo {
  /// The format that it was read from.
  unsigned Format = 0;
  llvm::StringRef Source;
  /// The compile flags that decide which sites there are.
  llvm::StringRef Flags;
  std::vector<FunctionInfo> Functions;
  /// For each site.
  std::vector<SiteKind> Kinds;
  std::vector<uint32_t> Fingerprints;
  /// For each site that is a mux.
  std::vector<MuxNote> Notes;
  /// For each site that is a slice.
  std::vector<SliceNote> Slices;

  /// A format::UnitHeader and the description that follows it.
  std::string encode() const;
  /// Reads a description in any format.
  static llvm::Expected<UnitInfo> decode(llvm::StringRef Description,
                                         uint32_t NumSites, bool WithNotes);

  static uint64_t hashName(llvm::StringRef Function);
  /// Whether a description may have a function whose hashName() is wanted.
  /// Reads only its index.
  static bool mayHave(llvm::StringRef Description,
                      llvm::function_ref<bool(uint64_t)> IsWanted);
};

} // namespace muxopt

#endif // MUXOPT_PROFILE_UNITINFO_H
