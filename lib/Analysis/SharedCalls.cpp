//===- SharedCalls.cpp - Calls that all arms make -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/SharedCalls.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace muxopt;

bool muxopt::isShareable(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || Call->isVolatile() ||
      (isa<IntrinsicInst>(Call) && !isa<MemIntrinsic>(Call)))
    return false;
  return !Call->isInlineAsm() && !Call->cannotMerge() &&
         !Call->isConvergent() && !Call->isMustTailCall() &&
         !Call->isNoTailCall() && !Call->canReturnTwice() &&
         !Call->isStrictFP() && !Call->hasOperandBundles() &&
         !Call->getType()->isScalableTy() && !Call->getType()->isX86_AMXTy();
}

static bool canSelect(const CallInst &Call, const Use &Operand) {
  // A direct call would become indirect, and a short copy a call to memcpy.
  if (const auto *Mem = dyn_cast<MemIntrinsic>(&Call);
      Call.isCallee(&Operand) ||
      (Mem && &Operand == &Mem->getLengthUse() && isa<Constant>(Operand)))
    return false;
  const Type *Ty = Operand->getType();
  return (Ty->isIntOrPtrTy() || Ty->isFloatingPointTy() ||
          isa<FixedVectorType>(Ty)) &&
         !Operand->isSwiftError() &&
         canReplaceOperandWithVariable(&Call, Operand.getOperandNo());
}

/// Whether the function returns as soon as \p Call does, with the same result.
static bool isInTailPosition(const CallInst *Call) {
  const BasicBlock *BB = Call->getParent();
  const Instruction *Next = Call->getNextNode();
  const BasicBlock *Join =
      Next->isTerminator() ? BB->getSingleSuccessor() : nullptr;
  const auto *Return =
      dyn_cast<ReturnInst>(Join ? &*Join->getFirstNonPHIIt() : Next);
  const Value *Result = Return ? Return->getReturnValue() : nullptr;
  return Return && (!Result || Result->DoPHITranslation(Join, BB) == Call);
}

bool muxopt::canShare(ArrayRef<CallInst *> Calls) {
  // Interpreters count on a tail call not to grow the stack.
  if (!all_equal(map_to_vector(Calls, isInTailPosition)))
    return false;
  const CallInst &First = *Calls.front();
  return all_of(drop_begin(Calls), [&](const CallInst *Other) {
    // What the callee is known not to do, such as to free, must hold for both.
    return First.getFunctionType() == Other->getFunctionType() &&
           First.getNumOperands() == Other->getNumOperands() &&
           First.getCallingConv() == Other->getCallingConv() &&
           First.getAttributes().getFnAttrs() ==
               Other->getAttributes().getFnAttrs() &&
           First.getAttributes().intersectWith(First.getContext(),
                                               Other->getAttributes()) &&
           all_of(zip_equal(First.operands(), Other->operands()),
                  [&](auto Pair) {
                    const auto &[A, B] = Pair;
                    return A.get() == B.get() ||
                           (A->getType() == B->getType() &&
                            canSelect(First, A) && canSelect(*Other, B));
                  });
  });
}
