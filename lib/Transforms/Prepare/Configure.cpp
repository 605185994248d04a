//===- Configure.cpp - Passes that run before the decision ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Prepare/Configure.h"
#include "muxopt/Analysis/MuxAdvisor.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Target/X86/Dereferenceable.h"
#include "muxopt/Target/X86/EarlyLoads.h"
#include "muxopt/Transforms/Prepare/BoundReferences.h"
#include "muxopt/Transforms/Prepare/Hints.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

/// Applies one entry of llvm.global.annotations, if it is a MUX_POLICY.
static bool applyAnnotation(const Constant &Entry) {
  auto *F = dyn_cast<Function>(Entry.getOperand(0));
  StringRef Text;
  if (!F || !getConstantStringInfo(Entry.getOperand(1), Text) ||
      !Text.consume_front("muxopt.policy="))
    return false;
  if (Expected<Policy> P = parsePolicy(Text))
    F->addFnAttr(PolicyAttr, Text);
  else
    F->getContext().emitError("MUX_POLICY on '" + F->getName() +
                              "': " + toString(P.takeError()));
  return true;
}

void muxopt::readPolicyAnnotations(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  auto *Entries =
      List ? dyn_cast<ConstantArray>(List->getInitializer()) : nullptr;
  if (!Entries)
    return;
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
}

/// Makes a function's own policy hold wherever it is called from.
static void carryPolicy(Function &F, const Options &Opts) {
  Policy Own = Opts.getPolicy(F);
  if (Own == Opts.Default || !F.hasFnAttribute(PolicyAttr))
    return;
  if (Own != Policy::Branchless) {
    if (!F.hasFnAttribute(Attribute::AlwaysInline))
      F.addFnAttr(Attribute::NoInline);
    return;
  }
  for (Instruction &I : instructions(F))
    if ((isa<SelectInst>(I) ||
         (isa<BranchInst, SwitchInst>(I) && I.getNumSuccessors() > 1)) &&
        getHint(I) == Hint::None)
      setHint(I, Hint::Unpredictable);
}

void muxopt::wrapHints(Module &M, const Options &Opts) {
  for (Function &F : M) {
    if (Opts.getPolicy(F) != Policy::Off)
      wrapHints(F);
    carryPolicy(F, Opts);
  }
}

static bool mayBeInlined(const Function &F) {
  return !F.isDeclaration() && !F.hasFnAttribute(Attribute::NoInline);
}

/// The functions whose code may end up in one that MuxOpt decides. Under the
/// policy `hinted`, all others must compile as they do without the plugin.
static SetVector<Function *> findDecidedCode(Module &M, const Options &Opts) {
  SetVector<Function *> Found;
  for (Function &F : M)
    if (Policy P = Opts.getPolicy(F);
        P != Policy::Off &&
        (P != Policy::Hinted || Opts.Instrument || !Opts.ProfilePath.empty() ||
         hasMarkers(F) || hasHints(F)))
      Found.insert(&F);

  // Hints spread to callers, and then those take in the code of their callees.
  for (size_t Next = 0; Next != Found.size(); ++Next)
    if (mayBeInlined(*Found[Next]))
      for (User *U : Found[Next]->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Opts.getPolicy(*Call->getFunction()) != Policy::Off)
          Found.insert(Call->getFunction());
  bool HasIndirectCall = false;
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (Instruction &I : instructions(*Found[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee =
          Call ? dyn_cast<Function>(
                     Call->getCalledOperand()->stripPointerCastsAndAliases())
               : nullptr;
      if (Callee && mayBeInlined(*Callee))
        Found.insert(Callee);
      else if (Call && Call->isIndirectCall() &&
               !std::exchange(HasIndirectCall, true))
        for (Function &F : M)
          if (mayBeInlined(F) && F.hasAddressTaken())
            Found.insert(&F);
    }
  return Found;
}

void muxopt::protectFunctions(Module &M, const Options &Opts, bool IsLinked) {
  for (Function &F : M)
    if (Opts.getPolicy(F) != Policy::Off)
      F.addFnAttr(TrackedAttr);
  SetVector<Function *> Decided = findDecidedCode(M, Opts);
  if (!IsLinked && !Decided.empty())
    inferNoFree(M);
  for (Function *F : Decided) {
    if (IsLinked && !F->hasFnAttribute(ProtectedAttr) && mayLoadFreedMemory(*F))
      M.getOrInsertNamedMetadata(UnprotectedMD);

    dropDereferenceable(*F, /*TrustsResults=*/Opts.SkipMasked);
  }
}

/// Whether \p Cond is C's `(a < b) | (c < d)`, which computes in `int`.
static bool isJoinedTest(const Value *Cond) {
  match(Cond, m_Not(m_Value(Cond)));
  const Value *Bit = nullptr;
  return match(Cond, m_ICmp(m_c_BitwiseLogic(m_ZExt(m_Value(Bit)), m_Value()),
                            m_Zero())) &&
         Bit->getType()->isIntegerTy(1);
}

void muxopt::recordSourceFacts(Module &M, const Options &Opts) {
  for (Function &F : M) {
    if (Opts.getPolicy(F) == Policy::Off)
      continue;
    if (Opts.SkipMasked && F.hasFnAttribute(ProtectedAttr))
      noteReturnedReferences(F);
    for (BasicBlock &BB : F)
      if (auto *Br = dyn_cast<BranchInst>(BB.getTerminator());
          Br && Br->isConditional() && isJoinedTest(Br->getCondition()))
        Br->setMetadata(JoinedMD, MDNode::get(M.getContext(), {}));
  }
}

static constexpr StringLiteral FeaturesAttr = "target-features";
static constexpr StringLiteral HiddenFeaturesAttr = "muxopt-target-features";

void muxopt::hideConditionalFaulting(Function &F, const Options &Opts,
                                     FunctionAnalysisManager &FAM) {
  StringRef Features = F.getFnAttribute(FeaturesAttr).getValueAsString();
  Policy P = Opts.getPolicy(F);
  if (!is_contained(split(Features, ','), "+cf") || P == Policy::Off ||
      (P == Policy::Hinted && !hasMarkers(F) && !hasHints(F)))
    return;
  F.addFnAttr(HiddenFeaturesAttr, Features);
  F.addFnAttr(FeaturesAttr, (Features + ",-cf").str());
  // Invalidation never drops the target's cost information.
  FAM.clear(F, F.getName());
}

void muxopt::showConditionalFaulting(Function &F,
                                     FunctionAnalysisManager &FAM) {
  Attribute Hidden = F.getFnAttribute(HiddenFeaturesAttr);
  if (!Hidden.isValid())
    return;
  F.addFnAttr(FeaturesAttr, Hidden.getValueAsString());
  F.removeFnAttr(HiddenFeaturesAttr);
  FAM.clear(F, F.getName());
}
