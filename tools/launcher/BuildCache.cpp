//===- BuildCache.cpp - Keeping ccache honest -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuildCache.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

bool muxopt::isRunByCache() { return sys::Process::GetEnv("CCACHE_DISABLE").has_value(); }

Error muxopt::appendMarkers(ArrayRef<std::string> Files, StringRef Output) {
  std::error_code EC;
  raw_fd_ostream OS(Output.empty() ? "-" : Output, EC, sys::fs::OF_Append);
  if (EC)
    return createFileError(Output, EC);
  for (const std::string &File : Files) {
    auto Buffer = MemoryBuffer::getFile(File, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!Buffer)
      return createFileError(File, Buffer.getError());
    const uint64_t Digest = xxh3_64bits((*Buffer)->getBuffer());
    // A line number has 31 bits.
    for (unsigned Shift : {0, 31})
      OS << "# " << (Digest >> Shift & INT32_MAX) << " \"" << File << "\"\n";
  }
  return Error::success();
}
