//===- JoinedTests.cpp - Tests that the source joins without a jump -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Prepare/Passes.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

/// Whether \p Cond is C's `(a < b) | (c < d)`, which computes in `int`.
static bool isJoinedTest(const Value *Cond) {
  match(Cond, m_Not(m_Value(Cond)));
  const Value *Bit = nullptr;
  return match(Cond, m_ICmp(m_c_BitwiseLogic(m_ZExt(m_Value(Bit)), m_Value()),
                            m_Zero())) &&
         Bit->getType()->isIntegerTy(1);
}

PreservedAnalyses NoteJoinedTestsPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  if (getPolicy(F) != Policy::Off)
    for (BasicBlock &BB : F)
      if (auto *Br = dyn_cast<BranchInst>(BB.getTerminator());
          Br && Br->isConditional() && isJoinedTest(Br->getCondition()))
        addMark(*Br, Mark::JoinedTest);
  return PreservedAnalyses::all();
}
