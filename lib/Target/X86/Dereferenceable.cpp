//===- Dereferenceable.cpp - Keep LLVM from reading freed objects ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Target/X86/Dereferenceable.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Epochs.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace muxopt;

void muxopt::inferNoFree(Module &M) {
  // Assume the best of each function, and take it back where that fails.
  for (Function &F : M)
    if (!F.isDeclaration() && !F.isInterposable())
      F.addFnAttr(NoFreeAttr);
  SmallVector<Function *> Freeing;
  auto Retract = [&](Function &F) {
    if (F.hasFnAttribute(NoFreeAttr)) {
      F.removeFnAttr(NoFreeAttr);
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
      Attrs.addAttribute(DroppedAttr, utostr(Bytes));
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

void muxopt::dropDereferenceable(Function &F, bool TrustsResults) {
  F.addFnAttr(ProtectedAttr);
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

namespace {
/// What a use of a pointer can lead to as the optimizer goes on.
enum class UseKind : uint8_t {
  /// No read of the object.
  Inert,
  /// Reads at that point only.
  Local,
  /// A pointer into the same object.
  Derived,
  /// Reads anywhere.
  Unknown,
};
} // namespace

static UseKind classify(const Use &U, const Value &Root) {
  const User *User = U.getUser();
  if (isa<GetElementPtrInst>(User))
    return UseKind::Derived;
  if (isa<LoadInst>(User))
    return UseKind::Local;
  // A call's result keeps its attribute if this function is inlined.
  if (isa<ICmpInst>(User) || (isa<ReturnInst>(User) && isa<Argument>(Root)))
    return UseKind::Inert;
  if (isa<StoreInst>(User))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex()
               ? UseKind::Local
               : UseKind::Unknown;
  const auto *Call = dyn_cast<CallBase>(User);
  if (!Call || !Call->isArgOperand(&U))
    return UseKind::Unknown;
  // A callee's loads may become this function's by inlining.
  const Function *Callee = Call->getCalledFunction();
  if (Callee && Callee->isDeclaration())
    return Call->getType()->isPointerTy() && !Call->use_empty()
               ? UseKind::Unknown
               : UseKind::Local;
  return !mayFreeOrSynchronize(*Call) && Call->doesNotCapture(U.getOperandNo())
             ? UseKind::Local
             : UseKind::Unknown;
}

/// Whether \p Root can be read only in the epoch in which it is defined.
static bool
hasNoUseAfterFree(const Value &Root,
                  const DenseMap<const Value *, unsigned> &EpochBefore) {
  // An invoke's result is defined at the start of another block.
  const auto *Def = dyn_cast<Instruction>(&Root);
  const Value *Start = !Def ? nullptr
                       : isa<InvokeInst>(Def)
                           ? &cast<InvokeInst>(Def)->getNormalDest()->front()
                           : Def->getNextNode();
  const unsigned Birth = EpochBefore.lookup(Start);
  SmallVector<const Value *> Pointers{&Root};
  while (!Pointers.empty())
    for (const Use &U : Pointers.pop_back_val()->uses()) {
      auto Epoch = EpochBefore.find(U.getUser());
      // The user is unreachable.
      if (Epoch == EpochBefore.end())
        continue;
      const UseKind Kind = classify(U, Root);
      if (Kind == UseKind::Derived)
        Pointers.push_back(U.getUser());
      else if (Kind == UseKind::Unknown ||
               (Kind == UseKind::Local && Epoch->second != Birth))
        return false;
    }
  return true;
}

bool muxopt::restoreDereferenceable(Function &F, FunctionAnalysisManager &FAM,
                                    bool MayBeInlined) {
  // LLVM may have made an unused value poison, or void, and left the number.
  auto WasDropped = [](const Value &V) {
    return !V.use_empty() && getDroppedBytes(V);
  };
  SmallVector<Value *> Dropped;
  for (Argument &A : F.args())
    if (!MayBeInlined && WasDropped(A) && !A.getDereferenceableBytes())
      Dropped.push_back(&A);
  for (Instruction &I : instructions(F))
    if (isa<CallInst, InvokeInst>(I) && WasDropped(I))
      Dropped.push_back(&I);
  if (Dropped.empty())
    return false;

  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  EpochCounter Epoch(F, DT, mayFreeOrSynchronize);
  DenseMap<const Value *, unsigned> EpochBefore;
  bool MayFree = false;
  for (DomTreeNode *Node : depth_first(DT.getRootNode())) {
    Epoch.enter(*Node);
    for (const Instruction &I : *Node->getBlock()) {
      EpochBefore[&I] = Epoch.get();
      Epoch.step(I);
      MayFree |= Epoch.get() != 0;
    }
  }

  bool Changed = false;
  for (Value *Ptr : Dropped) {
    if ((MayFree || !isa<Argument>(Ptr)) &&
        !hasNoUseAfterFree(*Ptr, EpochBefore))
      continue;
    const uint64_t Bytes = getDroppedBytes(*Ptr);
    editAttributes(
        *Ptr, [&](AttrBuilder &Attrs) { Attrs.addDereferenceableAttr(Bytes); });
    Changed = true;
  }
  return Changed;
}

void muxopt::hoistFromLoops(Function &F, FunctionAnalysisManager &FAM) {
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  auto ReadsParameter = [](const Instruction &I) {
    const auto *A = isa<LoadInst>(I) && isSimpleAccess(I)
                        ? dyn_cast<Argument>(Address::of(I).Base)
                        : nullptr;
    return A && A->getDereferenceableBytes();
  };
  if (none_of(F, [&](const BasicBlock &BB) {
        const Loop *L = LI.getLoopFor(&BB);
        return L && L->getHeader() != &BB && any_of(BB, ReadsParameter);
      }))
    return;
  FunctionPassManager FPM;
  FPM.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                              /*UseMemorySSA=*/true));
  FPM.addPass(SimplifyCFGPass());
  FPM.addPass(InstCombinePass());
  FPM.run(F, FAM);
}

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
