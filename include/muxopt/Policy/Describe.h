//===- Describe.h - What a report needs to know of a site -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_POLICY_DESCRIBE_H
#define MUXOPT_POLICY_DESCRIBE_H

#include "muxopt/Analysis/Sites.h"

namespace llvm {
class StringSaver;
} // namespace llvm

namespace muxopt {

class MemoryOrder;
class Judge;
class ReadableInfo;

/// Prices and decides the muxes among \p Sites as if there were no profile.
std::vector<MuxInfo> describeMuxes(llvm::Function &F,
                                   llvm::ArrayRef<Site> Sites,
                                   const ReadableInfo &Readable,
                                   MemoryOrder &Order, Judge &J,
                                   llvm::StringSaver &Strings);

} // namespace muxopt

#endif // MUXOPT_POLICY_DESCRIBE_H
