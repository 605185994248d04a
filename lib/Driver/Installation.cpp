//===- Installation.cpp - Where MuxOpt's files are ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Driver/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace muxopt;

Installation::Installation(const char *Argv0) {
  static int Anchor = 0;
  std::string Self = sys::fs::getMainExecutable(Argv0, &Anchor);
  Prefix = sys::path::parent_path(sys::path::parent_path(Self));
}

std::string Installation::getLLVMTool(const std::string &Name) {
  return sys::Process::GetEnv("MUXOPT_LLVM_BIN").value_or(MUXOPT_LLVM_BIN) +
         "/" + Name;
}
