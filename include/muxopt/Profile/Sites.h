//===- Sites.h - The places that a profile measures -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_SITES_H
#define MUXOPT_PROFILE_SITES_H

#include "muxopt/Profile/Profile.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class SwitchInst;
} // namespace llvm

namespace muxopt {

struct Site {
  SiteKind Kind;
  /// The branch, switch or value, or a block's first select on a condition.
  llvm::Instruction *Inst;
  /// A hash of the code that computes the site's condition. It leaves out
  /// names, source lines and field offsets, which edits change.
  uint32_t Fingerprint;
};

/// The sites of \p F in program order. Values are listed only \p WithValues.
std::vector<Site> findSites(llvm::Function &F, bool WithValues);

/// The successors of \p Switch, each once. Its Case sites are in this order.
llvm::SmallVector<llvm::BasicBlock *>
getDistinctSuccessors(llvm::SwitchInst &Switch);

} // namespace muxopt

#endif // MUXOPT_PROFILE_SITES_H
