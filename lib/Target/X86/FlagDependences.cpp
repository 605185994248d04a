//===- FlagDependences.cpp - False chains through `setcc` -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Target/X86/FlagDependences.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace muxopt;

/// The 32-bit register that holds \p Byte.
static MCRegister getWord(MCRegister Byte, const TargetRegisterInfo &TRI) {
  for (MCPhysReg Super : TRI.superregs(Byte))
    if (TRI.getRegSizeInBits(*TRI.getMinimalPhysRegClass(Super)) == 32)
      return Super;
  llvm_unreachable("a byte register is part of a word");
}

/// Whether \p Set is the first write to \p Word in its block, and not the last.
static bool waitsForLastIteration(const MachineInstr &Set, MCRegister Word,
                                  const TargetRegisterInfo &TRI) {
  auto Writes = [&](const MachineInstr &MI) {
    return MI.modifiesRegister(Word, &TRI);
  };
  const MachineBasicBlock &MBB = *Set.getParent();
  const MachineBasicBlock::const_iterator It(Set);
  return std::none_of(MBB.begin(), It, Writes) &&
         std::any_of(std::next(It), MBB.end(), Writes);
}

/// Unlike `xor`, this leaves the flags alone.
static void clearBefore(MachineInstr &MI, MCRegister Word,
                        const TargetInstrInfo &TII) {
  static const unsigned Move =
      *find_if(seq(TII.getNumOpcodes()), [&](unsigned Opcode) {
        return TII.getName(Opcode) == "MOV32ri";
      });
  BuildMI(*MI.getParent(), MI, MI.getDebugLoc(), TII.get(Move), Word).addImm(0);
}

static bool breakDependences(MachineBasicBlock &Loop) {
  const TargetSubtargetInfo &STI = Loop.getParent()->getSubtarget();
  const TargetRegisterInfo &TRI = *STI.getRegisterInfo();
  const TargetInstrInfo &TII = *STI.getInstrInfo();
  LiveRegUnits Live(TRI);
  Live.addLiveOuts(Loop);
  bool Changed = false;
  for (MachineInstr &MI : make_early_inc_range(reverse(Loop))) {
    if (MI.isDebugInstr())
      continue;
    Live.stepBackward(MI);
    if (TII.getName(MI.getOpcode()) != "SETCCr")
      continue;
    const MCRegister Word = getWord(MI.getOperand(0).getReg().asMCReg(), TRI);
    if (Live.available(Word) && waitsForLastIteration(MI, Word, TRI) &&
        mayRewrite()) {
      clearBefore(MI, Word, TII);
      Changed = true;
    }
  }
  return Changed;
}

namespace {

class FlagDependenceBreaker : public MachineFunctionPass {
public:
  static inline char ID = 0;
  FlagDependenceBreaker() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "MuxOpt flag dependences"; }

  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    const Function &F = MF.getFunction();
    if (F.getFnAttribute(attr::Owner).getValueAsString() != attr::OwnerMuxOpt ||
        F.hasOptSize())
      return false;
    bool Changed = false;
    for (MachineBasicBlock &MBB : MF)
      if (MBB.isSuccessor(&MBB))
        Changed |= breakDependences(MBB);
    return Changed;
  }
};

} // namespace

MachineFunctionPass *muxopt::createFlagDependenceBreaker() {
  return new FlagDependenceBreaker();
}
