//===- Activity.h - What keeps a model busy -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_REPORT_ACTIVITY_H
#define MUXOPT_TOOLS_MUXOPT_REPORT_ACTIVITY_H

#include "muxopt/Profile/Profile.h"

namespace muxopt {

/// What training has seen of the slices of a build with `-fmux-skip-idle`.
struct Activity {
  /// The share of the tracked code's work that was in idle slices.
  double IdleShare;

  struct Module {
    /// Its path in the design, such as `soc.tile[0].u_core`.
    std::string Name;
    /// Its share of the work that was not idle, with that of its submodules.
    double Share;
  };
  /// Each module comes before its submodules, and the busier of two first. The
  /// names are read from Verilator's C++, so there are none if that is gone.
  std::vector<Module> Modules;

  /// Nothing if no slice has been measured.
  static std::optional<Activity> find(const Profile &P);
  void print(llvm::raw_ostream &OS) const;
};

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_REPORT_ACTIVITY_H
