//===- Sites.h - The places that a profile measures -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sites are found in the IR as LLVM's optimizer leaves it, before any of
/// MuxOpt's rewrites, so that a change to those spoils no saved profile.
///
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_SITES_H
#define MUXOPT_PROFILE_SITES_H

#include "muxopt/IR/Pass.h"
#include "muxopt/Profile/UnitInfo.h"
#include "llvm/ADT/TinyPtrVector.h"

namespace llvm {
class LoopInfo;
class SwitchInst;
} // namespace llvm

namespace muxopt {

struct Site {
  SiteKind Kind;
  /// The branch, switch, value or select. In an innermost loop an
  /// ImplicitSelect counts as a select too.
  llvm::Instruction *Inst;
  /// It leaves out names, source lines and field offsets, which edits change.
  uint32_t Fingerprint;
  /// For a select, all those of its block that make the same test.
  llvm::TinyPtrVector<llvm::Instruction *> Selects = {};
};

/// The sites of a function, in program order.
class Sites : public std::vector<Site> {
public:
  /// Values are listed only \p WithValues.
  Sites(llvm::Function &F, const llvm::LoopInfo &LI, bool WithValues);
  Sites(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  void print(llvm::raw_ostream &OS, llvm::Function &F) const;
};

using SiteAnalysis = FunctionAnalysis<Sites>;

/// The successors of \p Switch, each once. Its Case sites are in this order.
llvm::SmallVector<llvm::BasicBlock *>
getDistinctSuccessors(llvm::SwitchInst &Switch);

/// Whether training may record \p F.
bool canProfile(const llvm::Function &F);

/// The name under which a profile records \p F.
llvm::StringRef getProfileName(const llvm::Function &F);

/// What can be seen here of the flags that change which sites there are.
std::string describeFlags(const llvm::Module &M, const Options &Opts);

} // namespace muxopt

#endif // MUXOPT_PROFILE_SITES_H
