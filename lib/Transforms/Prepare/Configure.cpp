//===- Configure.cpp - Options and policies, onto the IR ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

/// Applies one entry of llvm.global.annotations, if it is a MUX_POLICY.
static bool applyAnnotation(const Constant &Entry) {
  auto *F = dyn_cast<Function>(Entry.getOperand(0));
  StringRef Text;
  if (!F || !getConstantStringInfo(Entry.getOperand(1), Text) ||
      !Text.consume_front("muxopt.policy="))
    return false;
  if (Expected<Policy> P = parsePolicy(Text))
    F->addFnAttr(attr::Policy, Text);
  else
    F->getContext().emitError("MUX_POLICY on '" + F->getName() +
                              "': " + toString(P.takeError()));
  return true;
}

PreservedAnalyses ReadPoliciesPass::run(Module &M, ModuleAnalysisManager &) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  auto *Entries =
      List ? dyn_cast<ConstantArray>(List->getInitializer()) : nullptr;
  if (!Entries)
    return PreservedAnalyses::all();
  SmallVector<Constant *> Others;
  for (Value *Entry : Entries->operand_values())
    if (!applyAnnotation(*cast<Constant>(Entry)))
      Others.push_back(cast<Constant>(Entry));
  // The list would keep static functions alive.
  if (Others.empty())
    List->eraseFromParent();
  else
    List->replaceInitializer(ConstantArray::get(
        ArrayType::get(Others.front()->getType(), Others.size()), Others));
  return PreservedAnalyses::none();
}

PreservedAnalyses ConfigurePass::run(Function &F,
                                     FunctionAnalysisManager &) const {
  // Paths would make a function's bitcode depend on the machine.
  Options Recorded = Opts;
  Recorded.ProfilePath = Recorded.Library = "";
  // A link also holds code, such as a test bench, that was not compiled for it.
  if (F.hasFnAttribute(attr::Options))
    Recorded.SkipIdle &= getOptions(F).SkipIdle;
  F.addFnAttr(attr::Options, Recorded.str());
  return getPreserved(Change::Instructions);
}

PreservedAnalyses KeepPolicyPass::run(Function &F, FunctionAnalysisManager &) {
  const Policy Own = getPolicy(F);
  if (Own == getOptions(F).DefaultPolicy || !F.hasFnAttribute(attr::Policy))
    return PreservedAnalyses::all();
  // Hints survive inlining, but no other policy can be written as hints.
  if (Own == Policy::Branchless) {
    for (Instruction &I : instructions(F))
      if ((isa<SelectInst>(I) ||
           (isa<BranchInst, SwitchInst>(I) && I.getNumSuccessors() > 1)) &&
          getHint(I) == Hint::None)
        setHint(I, Hint::Unpredictable);
  } else if (!F.hasFnAttribute(Attribute::AlwaysInline)) {
    F.addFnAttr(Attribute::NoInline);
  }
  return getPreserved(Change::Instructions);
}
