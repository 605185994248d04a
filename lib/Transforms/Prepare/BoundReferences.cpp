//===- BoundReferences.cpp - Pointers that are used as references ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Verilator 5.052 passes a model as a plain pointer, and begins each function
/// with
///
///     auto &vlSelfRef = std::ref(*vlSelf).get();
///
/// to say that all of it can be read. The size is on the call's result, and is
/// lost when the call is inlined. An assumption carries it to the parameter.
///
/// Merely passing `*p` to a callee says nothing here: B-trees call
/// `n->isLeaf()` on nodes that are allocated without their last fields.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Epochs.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

PreservedAnalyses NoteReferencesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  if (getPolicy(F) == Policy::Off)
    return PreservedAnalyses::all();
  for (Instruction &I : F.getEntryBlock())
    if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isMustTailCall())
      if (uint64_t Bytes = getDroppedBytes(*Call)) {
        IRBuilder<> B(I.getNextNode());
        addMark(*B.CreateDereferenceableAssumption(Call, B.getInt64(Bytes)),
                Mark::Reference);
      }
  return getPreserved(Change::Instructions);
}

PreservedAnalyses BindReferencesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  bool IsAtEntry = true, Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<AssumeInst>(I) || !hasMark(I, Mark::Reference)) {
      IsAtEntry = IsAtEntry && !I.isTerminator() && !mayFreeOrSynchronize(I) &&
                  isGuaranteedToTransferExecutionToSuccessor(&I);
      continue;
    }
    for (const CallBase::BundleOpInfo &Bundle :
         cast<AssumeInst>(I).bundle_op_infos()) {
      auto *A = dyn_cast<Argument>(I.getOperand(Bundle.Begin));
      const auto *Bytes = dyn_cast<ConstantInt>(I.getOperand(Bundle.End - 1));
      if (IsAtEntry && A && Bytes &&
          Bytes->getZExtValue() > getReadableBytes(*A))
        A->addAttr(Attribute::get(F.getContext(), attr::Bound,
                                  utostr(Bytes->getZExtValue())));
    }
    I.eraseFromParent();
    Changed = true;
  }
  return getPreserved(Changed ? Change::Instructions : Change::None);
}
