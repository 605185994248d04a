//===- Findings.h - What a profile says of each mux -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_REPORT_FINDINGS_H
#define MUXOPT_TOOLS_MUXOPT_REPORT_FINDINGS_H

#include "muxopt/Profile/Profile.h"

namespace muxopt {

/// One mux of the source. Its inlined and unrolled copies are added up if they
/// get the same form; the reason is that of the copy that ran most.
struct Finding {
  std::string Function;
  llvm::StringRef File, Kind;
  uint32_t Line, Column;
  Counters Counts;
  /// Without the profile, and with it.
  Form Default, Chosen;
  llvm::StringRef Reason;
  /// Something other than cost decides the form.
  bool IsBlocked;
  /// In the default form: on misses for a branch, on waiting for a select.
  double CyclesLost;

  /// The share of the commonest outcome.
  double getBias() const;
  double getMissRate() const;
  std::string getLocation() const;
  /// The chosen form and the reason, in words.
  std::string getAdvice() const;
};

llvm::StringRef getName(Form F);

/// The muxes that ran, the most costly first.
std::vector<Finding> getFindings(const Profile &P);

/// Writes one self-contained page. \p Preface is plain text.
void writeHTML(llvm::raw_ostream &OS, llvm::StringRef Title,
               llvm::StringRef Preface, llvm::ArrayRef<Finding> Findings);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_REPORT_FINDINGS_H
