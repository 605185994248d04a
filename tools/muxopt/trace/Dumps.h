//===- Dumps.h - Muxes in LLVM's dumps after each pass --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_TRACE_DUMPS_H
#define MUXOPT_TOOLS_MUXOPT_TRACE_DUMPS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace muxopt {

/// One instruction that chooses.
struct DumpedMux {
  /// 0 if it has none.
  unsigned Line;
  /// "branch", "select", "masked load", "masked store", "cmov" or "cfcmov".
  llvm::StringRef Form;
  bool HasHint;
  std::string Text;
};

/// A function as one pass leaves it.
struct Snapshot {
  /// Such as "SimplifyCFGPass, run 2 of 8".
  std::string Pass;
  bool IsMachineCode;
  std::vector<DumpedMux> Muxes;
};

/// Reads the output of `-print-after-all -print-inst-debug-locs`.
std::vector<Snapshot> readDumps(llvm::StringRef Log, llvm::StringRef Function);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_TRACE_DUMPS_H
