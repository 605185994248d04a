//===- CmovPolicy.cpp - In place of X86CmovConversion ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The stock converter cannot be removed from the pipeline: disablePass and
/// substitutePass do nothing to it. But it leaves alone any cmov that is marked
/// unpredictable, so one pass decides what is still undecided, in IR, and
/// another marks every cmov of a decided function. No branch is made in machine
/// code, where a 32-bit cmov's implicit zero extension is too easily lost.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Target/X86/CmovPolicy.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Options.h"
#include "muxopt/Target/X86/FlagDependences.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace muxopt;

namespace {

/// Decides functions that the optimizer has not, as under llc.
class LateDecision : public FunctionPass {
public:
  static inline char ID = 0;
  LateDecision(TargetMachine &TM, Decider &Decide)
      : FunctionPass(ID), TM(TM), Decide(Decide) {}

  StringRef getPassName() const override { return "MuxOpt late decision"; }

  bool runOnFunction(Function &F) override {
    if (F.hasFnAttribute(attr::Owner))
      return false;
    Decide(F, TM);
    return true;
  }

private:
  TargetMachine &TM;
  Decider &Decide;
};

/// Keeps the cmovs of decided functions from the stock converter. The IR's own
/// marks are not enough: instruction selection loses them for many types.
class CmovPolicy : public MachineFunctionPass {
public:
  static inline char ID = 0;
  CmovPolicy() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "MuxOpt cmov policy"; }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (MF.getFunction().getFnAttribute(attr::Owner).getValueAsString() !=
        attr::OwnerMuxOpt)
      return false;
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB) {
        // MachineInstr::isSelect() is false for these.
        if (!TII.getName(MI.getOpcode()).starts_with("CMOV"))
          continue;
        MI.setFlag(MachineInstr::Unpredictable);
        if (MI.usesCustomInsertionHook())
          reportJump(MI);
      }
    return true;
  }

private:
  /// \p Pseudo is a select that the target will expand into a jump.
  static void reportJump(const MachineInstr &Pseudo) {
    const BasicBlock *BB = Pseudo.getParent()->getBasicBlock();
    if (BB && any_of(*BB, [&](const Instruction &I) {
          return isa<SelectInst>(I) && getHint(I) == Hint::Required &&
                 I.getDebugLoc() == Pseudo.getDebugLoc();
        }))
      BB->getContext().diagnose(DiagnosticInfoOptimizationFailure(
          *BB->getParent(), Pseudo.getDebugLoc(),
          "MUX_UNPREDICTABLE was not honoured: the target has no cmov for it"));
  }
};

} // namespace

void muxopt::addCmovPolicy(TargetMachine &TM, TargetPassConfig &Config,
                           Decider &Decide) {
  if (TM.getTargetTriple().getArch() != Triple::x86_64 ||
      TM.getOptLevel() == CodeGenOptLevel::None ||
      Options::fromCommandLine().DefaultPolicy == Policy::Off)
    return;
  // These run first, and right after instruction selection.
  const PassInfo *ISel =
      PassRegistry::getPassRegistry()->getPassInfo(StringRef("x86-isel"));
  Config.insertPass(&AtomicExpandID, new LateDecision(TM, Decide));
  Config.insertPass(ISel->getTypeInfo(), new CmovPolicy());
  Config.insertPass(&ExpandPostRAPseudosID, createFlagDependenceBreaker());
}
