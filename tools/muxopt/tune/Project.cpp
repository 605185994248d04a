//===- Project.cpp - A program that can be built and tested ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project.h"
#include "muxopt/Driver/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace muxopt;
namespace fs = std::filesystem;

/// Writes scripts that stand in for every usual name of a compiler, so that a
/// build gets \p Tools however it looks for one.
static Error writeCompilers(const Toolchain &Tools, const Installation &Home,
                            const Path &Folder) {
  std::error_code EC;
  fs::create_directories(Folder, EC);
  for (StringRef Name : {"cc", "gcc", "clang", "c++", "g++", "clang++"}) {
    std::string Script = "#!/bin/sh\n";
    // The other toolchains need <muxopt/hints.h> too.
    Script += R"(export CPATH="${CPATH:+$CPATH:}")" +
              quoteForShell(Home.getIncludeDir()) + "\n";
    if (!Tools.IsGCC)
      // Verilator's makefile may have been configured for GCC.
      Script +=
          R"(for a; do shift; [ "$a" = -fcoroutines ] && a=-std=gnu++20; set -- "$@" "$a"; done)"
          "\n";
    Script += "exec " +
              quoteForShell(Name.ends_with("++") ? Tools.CXX : Tools.CC) +
              R"( "$@")";
    for (const std::string &Flag : Tools.Flags)
      Script += " " + quoteForShell(Flag);
    if (Error E =
            writeFile(Folder / Name.str(), Script + "\n", /*IsProgram=*/true))
      return E;
  }
  return checkFile(Folder, EC);
}

/// The model's prefix, such as `Vtop`.
static Expected<std::string> findPrefix(const Path &Folder) {
  Words Prefixes;
  std::error_code EC;
  for (fs::directory_iterator It(Folder, EC);
       !EC && It != fs::directory_iterator(); It.increment(EC)) {
    const std::string Name = It->path().filename();
    if (StringRef Prefix = Name; Prefix.consume_back("_classes.mk"))
      Prefixes.emplace_back(Prefix);
  }
  if (Prefixes.size() == 1)
    return Prefixes.front();
  if (Prefixes.empty())
    return createStringError("'" + Folder.string() +
                             "' has no makefile from Verilator; for other "
                             "builds, use --build and --run");
  return createStringError("'" + Folder.string() + "' holds several models (" +
                           join(Prefixes, ", ") +
                           "); verilate one into a folder of its own");
}

/// Makes the copied makefile link \p Simulator, wherever `-o` had pointed it.
static Error redirectTarget(const Path &Makefile,
                            const std::string &Simulator) {
  auto Buffer = MemoryBuffer::getFile(Makefile.c_str());
  if (!Buffer)
    return checkFile(Makefile, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  StringRef Target = Text.split("\ndefault: ").second.split('\n').first.trim();
  const std::string Rule = ("\n" + Target + ": $(VK_USER_OBJS)").str();
  if (!Text.contains(Rule))
    return createStringError(
        "'" + Makefile.filename().string() +
        "' builds a library, not a simulator; verilate with --exe or --binary, "
        "or use --build and --run");
  auto [Before, After] = Text.split(Rule);
  // It may be a link to a file that was not copied.
  std::error_code EC;
  if (fs::remove(Makefile, EC); EC)
    return checkFile(Makefile, EC);
  return writeFile(
      Makefile,
      (Before + "\n" + Simulator + ": $(VK_USER_OBJS)" + After).str());
}

static bool isBuildProduct(const Path &File) {
  return is_contained({".o", ".a", ".d", ".gch"}, File.extension()) ||
         StringRef(File.c_str()).ends_with("__ALL.cpp");
}

static Expected<Build> buildModel(const Path &Original, const Toolchain &Tools,
                                  const Installation &Home,
                                  const ScratchFolder &Scratch,
                                  const Path &Tree, const Path &Compilers) {
  Expected<std::string> Prefix = findPrefix(Original);
  if (!Prefix)
    return Prefix.takeError();
  Expected<Workspace> Copy =
      Workspace::create({}, Original, Scratch, Tree, [&](const Path &File) {
        return isBuildProduct(File) || File.filename() == *Prefix ||
               File.filename() == MUXOPT_MODEL_LIBRARY;
      });
  if (!Copy)
    return Copy.takeError();
  if (Error E = redirectTarget(Copy->Folder / (*Prefix + ".mk"), *Prefix))
    return E;
  // Verilator's makefile puts OPT_FAST on the hot files alone.
  Words Fast;
  copy_if(Tools.Flags, std::back_inserter(Fast), [](StringRef Flag) {
    return Flag.starts_with("-O") || Flag == MUXOPT_MODEL_FLAG;
  });
  Job Make = Copy->getJob(
      {"make", "-j" + utostr(hardware_concurrency().compute_thread_count()),
       "-f", *Prefix + ".mk", "-f", Home.getVerilatorMakefile(), *Prefix,
       "CXX=" + (Compilers / "c++").string(), "OPT_FAST=" + join(Fast, " "),
       "OBJCACHE="});
  if (Tools.IsGCC)
    Make.Command.emplace_back("MUXOPT_CLANG_FLAGS=");
  // The makefile keeps this flag from the bench.
  constexpr StringLiteral SkipIdle = "-fmux-skip-idle";
  Make.Command.push_back("MUXOPT_SKIP_IDLE=" +
                         utostr(is_contained(Tools.Flags, SkipIdle)));
  Toolchain Rest = Tools;
  erase_if(Rest.Flags, [&](const std::string &Flag) {
    return is_contained(Fast, Flag) || Flag == SkipIdle;
  });
  if (Error E = writeCompilers(Rest, Home, Compilers))
    return E;
  if (Error E = Make.check().takeError())
    return E;
  return Build{*Copy, Copy->Folder / *Prefix};
}

Expected<Build> Project::build(const Toolchain &Tools, const Installation &Home,
                               const ScratchFolder &Scratch,
                               const Path &Root) const {
  const Path Tree = Root / "tree", Compilers = Root / "bin";
  if (isVerilated())
    return buildModel(ModelFolder, Tools, Home, Scratch, Tree, Compilers);

  // A configured CMake folder would go on building in the user's own.
  std::error_code EC;
  Expected<Workspace> Copy =
      Workspace::create({}, RunFolder, Scratch, Tree, [&](const Path &File) {
        return File == OutputFolder || File.filename() == "CMakeCache.txt" ||
               exists(File / "CMakeCache.txt", EC) ||
               exists(File / "meson-private", EC);
      });
  if (!Copy)
    return Copy.takeError();
  // Objects from an earlier build must look out of date.
  forEachFile(Tree, [&](const Path &File) {
    if (isBuildProduct(File))
      last_write_time(
          File, last_write_time(File, EC) - std::chrono::hours(24 * 365 * 20),
          EC);
  });
  if (Error E = writeCompilers(Tools, Home, Compilers))
    return E;
  const std::string CC = Compilers / "cc", CXX = Compilers / "c++";
  const Job Shell = Copy->getJob(
      {"sh", "-c", R"(PATH="$0:$PATH"; )" + BuildCommand, Compilers},
      {{"CC", CC},
       {"CXX", CXX},
       {"MAKEFLAGS", formatv("CC={0} CXX={1} LINK={1}", CC, CXX)},
       {"CCACHE_DISABLE", "1"}});
  if (Error E = Shell.check().takeError())
    return E;
  return Build{*Copy, {}};
}

Expected<std::vector<Job>> Project::prepareTest(const Build &Made,
                                                const ScratchFolder &Scratch,
                                                const Path &Root) const {
  Expected<Workspace> Copy = Workspace::create(
      isVerilated() ? Workspace() : Made.Copy, RunFolder, Scratch, Root,
      [&](const Path &File) {
        return isVerilated() && (File == ModelFolder || File == OutputFolder);
      });
  if (!Copy)
    return Copy.takeError();

  std::vector<Job> Jobs;
  Environment Env;
  if (isVerilated()) {
    // Every build's simulator runs under one name, which a test may print.
    const Path Simulator = Root / ".muxopt-simulator";
    std::error_code EC;
    fs::create_symlink(Made.Simulator, Simulator, EC);
    Env["MUXOPT_SIM"] = Simulator;
    if (RunCommands.empty()) {
      Jobs.push_back(Copy->getJob({Simulator}, Env));
      append_range(Jobs.back().Command, Arguments);
    }
  }
  for (const std::string &Command : RunCommands)
    Jobs.push_back(Copy->getJob({"sh", "-c", Command}, Env));
  return Jobs;
}
