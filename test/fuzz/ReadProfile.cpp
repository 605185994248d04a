//===- ReadProfile.cpp - A libFuzzer target for profiles ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../../tools/muxopt/report/Findings.h"
#include "muxopt/Profile/Matcher.h"

using namespace llvm;
using namespace muxopt;

static void use(StringRef Bytes) {
  std::optional<Profile> P =
      expectedToOptional(Profile::parse(MemoryBuffer::getMemBufferCopy(Bytes)));
  if (!P)
    return;
  for (const Finding &F : getFindings(*P))
    F.getAdvice();
  Matcher M(*P, "muxes.cpp");
  for (const Profile::Unit &U : P->units())
    for (const FunctionInfo &F : U.Info->Functions)
      M.match(F.Name, F.IsLocal, U.Info->Fingerprints);
  cantFail(Profile::parse(MemoryBuffer::getMemBufferCopy(Profile::merge(*P))));
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Bytes(Data, Size);
  use(Bytes);
  // With true checksums, the input gets further. Format 1 has only the one.
  if (Size >= sizeof(format::FileHeader)) {
    const format::FileHeader Header{
        format::Magic, 1, Size, format::getChecksum(Data, sizeof Header, Size)};
    memcpy(Bytes.data(), &Header, sizeof Header);
    use(Bytes);
  }
  return 0;
}
