//===- Describe.h - What a report needs to know of a site -----------------===//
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

class MemoryOrder;
class MuxAdvisor;
class ReadableInfo;

/// Prices and decides the muxes among \p Sites as if there were no profile.
std::vector<MuxInfo> describeMuxes(llvm::Function &F,
                                   llvm::ArrayRef<Site> Sites,
                                   const ReadableInfo &Readable,
                                   MemoryOrder &Order, MuxAdvisor &Advisor,
                                   llvm::StringSaver &Strings);

} // namespace muxopt

#endif // MUXOPT_PROFILE_DESCRIBE_H
