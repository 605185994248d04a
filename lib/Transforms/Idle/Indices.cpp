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

#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Idle/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

namespace {
/// A function that returns the address of an element of an array, as an
/// `operator[]` does.
struct Subscript {
  unsigned Parameter;
  uint64_t Length;
};
} // namespace

static std::optional<Subscript> matchSubscript(const Function &F) {

  if (F.size() != 1 || F.isInterposable() ||
      !isa<ReturnInst>(F.front().back()) || F.getReturnType()->isVoidTy())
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

/// Whether \p Call is worth a marker. In a small helper, that would keep a loop
/// from becoming a `memcpy` or vector code.
static bool isWorthNoting(const CallBase &Call, unsigned Parameter,
                          DenseMap<const Function *, bool> &IsModel) {
  // A reference proves that the index is within the array. A pointer could also
  // be its end, but clang gives that neither of these attributes.
  if (isa<Constant>(Call.getArgOperand(Parameter)) ||
      !Call.hasRetAttr(Attribute::NonNull) || !Call.getRetAlign())
    return false;
  const Function &F = *Call.getFunction();
  auto [It, IsNew] = IsModel.try_emplace(&F);
  if (IsNew)
    It->second = F.getInstructionCount() >= param::MinSegmentSize &&
                 getPolicy(F) != Policy::Off &&
                 !F.hasFnAttribute(Attribute::Cold);
  return It->second;
}

PreservedAnalyses NoteIndicesPass::run(Module &M, ModuleAnalysisManager &) {
  PreservedAnalyses PA = PreservedAnalyses::all();
  DenseMap<const Function *, bool> IsModel;
  for (Function &F : M) {
    const std::optional<Subscript> S = matchSubscript(F);
    if (!S)
      continue;
    for (User *U : F.users()) {
      auto *Call = dyn_cast<CallBase>(U);
      if (!Call || Call->getCalledFunction() != &F ||
          !isWorthNoting(*Call, S->Parameter, IsModel))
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

PreservedAnalyses FoldIndicesPass::run(Function &F, FunctionAnalysisManager &) {
  Change Result = Change::None;
  if (F.getParent()->getFunction(IndexMarkerName))
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (const std::optional<BoundedIndex> Bounded = getBoundedIndex(I);
          Bounded && isa<Constant>(Bounded->Index)) {
        removeMarker(I);
        Result = Change::Instructions;
      }
  return getPreserved(Result);
}

PreservedAnalyses EraseIndicesPass::run(Module &M, ModuleAnalysisManager &) {
  Function *Marker = M.getFunction(IndexMarkerName);
  if (!Marker)
    return PreservedAnalyses::all();
  for (User *Call : make_early_inc_range(Marker->users()))
    removeMarker(*cast<Instruction>(Call));
  Marker->eraseFromParent();
  return PreservedAnalyses::none();
}
