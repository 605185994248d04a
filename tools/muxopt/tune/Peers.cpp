//===- Peers.cpp - The builds that --compare adds -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workbench.h"
#include "muxopt/Driver/Installation.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace muxopt;

/// Continuous mode keeps the counts of a run that the time limit ends.
static Expected<Build> buildWithPGO(Workbench &Bench) {
  Expected<Build> Training = Bench.build(
      "PGO, for training",
      Bench.getStock({"-fprofile-generate", "-fprofile-continuous"}));
  if (!Training)
    return Training;
  const Path Raw = Bench.Scratch / "pgo",
             Merged = Bench.Scratch / "pgo.profdata";
  if (Error E =
          Bench
              .test(*Training, {{"LLVM_PROFILE_FILE", Raw / "%c%p-%m.profraw"}},
                    {"timeout", std::to_string(Bench.TrainSeconds)})
              .takeError())
    return E;
  if (Error E = Job{{Installation::getLLVMTool("llvm-profdata"), "merge", "-o",
                     Merged, Raw}}
                    .check()
                    .takeError())
    return E;
  return Bench.build("PGO",
                     Bench.getStock({"-fprofile-use=" + Merged.string()}));
}

/// BOLT writes its counts only at exit, so it trains on the whole test.
static Expected<Build> buildWithBOLT(Workbench &Bench) {
  if (!Bench.Subject.isVerilated())
    return createStringError("with --build, the program's files are not known");
  Expected<Build> Made = Bench.build(
      "BOLT", Bench.getStock({"-Qunused-arguments", "-Wl,--emit-relocs"}));
  if (!Made)
    return Made;
  const std::string Plain = Made->Simulator,
                    Counts = Bench.Scratch / "bolt.fdata";
  auto Rewrite = [&](const char *Name, const Words &Options) {
    Made->Simulator = Made->Copy.Folder / Name;
    Job Bolt{
        {Installation::getLLVMTool("llvm-bolt"), Plain, "-o", Made->Simulator}};
    append_range(Bolt.Command, Options);
    return Bolt.check().takeError();
  };
  if (Error E = Rewrite("bolt-training",
                        {"-instrument", "-instrumentation-file=" + Counts}))
    return E;
  if (Error E = Bench.test(*Made).takeError())
    return E;
  if (Error E =
          Rewrite("bolt-result", {"-data=" + Counts, "-reorder-blocks=ext-tsp",
                                  "-reorder-functions=cdsort",
                                  "-split-functions", "-split-all-cold"}))
    return E;
  return Made;
}

static Expected<Build> buildWithGCC(Workbench &Bench) {
  auto CC = sys::findProgramByName("gcc"), CXX = sys::findProgramByName("g++");
  if (!CC || !CXX)
    return createStringError("it is not installed");
  return Bench.build("GCC -O3", {*CC, *CXX, {"-O3"}, /*IsGCC=*/true});
}

std::vector<std::pair<std::string, Build>>
muxopt::buildPeers(Workbench &Bench) {
  std::vector<std::pair<std::string, Build>> Peers;
  auto Add = [&](const std::string &Name, Expected<Build> Made) {
    if (Made)
      Peers.emplace_back(Name, *Made);
    else
      WithColor::warning(errs(), "muxopt")
          << "leaving out " << Name << ": " << toString(Made.takeError())
          << "\n";
  };
  for (const char *Level : {"-Os", "-O3"}) {
    Toolchain Tools = Bench.getStock();
    Tools.Flags = {Level};
    Add(std::string("clang ") + Level,
        Bench.build(Twine("clang ") + Level, Tools));
  }
  Add("clang PGO", buildWithPGO(Bench));
  Add("BOLT", buildWithBOLT(Bench));
  Add("GCC -O3", buildWithGCC(Bench));
  return Peers;
}
