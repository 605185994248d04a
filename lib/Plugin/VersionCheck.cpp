//===- VersionCheck.cpp - Refusing another LLVM ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM's plugin interface has a version of its own that rarely changes, so a
/// clang of another release would load the plugin and crash in its first static
/// constructor. This one runs before them and uses only LLVM's stable C API.
///
//===----------------------------------------------------------------------===//

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

[[gnu::constructor(101)]] static void checkHostVersion() {
  using GetVersion = void(unsigned *, unsigned *, unsigned *);
  unsigned Major = LLVM_VERSION_MAJOR;
  Dl_info Host = {};
  if (auto *Get =
          reinterpret_cast<GetVersion *>(dlsym(RTLD_DEFAULT, "LLVMGetVersion")))
    Get(&Major, nullptr, nullptr);
  else if (dladdr(dlsym(RTLD_DEFAULT, "LLVMContextCreate"), &Host))
    // That function is new in LLVM 16. Before, the library's name tells.
    if (const char *Name = strstr(Host.dli_fname, "libLLVM-"))
      Major = strtoul(strchr(Name, '-') + 1, nullptr, 10);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  fprintf(stderr,
          "error: MuxOpt was built for LLVM %d, but was loaded by LLVM %u\n",
          LLVM_VERSION_MAJOR, Major);
  _exit(1);
}
