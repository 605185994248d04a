//===- MuxAdvisor.cpp - The cost model, under a function's policy ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Choices.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/Operands.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace muxopt;

StringRef Verdict::getAction() const {
  if (Result.Choice == Form::Flat)
    return Before == Form::Flat ? "kept a select" : "flattened a branch";
  return Before == Form::Flat ? "made a branch" : "kept a branch";
}

void Verdict::print(raw_ostream &OS) const {
  OS << *Site
     << formatv("\n    {0} because {1}\n    the condition {2}: {3:P0} true, "
                "{4:P0} missed\n    cycles: {5:f1} as a branch, {6:f1} flat\n",
                getAction(), Result.Reason, Test.Why, Test.Prob, Test.Miss,
                Result.Cycles.BranchCycles, Result.Cycles.FlatCycles);
}

/// TTI does not tell this, so it comes from the scheduling model for `-mtune`.
static double getIssueWidth(const Function &F) {
  static thread_local StringMap<double> Known;
  StringRef CPU = F.getFnAttribute("tune-cpu").getValueAsString();
  if (CPU.empty())
    CPU = F.getFnAttribute("target-cpu").getValueAsString();
  auto [It, IsNew] = Known.try_emplace(CPU, Machine().Width);
  const Triple &TT = F.getParent()->getTargetTriple();
  std::string Error;
  if (const Target *T =
          IsNew ? TargetRegistry::lookupTarget(TT, Error) : nullptr) {
    std::unique_ptr<MCSubtargetInfo> STI(
        T->createMCSubtargetInfo(TT, CPU.empty() ? "generic" : CPU, ""));
    if (STI->getSchedModel().hasInstrSchedModel())
      It->second = STI->getSchedModel().IssueWidth;
  }
  return It->second;
}

static Machine findMachine(const Function &F, const TargetTransformInfo &TTI) {
  const BranchProbability Rare = TTI.getPredictableBranchThreshold().getCompl();
  return {getIssueWidth(F),
          static_cast<double>(TTI.getBranchMispredictPenalty().getValue()),
          static_cast<double>(Rare.getNumerator()) /
              BranchProbability::getDenominator()};
}

MuxAdvisor::MuxAdvisor(Function &F, FunctionAnalysisManager &FAM)
    : LI(FAM.getResult<LoopAnalysis>(F)),
      Paths(FAM.getResult<CriticalPathAnalysis>(F)), Opts(getOptions(F)),
      Rule(getPolicy(F)),
      Target(findMachine(F, FAM.getResult<TargetIRAnalysis>(F))),
      IsHuge(F.getInstructionCount() >= param::HugeFunctionSize),
      RNG(Opts.Seed ^ xxh3_64bits(F.getName())) {}

MuxCosts MuxAdvisor::getContextCosts(const BasicBlock &BB) {
  MuxCosts Costs;
  Costs.InTightLoop = Paths.get(BB);
  // A huge function is taken to be generated code that, outside its loops, runs
  // through once and falls out of the caches.
  Costs.FrontendBound =
      Opts.FrontendBound ? !Costs.InTightLoop : IsHuge && !LI.getLoopFor(&BB);
  // Cycles that are made of gotos are not loops, but they nearly always hold
  // one.
  Costs.NearLoops = !LI.empty();
  return Costs;
}

/// Whether \p Select is `a && r.b` as a value, which has a jump if `r` is a
/// pointer. One that is branched on is split anyway.
static bool isShortCircuitOnField(const SelectInst &Select) {
  return none_of(Select.users(), IsaPred<BranchInst>) &&
         any_of(drop_begin(Select.operand_values()), [](const Value *Side) {
           return mustDependOn(Side, [](const Value *V) {
             return isa<LoadInst>(V) && V->hasOneUse() &&
                    isFieldLoad(*cast<LoadInst>(V));
           });
         });
}

StringRef MuxAdvisor::getReasonToStayFlat(const SelectInst &Select,
                                          const Evidence &E) const {
  const Function &F = *Select.getFunction();
  // A hint on `flag` is no consent to a jump on `flag && secret`.
  const bool IsHinted = E.Source == Evidence::UserHint &&
                        !isa<SelectInst, BinaryOperator>(Select.getCondition());
  // Stress tests of plain IR would otherwise find no select to rewrite.
  const bool IsPlainTest =
      Opts.StressMode != Stress::None && !F.hasFnAttribute(attr::Tracked);
  if (!Opts.BranchOnMasks && !IsHinted && !IsPlainTest && !isChoice(Select))
    return "it may have been written as a mask";
  if (Opts.StressMode != Stress::None)
    return Opts.StressMode == Stress::Flatten ? "of the stress mode" : "";
  if (Rule == Policy::Branchless)
    return "the policy is branchless";
  if (Rule == Policy::Hinted && E.Source == Evidence::Heuristic)
    return "it has no hint";
  // Even a jump that is often missed starts the next cache miss early.
  const LoopCriticalPath *Path = Paths.get(*Select.getParent());
  if (!mayPreferBranch(E) &&
      !(E.Source == Evidence::Profile && Path && Path->hasFarLoad()))
    return "a jump would often be missed";
  if (E.Source != Evidence::Profile && Select.getType()->isIntegerTy(1) &&
      !(IsHinted && isShortCircuitOnField(Select)))
    return "it is logic on flags";
  if (E.isGuess() && F.hasOptSize() && !F.hasFnAttribute(attr::Measured))
    return "the function is optimized for size";
  return "";
}

Decision MuxAdvisor::decide(const MuxCosts &Costs, const Evidence &E,
                            Form Current) {
  const Decision D = muxopt::decide(Costs, E, Target, Current);
  if (Opts.StressMode != Stress::None) {
    const bool IsFlat = Opts.StressMode == Stress::Random
                            ? RNG() % 2
                            : Opts.StressMode == Stress::Flatten;
    return {IsFlat ? Form::Flat : Form::Branch, "of the stress mode", D.Cycles};
  }
  if (Rule == Policy::Branchless)
    return {Form::Flat, "the policy is branchless", D.Cycles};
  if (Rule == Policy::Hinted && E.Source == Evidence::Heuristic)
    return {Current, "it has no hint", D.Cycles};
  return D;
}

void MuxAdvisor::print(raw_ostream &OS, Function &F) {
  OS << formatv(
      "  width {0:f0}, miss penalty {1:f0}, predictable up to {2:P0} missed\n",
      Target.Width, Target.MissPenalty, Target.PredictableMiss);
  for (const BasicBlock &BB : F) {
    const MuxCosts Costs = getContextCosts(BB);
    if (Costs.InTightLoop || Costs.FrontendBound)
      OS << "  " << BB.getNameOrAsOperand()
         << (Costs.InTightLoop ? ": in a tight loop\n" : ": front-end bound\n");
  }
}
