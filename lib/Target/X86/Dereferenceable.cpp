//===- Dereferenceable.cpp - Keep LLVM from reading freed objects ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Target/X86/Dereferenceable.h"
#include "muxopt/Analysis/Choices.h"
#include "muxopt/Analysis/Epochs.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Target/X86/EarlyLoads.h"
#include "muxopt/Target/X86/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace muxopt;

/// Marks the functions that cannot free, before LLVM has inferred anything.
static void inferNoFree(Module &M) {
  // Assume the best of each function, and take it back where that fails.
  for (Function &F : M)
    if (!F.isDeclaration() && !F.isInterposable())
      F.addFnAttr(attr::NoFree);
  SmallVector<Function *> Freeing;
  auto Retract = [&](Function &F) {
    if (F.hasFnAttribute(attr::NoFree)) {
      F.removeFnAttr(attr::NoFree);
      Freeing.push_back(&F);
    }
  };
  for (Function &F : M)
    if (any_of(instructions(F), mayFreeOrSynchronize))
      Retract(F);
  while (!Freeing.empty())
    for (User *U : Freeing.pop_back_val()->users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && mayFreeOrSynchronize(*Call))
        Retract(*Call->getFunction());
}

/// Edits the attributes of a parameter or of a call's result.
static void editAttributes(Value &Ptr, function_ref<void(AttrBuilder &)> Edit) {
  auto Apply = [&](auto &Owner, unsigned Index) {
    LLVMContext &Ctx = Ptr.getContext();
    AttributeList List = Owner.getAttributes();
    AttrBuilder Attrs(Ctx, List.getAttributes(Index));
    Edit(Attrs);
    Owner.setAttributes(List.removeAttributesAtIndex(Ctx, Index)
                            .addAttributesAtIndex(Ctx, Index, Attrs));
  };
  if (auto *A = dyn_cast<Argument>(&Ptr))
    Apply(*A->getParent(), AttributeList::FirstArgIndex + A->getArgNo());
  else
    Apply(cast<CallBase>(Ptr), AttributeList::ReturnIndex);
}

static void drop(Value &Ptr, uint64_t Bytes) {
  editAttributes(Ptr, [&](AttrBuilder &Attrs) {
    Attrs.removeAttribute(Attribute::Dereferenceable)
        .removeAttribute(Attribute::DereferenceableOrNull);
    if (Bytes)
      Attrs.addAttribute(attr::DroppedDereferenceable, utostr(Bytes));
  });
}

static void dropFromResult(CallBase &Call, bool KeepsSize) {
  const uint64_t Bytes = Call.getRetDereferenceableBytes();
  if (!Bytes && !Call.getRetDereferenceableOrNullBytes())
    return;
  drop(Call, KeepsSize ? Bytes : 0);
  // Clang repeats these on each call, so other callers lose nothing.
  if (auto *Callee = dyn_cast<Function>(Call.getCalledOperand())) {
    Callee->removeRetAttr(Attribute::Dereferenceable);
    Callee->removeRetAttr(Attribute::DereferenceableOrNull);
  }
}

void muxopt::dropFromParameters(Function &F) {
  for (Argument &A : F.args())
    if (A.getType()->isPointerTy() &&
        (A.getDereferenceableBytes() || A.getDereferenceableOrNullBytes()) &&
        !getDroppedBytes(A))
      drop(A, A.getDereferenceableBytes());
}

/// The size of a call's result is gone for good, unless \p TrustsResults.
static void dropFromFunction(Function &F, bool TrustsResults) {
  F.addFnAttr(attr::Protected);
  dropFromParameters(F);
  for (Instruction &I : instructions(F)) {
    if (!I.getType()->isPointerTy())
      continue;
    I.setMetadata(LLVMContext::MD_dereferenceable, nullptr);
    I.setMetadata(LLVMContext::MD_dereferenceable_or_null, nullptr);
    if (auto *Call = dyn_cast<CallBase>(&I))
      dropFromResult(*Call, TrustsResults);
  }
}

bool muxopt::mayBeInlined(const Function &F) {
  // The attribute of a call outranks that of its callee.
  auto Insists = [](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    return Call && Call->hasFnAttr(Attribute::AlwaysInline);
  };
  return !F.isDeclaration() &&
         (!F.hasFnAttribute(Attribute::NoInline) || any_of(F.users(), Insists));
}

/// The functions whose code may end up in one that MuxOpt decides. Under the
/// policy `hinted`, all others must compile as they do without the plugin.
static SetVector<Function *> findDecidedCode(Module &M, const Options &Opts) {
  SetVector<Function *> Found;
  for (Function &F : M)
    if (Policy P = getPolicy(F);
        P != Policy::Off && (P != Policy::Hinted || Opts.Instrument ||
                             !Opts.ProfilePath.empty() || hasHints(F)))
      Found.insert(&F);

  // Hints spread to callers, and then those take in the code of their callees.
  for (size_t Next = 0; Next != Found.size(); ++Next)
    if (mayBeInlined(*Found[Next]))
      for (User *U : Found[Next]->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && getPolicy(*Call->getFunction()) != Policy::Off)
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

template <bool IsLinked>
PreservedAnalyses
DropDereferenceablePass<IsLinked>::run(Module &M,
                                       ModuleAnalysisManager &) const {
  SetVector<Function *> Decided = findDecidedCode(M, this->Opts);
  if (!IsLinked && !Decided.empty())
    inferNoFree(M);
  for (Function *F : Decided) {
    if (IsLinked && !F->hasFnAttribute(attr::Protected) &&
        mayLoadFreedMemory(*F))
      M.getOrInsertNamedMetadata(UnprotectedMD);
    dropFromFunction(*F, /*TrustsResults=*/this->Opts.BindReferences);
  }
  return PreservedAnalyses::none();
}

template struct muxopt::DropDereferenceablePass<false>;
template struct muxopt::DropDereferenceablePass<true>;

void AllocationHider::beforeInstCombine(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->hasFnAttr(Attribute::AllocSize))
      continue;
    Use &Size = Call->getArgOperandUse(
        Call->getFnAttr(Attribute::AllocSize).getAllocSizeArgs().first);
    // Only LowerExpectIntrinsic knows that this returns its operand.
    Size = IRBuilder<>(Call).CreateIntrinsic(Intrinsic::expect, Size->getType(),
                                             {Size, Size});
    Screens.emplace_back(Size);
  }
}

void AllocationHider::afterInstCombine(Function &F) {
  for (Value *V : Screens)
    if (auto *Screen = cast_or_null<Instruction>(V)) {
      Screen->replaceAllUsesWith(Screen->getOperand(0));
      Screen->eraseFromParent();
    }
  Screens.clear();
  // It also knows how much strdup() allocates, and makes new calls of its own.
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->hasRetAttr(Attribute::NoAlias))
      dropFromResult(*Call, /*KeepsSize=*/false);
}

bool muxopt::mayNewlyUnswitchOnMask(const Loop &L) {
  const Function &F = *L.getHeader()->getParent();
  if (!F.hasFnAttribute(attr::Protected))
    return false;
  bool HasInvariantLoad = false, HasMask = false;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      HasInvariantLoad |= isa<LoadInst>(I) && L.hasLoopInvariantOperands(&I);
      // LLVM also unswitches on an invariant part of a condition.
      const auto *Select = dyn_cast<SelectInst>(&I);
      HasMask |= Select && !I.getType()->isIntegerTy(1) && !isChoice(*Select) &&
                 !isMadeOf(*Select->getCondition(), [&](const Value &Part) {
                   return isa<CmpInst, TruncInst, PHINode, CallInst>(Part) &&
                          !L.isLoopInvariant(&Part);
                 });
    }
  if (!HasInvariantLoad || !HasMask)
    return false;
  // Lower levels unswitch on no select.
  const Options Opts = getOptions(F);
  return Opts.Level == "-O3" && !Opts.BranchOnMasks;
}
