//===- Describe.cpp - What a report needs to know of a site ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Describe.h"
#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/ConditionEvidence.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Analysis/SelectPlan.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/RuntimeData.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace muxopt;

static void locate(const Instruction &I, MuxNote &Note, StringSaver &Strings) {
  const DILocation *Loc = I.getDebugLoc();
  if (const auto *Cond = dyn_cast<Instruction>(I.getOperand(0));
      (!Loc || !Loc->getLine()) && Cond && Cond->getDebugLoc())
    Loc = Cond->getDebugLoc();
  if (!Loc)
    return;
  Note.File = Strings.save(getSourcePath(*Loc->getScope()));
  Note.Line = Loc->getLine();
  Note.Column = Loc->getColumn();
}

/// The estimate is linear in the evidence, so three points of it give all.
static MuxNote makeNote(const MuxCosts &Costs, const Machine &Target,
                        Form Current, Form Default, StringRef Blocker) {
  auto At = [&](double Prob, double Miss) {
    return estimate(Costs, Evidence::measured(Prob, Miss), Target, Current);
  };
  MuxNote Note;
  // Only differences matter, and these keep every number positive.
  Note.TrueCycles = At(1, 0).BranchCycles + Costs.NestedCycles;
  Note.FalseCycles = At(0, 0).BranchCycles + Costs.NestedCycles;
  Note.FlatCycles = At(0, 0).FlatCycles + Costs.NestedCycles;
  Note.MissCycles = At(0, 1).BranchCycles - At(0, 0).BranchCycles;
  Note.Default = Default;
  Note.Blocker = Blocker;
  Note.BranchReason = getReasonByCost(Costs, Form::Branch);
  Note.FlatReason = getReasonByCost(Costs, Form::Flat);
  return Note;
}

/// Describes every select of \p BB, as one of the mux that it would be in.
static void describeSelects(BasicBlock &BB, FunctionAnalysisManager &FAM,
                            DenseMap<const Instruction *, MuxNote> &Notes) {
  Function &F = *BB.getParent();
  auto &Advisor = FAM.getResult<MuxAdvisorAnalysis>(F);
  SelectPlan Plan(BB, FAM.getResult<MemoryOrderAnalysis>(F));
  Plan.Muxes.group(
      [](SelectInst &S) { return S.getCondition()->getType()->isIntegerTy(); });
  for (const SelectMux &Mux : Plan.Muxes.muxes())
    Plan.Tests[Mux.Cond] =
        getEvidence(*Mux.getSelects().front(), FAM.getResult<LoopAnalysis>(F),
                    Advisor.getContextCosts(BB).FrontendBound);
  const std::vector<MuxCosts> Costs = Plan.price(FAM);
  for (auto [Mux, C] : zip_equal(Plan.Muxes.muxes(), Costs))
    for (const SelectInst *Select : Mux.getSelects()) {
      const Evidence &E = Plan.Tests[Mux.Cond];
      const Form Default = Advisor.getReasonToStayFlat(*Select, E).empty()
                               ? Advisor.decide(C, E, Form::Flat).Choice
                               : Form::Flat;
      Notes[Select] = makeNote(
          C, Advisor.getMachine(), Form::Flat, Default,
          Advisor.getReasonToStayFlat(*Select, Evidence::measured(0, 0)));
    }
}

std::vector<MuxNote> muxopt::describeMuxes(Function &F, ArrayRef<Site> All,
                                           FunctionAnalysisManager &FAM,
                                           StringSaver &Strings) {
  const auto &Branches = FAM.getResult<BranchMuxAnalysis>(F);
  const auto &Plan = FAM.getResult<BranchPlanAnalysis>(F);
  const Machine &Target = FAM.getResult<MuxAdvisorAnalysis>(F).getMachine();
  DenseMap<const Instruction *, MuxNote> Selects;
  SmallPtrSet<const BasicBlock *, 16> Described;

  std::vector<MuxNote> Notes;
  for (const Site &S : All) {
    if (!isMux(S.Kind))
      continue;
    BasicBlock *BB = S.Inst->getParent();
    MuxNote Note;
    if (S.Kind == SiteKind::Select) {
      if (Described.insert(BB).second)
        describeSelects(*BB, FAM, Selects);
      Note = Selects.lookup_or(
          S.Inst, makeNote({}, Target, Form::Flat, Form::Flat,
                           isa<SelectInst>(S.Inst)
                               ? "it is part of a larger mux"
                               : "it is arithmetic on a comparison"));
    } else if (ArrayRef<unsigned> Here = Branches.getMuxesAt(BB);
               !Here.empty() && Branches.muxes()[Here.front()].RemovesJump) {
      const BranchPlan::Entry &Entry = Plan[Here.front()];
      Note =
          makeNote(Entry.Costs, Target, Form::Branch, Entry.Result.Choice, "");
    } else {
      Note =
          makeNote({}, Target, Form::Flat, Form::Branch, Plan.getBlocker(*BB));
    }
    if (Note.Blocker.empty() && getHint(*S.Inst) != Hint::None)
      Note.Blocker = "the source has a hint";
    locate(*S.Inst, Note, Strings);
    Notes.push_back(Note);
  }
  return Notes;
}
