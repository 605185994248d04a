//===- Indices.cpp - Keep the lengths of arrays ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Without the length of `mem`, all that is known of `mem[addr]` is the range
/// of the type of `addr`, which may cover every other variable of a model.
///
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Idle/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

namespace {
/// A function that returns a reference to an element of an array, as an
/// `operator[]` does. The reference proves that the index is within the array;
/// a pointer could also be its end.
struct Subscript {
  unsigned Parameter;
  uint64_t Length;
};
} // namespace

static std::optional<Subscript> matchSubscript(const Function &F) {
  const AttributeSet Result = F.getAttributes().getRetAttrs();
  if (F.size() != 1 || F.isInterposable() ||
      !isa<ReturnInst>(F.front().back()) ||
      (!Result.getDereferenceableBytes() &&
       !Result.hasAttribute(attr::DroppedDereferenceable)))
    return std::nullopt;
  const auto *GEP = dyn_cast<GetElementPtrInst>(F.front().back().getOperand(0));
  if (!GEP || GEP->getNumIndices() != 2 || !match(GEP->getOperand(1), m_Zero()))
    return std::nullopt;
  const auto *Array = dyn_cast<ArrayType>(GEP->getSourceElementType());
  const auto *Index = dyn_cast<Argument>(GEP->getOperand(2));
  // C programs declare one element or none, and allocate more.
  if (!Array || Array->getNumElements() < 2 || !Index ||
      !Index->getType()->isIntegerTy(64))
    return std::nullopt;
  return Subscript{Index->getArgNo(), Array->getNumElements()};
}

/// Whether \p Index is worth a marker. That would hide a loop's counter from
/// the unroller, and ScalarEvolution can bound a counter.
static bool isData(const Value *Index) {
  constexpr unsigned MaxSteps = 8;
  SmallVector<const Value *, 8> Sources{Index};
  for (size_t Next = 0; Next != Sources.size() && Next != MaxSteps; ++Next)
    if (isa<LoadInst, CallBase>(Sources[Next]))
      return true;
    else if (isa<BinaryOperator, CastInst, SelectInst>(Sources[Next]))
      append_range(Sources, cast<User>(Sources[Next])->operand_values());
    else if (const auto *Phi = dyn_cast<PHINode>(Sources[Next]))
      append_range(Sources, Phi->incoming_values());
  return false;
}

PreservedAnalyses NoteIndicesPass::run(Module &M, ModuleAnalysisManager &) {
  PreservedAnalyses PA = PreservedAnalyses::all();
  for (Function &F : M) {
    const std::optional<Subscript> S = matchSubscript(F);
    if (!S)
      continue;
    for (User *U : F.users()) {
      auto *Call = dyn_cast<CallBase>(U);
      if (!Call || Call->getCalledFunction() != &F ||
          !isData(Call->getArgOperand(S->Parameter)) ||
          getPolicy(*Call->getFunction()) == Policy::Off)
        continue;
      IRBuilder<> B(Call);
      Use &Index = Call->getArgOperandUse(S->Parameter);
      Index = B.CreateCall(
          getMarker(M, IndexMarkerName, B.getInt64Ty(), B.getInt64Ty()),
          {Index, B.getInt64(S->Length)});
      PA = PreservedAnalyses::none();
    }
  }
  return PA;
}

PreservedAnalyses EraseIndicesPass::run(Module &M, ModuleAnalysisManager &) {
  Function *Marker = M.getFunction(IndexMarkerName);
  if (!Marker)
    return PreservedAnalyses::all();
  for (User *Call : make_early_inc_range(Marker->users())) {
    Call->replaceAllUsesWith(Call->getOperand(0));
    cast<Instruction>(Call)->eraseFromParent();
  }
  Marker->eraseFromParent();
  return PreservedAnalyses::none();
}
