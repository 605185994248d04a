//===- EarlyLoads.cpp - Loads that LLVM may have run too early ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Target/X86/EarlyLoads.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/Epochs.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace muxopt;

/// LLVM drops this metadata from a load that it runs early. Locals and globals
/// are never freed.
static bool mayBeEarly(const Instruction &I) {
  return isa<LoadInst>(I) && isSimpleAccess(I) &&
         !I.hasMetadata(LLVMContext::MD_tbaa) &&
         !I.hasMetadata(LLVMContext::MD_noundef) &&
         !isa<AllocaInst, GlobalValue>(Address::of(I).Base);
}

/// Whether \p BB has such a load at or after \p Start, and may drop its value.
static bool mayDropEarlyLoad(const BasicBlock &BB,
                             BasicBlock::const_iterator Start) {
  SmallPtrSet<const User *, 16> Droppable;
  auto MayDrop = [&](const Use &U) {
    const auto *User = cast<Instruction>(U.getUser());
    if (User->getParent() != &BB || isa<PHINode>(User))
      return !isa<PHINode>(User) || !BB.getSingleSuccessor() ||
             cast<PHINode>(User)->getIncomingBlock(U) != &BB;
    return Droppable.contains(User) ||
           (isa<SelectInst>(User) && U.getOperandNo() != 0) ||
           PatternMatch::match(User, PatternMatch::m_LogicalOp());
  };
  for (const Instruction &I : reverse(make_range(Start, BB.end()))) {
    if (!(isPure(I) || mayBeEarly(I)) || !all_of(I.uses(), MayDrop))
      continue;
    if (isa<LoadInst>(I))
      return true;
    Droppable.insert(&I);
  }
  return false;
}

bool muxopt::mayLoadFreedMemory(const Function &F) {
  df_iterator_default_set<const BasicBlock *> AfterFree;
  for (const BasicBlock &BB : F) {
    auto Free = find_if(BB, mayFreeOrSynchronize);
    if (Free == BB.end())
      continue;
    if (mayDropEarlyLoad(BB, Free))
      return true;
    for (const BasicBlock *Succ : successors(&BB))
      for (const BasicBlock *Later : depth_first_ext(Succ, AfterFree))
        if (mayDropEarlyLoad(*Later, Later->begin()))
          return true;
  }
  return false;
}
