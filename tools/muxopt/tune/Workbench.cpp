//===- Workbench.cpp - Building and testing a project many ways -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workbench.h"
#include "muxopt/Driver/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace muxopt;

void Workbench::say(const Twine &Step) const {
  const std::chrono::duration<double> Elapsed =
      std::chrono::steady_clock::now() - Start;
  errs() << formatv("[{0,4:F0} s] {1}\n", Elapsed.count(), Step.str());
}

Toolchain Workbench::getStock(const Words &More) const {
  Toolchain Tools{Installation::getLLVMTool("clang"),
                  Installation::getLLVMTool("clang++")};
  if (Subject.isVerilated())
    Tools.Flags = {MUXOPT_MODEL_LEVEL};

  append_range(Tools.Flags, More);
  return Tools;
}

Toolchain Workbench::getMuxOpt(const std::string &Flag) const {
  Toolchain Tools{Home.getTool("muxopt-cc"), Home.getTool("muxopt-c++"),
                  getStock({Flag}).Flags};
  if (SkipsMasked)
    Tools.Flags.insert(Tools.Flags.end(),
                       {MUXOPT_MODEL_FLAG, "-fmux-skip-masked"});
  if (Subject.isVerilated())
    Tools.Flags.emplace_back("-fmux-skip-idle");
  return Tools;
}

Expected<Build> Workbench::build(const Twine &Name, const Toolchain &Tools) {
  say("building with " + Name);
  return Subject.build(Tools, Home, Scratch,
                       Scratch / ("build" + utostr(NumBuilds++)));
}

Expected<Behaviour> Workbench::test(const Build &Made, const Environment &Env,
                                    const Words &Wrapper) const {
  const Path Root = Scratch / "run";
  Expected<std::vector<Job>> Jobs = Subject.prepareTest(Made, Scratch, Root);
  if (!Jobs)
    return Jobs.takeError();
  for (Job &J : *Jobs) {
    J.Env.insert(Env.begin(), Env.end());
    J.Command.insert(J.Command.begin(), Wrapper.begin(), Wrapper.end());
  }
  return Behaviour::observe(*Jobs, Root, Ignored);
}
