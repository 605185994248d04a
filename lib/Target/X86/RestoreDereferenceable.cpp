//===- RestoreDereferenceable.cpp - Give back what is proved safe ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Dereferenceable.h says why the attribute was dropped.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Epochs.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Target/X86/Dereferenceable.h"
#include "muxopt/Target/X86/Passes.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-restore-dereferenceable"

STATISTIC(NumRestored, "Number of pointers made dereferenceable again");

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

/// Returns whether anything changed.
static bool restore(Function &F, FunctionAnalysisManager &FAM,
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
    // A caller that takes in this code could free what has escaped from it.
    if ((MayFree || MayBeInlined) && !hasNoUseAfterFree(*Ptr, EpochBefore))
      continue;
    const uint64_t Bytes = getDroppedBytes(*Ptr);
    if (auto *A = dyn_cast<Argument>(Ptr))
      F.addDereferenceableParamAttr(A->getArgNo(), Bytes);
    else
      cast<CallBase>(Ptr)->addDereferenceableRetAttr(Bytes);
    ++NumRestored;
    Changed = true;
  }
  return Changed;
}

/// Makes up for what LICM could not hoist without the attribute, so that the
/// vectorizer sees the loops that it would have seen.
static void hoistFromLoops(Function &F, FunctionAnalysisManager &FAM) {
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

template <bool IsAfterInliner>
PreservedAnalyses
RestoreDereferenceablePass<IsAfterInliner>::run(Function &F,
                                                FunctionAnalysisManager &FAM) {
  const bool MayBeInlined =
      !IsAfterInliner && !F.use_empty() && mayBeInlined(F);
  if (!F.hasFnAttribute(attr::Protected) || !restore(F, FAM, MayBeInlined))
    return PreservedAnalyses::all();
  if (IsAfterInliner)
    hoistFromLoops(F, FAM);
  return PreservedAnalyses::none();
}

template struct muxopt::RestoreDereferenceablePass<false>;
template struct muxopt::RestoreDereferenceablePass<true>;
