//===- Confinement.h - Read-only files for child processes ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_TOOLS_MUXOPT_CONFINEMENT_H
#define MUXOPT_TOOLS_MUXOPT_CONFINEMENT_H

#include "Files.h"
#include "llvm/ADT/ArrayRef.h"

namespace muxopt {

/// Gets the right to call confineThread(), and says whether the system gives
/// it. No other thread may be running.
bool enableConfinement();

/// Makes every file outside the folders \p Writable read-only, for the calling
/// thread and the programs that it starts.
std::error_code confineThread(llvm::ArrayRef<Path> Writable);

} // namespace muxopt

#endif // MUXOPT_TOOLS_MUXOPT_CONFINEMENT_H
