//===- Launcher.cpp - muxopt-cc and muxopt-c++ ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs the matching clang with the plugin, at compile time and at link time.
///
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "BuildCache.h"
#include "muxopt/Driver/Installation.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;
using namespace muxopt;

using Command = std::vector<std::string>;

/// The files besides its sources that an object depends on.
static Command getHiddenInputs(const Arguments &Args,
                               const Installation &Home) {
  Command Files{Home.getPlugin()};
  if (!Args.Profile.empty())
    Files.push_back(Args.Profile);
  if (sys::fs::exists(Args.Library))
    Files.push_back(Args.Library);
  return Files;
}

static void addCompileFlags(Command &Cmd, const Arguments &Args,
                            const Installation &Home) {
  Cmd.push_back("-fpass-plugin=" + Home.getPlugin());
  // This folder may be /usr/include, which must keep its place in the order.
  append_values(Cmd, "-idirafter", Home.getIncludeDir());
  // A plain -mllvm would also reach the assembler, which has no plugin.
  for (const std::string &Option : Args.ForPlugin)
    append_values(Cmd, "-Xclang", "-mllvm", "-Xclang", Option);
  for (const std::string &File : getHiddenInputs(Args, Home))
    append_values(Cmd, "-Xclang", "-fdepfile-entry=" + File);
  // Reports name source lines.
  if (Args.Instruments && !Args.HasDebugInfo)
    Cmd.emplace_back("-gline-tables-only");
}

static void addLinkFlags(Command &Cmd, const Arguments &Args,
                         const Installation &Home) {
  if (Args.Instruments)
    append_values(Cmd, "-Xlinker", Home.getRuntime());
  bool UsesLLD = sys::path::filename(Args.Linker).contains("lld");
  if (Args.UsesLTO && Args.Linker.empty()) {
    Cmd.emplace_back("-fuse-ld=lld");
    UsesLLD = true;
  }
  if (!UsesLLD) {
    if (Args.UsesLTO)
      WithColor::warning(errs(), MUXOPT_TOOL)
          << "only lld can run MuxOpt during LTO; muxes compile as stock\n";
    return;
  }
  // lld parses options before it loads pass plugins, so it is loaded twice.
  Command Flags{"--load-pass-plugin=" + Home.getPlugin(),
                "-mllvm=-load=" + Home.getPlugin()};
  for (const std::string &Option : Args.ForPlugin)
    Flags.push_back("-mllvm=" + Option);
  // ThinLTO has a cache of its own.
  Flags.push_back("-mllvm=-muxopt-cache-key=" +
                  std::to_string(getDigest(getHiddenInputs(Args, Home))));
  for (const std::string &Flag : Flags)
    append_values(Cmd, "-Xlinker", Flag);
}

static int fail(const Twine &Message) {
  WithColor::error(errs(), MUXOPT_TOOL) << Message << "\n";
  return 1;
}

int main(int Argc, const char **Argv) {
  Expected<Arguments> Args =
      Arguments::parse(ArrayRef(Argv, Argc).drop_front());
  if (!Args)
    return fail(toString(Args.takeError()));
  // Build systems identify the compiler from this output, so clang's follows.
  if (is_contained(Args->ForClang, "--version"))
    outs() << MUXOPT_TOOL " (MuxOpt " MUXOPT_VERSION "): ";
  if (is_contained(Args->ForClang, "--help"))
    Arguments::printHelp(outs()
                         << MUXOPT_TOOL ": clang with the MuxOpt plugin\n");
  outs().flush();

  Installation Home(Argv[0]);
  Command Cmd{Installation::getLLVMTool(MUXOPT_CLANG),
              "--start-no-unused-arguments"};
  addCompileFlags(Cmd, *Args, Home);
  Cmd.emplace_back("--end-no-unused-arguments");
  append_range(Cmd, Args->ForClang);
  if (Args->Links)
    addLinkFlags(Cmd, *Args, Home);

  if (Args->Preprocesses && isRunByCache()) {
    if (int Status =
            sys::ExecuteAndWait(Cmd.front(), to_vector_of<StringRef>(Cmd)))
      return Status;
    Error E = appendMarkers(getHiddenInputs(*Args, Home), Args->Output);
    return E ? fail(toString(std::move(E))) : 0;
  }

  std::vector<char *> Pointers;
  for (std::string &Word : Cmd)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  execv(Pointers.front(), Pointers.data());
  return fail("cannot run '" + Cmd.front() + "': " + sys::StrError());
}
