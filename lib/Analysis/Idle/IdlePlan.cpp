//===- IdlePlan.cpp - How a function skips idle logic ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Idle/IdlePlan.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace muxopt;

/// The runtime is 64-bit code for Linux with glibc.
static bool hasRuntime(const Triple &T) {
  return T.isOSBinFormatELF() && !T.isX32() && !T.isMusl() && !T.isAndroid() &&
         (T.isOSLinux() || T.getOS() == Triple::UnknownOS);
}

/// Whether a profile leaves any hope that tracking is cheaper than the
/// original. If it does, the runtime decides.
static bool mayPay(ArrayRef<Slice> Slices) {
  double Tracked = 0, Original = 0;
  for (const Slice &S : Slices) {
    if (S.HasLoop)
      return true;
    Tracked += S.getExpectedWork();
    Original += S.Work;
  }
  return Tracked * 100 < Original * param::TrainedOriginalPercent;
}

IdlePlan::IdlePlan(Function &F, FunctionAnalysisManager &FAM)
    : IdlePlan(F, FAM, getOptions(F).Instrument) {}

IdlePlan::IdlePlan(Function &F, FunctionAnalysisManager &FAM, bool IsTraining) {
  const Options Opts = getOptions(F);
  const bool IsStressed = Opts.StressMode != Stress::None;
  const unsigned MinSize = IsStressed ? 2 : param::MinSegmentSize;
  if ((F.hasFnAttribute(attr::Options) && !Opts.SkipIdle) ||
      !hasRuntime(F.getParent()->getTargetTriple()) ||
      F.getInstructionCount() < MinSize || F.callsFunctionThatReturnsTwice() ||
      (!IsStressed && F.hasFnAttribute(Attribute::Cold)))
    return;

  Prints =
      std::make_unique<Footprints>(F, FAM.getResult<ScalarEvolutionAnalysis>(F),
                                   FAM.getResult<TargetLibraryAnalysis>(F));
  std::mt19937_64 RNG(Opts.Seed ^ xxh3_64bits(F.getName()));
  unsigned Number = 0;
  for (Segment &Code :
       findSegments(F, *Prints, FAM.getResult<DominatorTreeAnalysis>(F),
                    FAM.getResult<PostDominatorTreeAnalysis>(F), MinSize)) {
    Code.IsInCycle =
        FAM.getResult<CycleAnalysis>(F).getCycle(Code.End->getParent());
    SegmentPlan &Plan = Segments.emplace_back(
        std::move(Code), *Prints, FAM.getResult<TargetIRAnalysis>(F));
    Plan.Suffix = getSegmentSuffix(Number++);
    if (!Plan.Graph.nodes().empty() && Plan.Graph.getBases().areReadable())
      Plan.Slices = IsStressed   ? partitionAtRandom(Plan.Graph, RNG)
                    : IsTraining ? partitionForTraining(Plan.Graph)
                                 : partition(Plan.Graph);
    if (Plan.Slices.empty() ||
        (!IsStressed && !IsTraining && !mayPay(Plan.Slices)))
      Segments.pop_back();
  }
}

void IdlePlan::print(raw_ostream &OS, Function &F) const {
  ModuleSlotTracker Slots(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  auto Print = [&](StringRef Label, const Instruction &I) {
    I.print(OS << Label, Slots);
    OS << '\n';
  };
  for (const SegmentPlan &Plan : Segments) {
    OS << formatv("  segment of {0} instructions\n", Plan.Code.Body.size());
    Print("    ends before", *Plan.Code.End);
    for (const Slice &S : Plan.Slices) {
      OS << formatv("    slice of work {0:f0}", S.Work);
      if (S.Activity)
        OS << formatv(", active in {0:P0} of the runs", *S.Activity);
      OS << '\n';
      for (unsigned N : S.Nodes)
        for (const Instruction *I : Plan.Graph.nodes()[N].Own)
          if (const Footprint &Effects = Prints->get(*I);
              !Plan.Graph.getBases().isTracked(Effects))
            Print("      untracked", *I);
          else if (I->mayWriteToMemory())
            Print("    ", *I);
    }
  }
  if (Prints)
    for (const Instruction &I : instructions(F))
      if (Prints->get(I).Kind == Footprint::Barrier && !I.isTerminator())
        Print("  barrier", I);
}
