//===- Describe.cpp - What a report needs to know of a site ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Describe.h"
#include "muxopt/Analysis/BranchPlan.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/Analysis/SelectPlan.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace muxopt;

static void locate(const Instruction &I, MuxInfo &Info, StringSaver &Strings) {
  const DILocation *Loc = I.getDebugLoc();
  if (const auto *Cond = dyn_cast<Instruction>(I.getOperand(0));
      (!Loc || !Loc->getLine()) && Cond && Cond->getDebugLoc())
    Loc = Cond->getDebugLoc();
  if (!Loc)
    return;
  SmallString<128> Path(Loc->getFilename());
  sys::path::make_absolute(Loc->getDirectory(), Path);
  Info.File = Strings.save(Path.str());
  Info.Line = Loc->getLine();
  Info.Column = Loc->getColumn();
}

/// Describes every select of \p BB, as one of the mux that it would be in.
static void describeSelects(BasicBlock &BB, MemoryOrder &Order,
                            MuxAdvisor &Advisor,
                            DenseMap<const Instruction *, MuxInfo> &Infos) {
  SelectMuxes Muxes(BB, Order);
  Muxes.group(
      [](SelectInst &S) { return S.getCondition()->getType()->isIntegerTy(); });
  std::vector<Evidence> Tests;
  for (const SelectMux &Mux : Muxes.muxes())
    Tests.push_back(Advisor.getEvidence(*Mux.getSelects().front()));
  std::vector<MuxCosts> Costs = priceSelects(Muxes, Tests, Advisor);
  for (auto [Mux, C, E] : zip_equal(Muxes.muxes(), Costs, Tests))
    for (const SelectInst *Select : Mux.getSelects()) {
      MuxInfo &Info = Infos[Select];
      Info.Costs = C;
      Info.Default = Advisor.getReasonToStayFlat(*Select, E).empty()
                         ? Advisor.decide(C, E, Form::Flat).Choice
                         : Form::Flat;
      Info.Fixed =
          Advisor.getReasonToStayFlat(*Select, {0, 0, Evidence::Profile, ""});
    }
}

std::vector<MuxInfo> muxopt::describeMuxes(Function &F, ArrayRef<Site> Sites,
                                           const ReadableInfo &Readable,
                                           MemoryOrder &Order,
                                           MuxAdvisor &Advisor,
                                           StringSaver &Strings) {
  BranchMuxes Branches(F, Order);
  BranchPlan Plan(Branches, Readable, Advisor);
  DenseMap<const Instruction *, MuxInfo> Selects;
  const BasicBlock *Described = nullptr;

  std::vector<MuxInfo> Infos;
  for (const Site &S : Sites) {
    if (!isMux(S.Kind))
      continue;
    BasicBlock *BB = S.Inst->getParent();
    MuxInfo Info;
    if (S.Kind == SiteKind::Select) {
      if (std::exchange(Described, BB) != BB)
        describeSelects(*BB, Order, Advisor, Selects);
      Info = Selects.lookup_or(
          S.Inst,
          MuxInfo{"", 0, 0, {}, Form::Flat, "it is part of a larger mux"});
    } else if (ArrayRef<unsigned> Here = Branches.getMuxesAt(BB);
               !Here.empty() && Branches.muxes()[Here.front()].RemovesJump) {
      Info.Costs = Plan[Here.front()].Costs;
      Info.Default = Plan[Here.front()].Verdict.Choice;
    } else {
      Info.Fixed = Plan.getBlocker(*BB);
    }
    if (Info.Fixed.empty() && getHint(*S.Inst) != Hint::None)
      Info.Fixed = "the source has a hint";
    locate(*S.Inst, Info, Strings);
    Infos.push_back(Info);
  }
  return Infos;
}
