//===- BoundReferences.cpp - Pointers that are used as references ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Prepare/BoundReferences.h"
#include "muxopt/Analysis/Epochs.h"
#include "muxopt/IR/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace muxopt;

/// Tells these assumptions from the program's own.
static constexpr StringLiteral OursMD = "muxopt.bound";

void muxopt::noteReturnedReferences(Function &F) {
  for (Instruction &I : F.getEntryBlock())
    if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isMustTailCall())
      if (uint64_t Bytes = getDroppedBytes(*Call)) {
        IRBuilder<> B(I.getNextNode());
        B.CreateDereferenceableAssumption(Call, B.getInt64(Bytes))
            ->setMetadata(OursMD, MDNode::get(F.getContext(), {}));
      }
}

PreservedAnalyses BindReferencesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  bool IsAtEntry = true, Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isa<AssumeInst>(I) || !I.hasMetadata(OursMD)) {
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
        A->addAttr(Attribute::get(F.getContext(), BoundAttr,
                                  utostr(Bytes->getZExtValue())));
    }
    I.eraseFromParent();
    Changed = true;
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
