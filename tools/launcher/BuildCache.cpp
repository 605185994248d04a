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

bool muxopt::isRunByCache() {
  return sys::Process::GetEnv("CCACHE_DISABLE").has_value();
}

uint64_t muxopt::getDigest(ArrayRef<std::string> Files) {
  uint64_t Digest = 0;
  // The compiler reports a file that cannot be read.
  for (const std::string &File : Files)
    if (auto Buffer = MemoryBuffer::getFile(File, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false))
      Digest = rotl(Digest, 1) ^ xxh3_64bits((*Buffer)->getBuffer());
  return Digest;
}

Error muxopt::appendMarkers(ArrayRef<std::string> Files, StringRef Output) {
  std::error_code EC;
  raw_fd_ostream OS(Output.empty() ? "-" : Output, EC, sys::fs::OF_Append);
  if (EC)
    return createFileError(Output, EC);
  for (const std::string &File : Files) {
    const uint64_t Digest = getDigest(File);
    // A line number has 31 bits.
    for (unsigned Shift : {0, 31})
      OS << "# " << (Digest >> Shift & INT32_MAX) << " \"" << File << "\"\n";
  }
  return Error::success();
}
