//===- Debug.cpp - Bisection, statistics and debug output -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A release build of LLVM has no `-debug-only`, and its `-stats` prints
/// nothing. The options here stand in for both in a MuxOpt that is built with
/// assertions.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Support/Debug.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DebugCounter.h"

using namespace llvm;

DEBUG_COUNTER(Rewrites, "muxopt-rewrite", "Controls which rewrites are made");

bool muxopt::mayRewrite() { return DebugCounter::shouldExecute(Rewrites); }

#ifndef NDEBUG
static cl::opt<std::string>
    DebugOnly("muxopt-debug-only", cl::Hidden, cl::value_desc("pass"),
              cl::desc("Print the debug output of one of MuxOpt's passes"),
              cl::callback([](const std::string &Pass) {
                DebugFlag = true;
                setCurrentDebugType(Pass.c_str());
              }));

static cl::opt<bool>
    Stats("muxopt-stats", cl::Hidden,
          cl::desc("Print MuxOpt's statistics for each module"),
          cl::callback([](const bool &IsOn) {
            if (IsOn)
              EnableStatistics(/*DoPrintOnExit=*/false);
          }));

void muxopt::printStatisticsIfAsked() {
  if (Stats)
    PrintStatistics(errs());
}
#else
void muxopt::printStatisticsIfAsked() {}
#endif
