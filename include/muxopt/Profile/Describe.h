//===- Describe.h - Notes on muxes, for reports ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_PROFILE_DESCRIBE_H
#define MUXOPT_PROFILE_DESCRIBE_H

#include "muxopt/Profile/Sites.h"

namespace llvm {
class StringSaver;
} // namespace llvm

namespace muxopt {

/// A note for each mux among \p All, which are sites of \p F.
std::vector<MuxNote> describeMuxes(llvm::Function &F, llvm::ArrayRef<Site> All,
                                   llvm::FunctionAnalysisManager &FAM,
                                   llvm::StringSaver &Strings);

} // namespace muxopt

#endif // MUXOPT_PROFILE_DESCRIBE_H
