//===- Pass.cpp - What MuxOpt's passes have in common ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Pass.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace muxopt;

PreservedAnalyses muxopt::getPreserved(Change C) {
  if (C == Change::Instructions)
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  return C == Change::None ? PreservedAnalyses::all()
                           : PreservedAnalyses::none();
}

bool muxopt::beginRewrite(Function &F, FunctionAnalysisManager &FAM) {
  const Attribute Owner = F.getFnAttribute(attr::Owner);
  // A scratch slot must not end up in a coroutine's frame.
  if (Owner.isValid() ? Owner.getValueAsString() != attr::OwnerMuxOpt
                      : getPolicy(F) == Policy::Off || F.isPresplitCoroutine())
    return false;
  if (EliminateUnreachableBlocks(F))
    FAM.invalidate(F, PreservedAnalyses::none());
  return true;
}
