//===- Main.cpp - The muxopt tool -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Files.h"
#include "muxopt/Driver/Installation.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace llvm;
using namespace muxopt;

cl::OptionCategory &muxopt::getCategory() {
  static cl::OptionCategory Category("muxopt options");
  return Category;
}

static Error dispatch(const Installation &Home, ArrayRef<std::string> Rest) {
  if (TraceCommand)
    return trace(Home, Rest);
  if (TuneCommand)
    return tune(Home, Rest);
  if (!Rest.empty())
    return createStringError("only trace and tune take arguments after '--'");
  if (ReportCommand)
    return report();
  if (MergeCommand)
    return merge();
  return createStringError(
      "give a command: report, merge, trace or tune; see --help");
}

int main(int Argc, const char **Argv) {
  InitLLVM Init(Argc, Argv);
  // A write past the limit on file size fails like any other. Children would
  // inherit SIG_IGN, but do not inherit a handler.
  std::signal(SIGXFSZ, [](int) {});
  const char **Dashes = std::find(Argv, Argv + Argc, StringRef("--"));
  if (is_contained(make_range(Argv, Dashes), StringRef("--version"))) {
    outs() << "muxopt " MUXOPT_VERSION " for LLVM " LLVM_VERSION_STRING "\n";
    return 0;
  }
  cl::HideUnrelatedOptions(getCategory());
  cl::ParseCommandLineOptions(
      static_cast<int>(Dashes - Argv), Argv,
      "Explains and tunes the choice between branch and cmov\n");
  std::vector<std::string> Rest(std::min(Dashes + 1, Argv + Argc), Argv + Argc);
  Error Result = dispatch(Installation(Argv[0]), Rest);
  if (Error E = joinErrors(std::move(Result), flushStandardOutput())) {
    WithColor::error(errs(), "muxopt") << toString(std::move(E)) << "\n";
    return 1;
  }
  return 0;
}
