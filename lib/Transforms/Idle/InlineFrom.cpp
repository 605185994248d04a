//===- InlineFrom.cpp - Inline a library's helpers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/IR/Policy.h"
#include "muxopt/Transforms/Idle/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace muxopt;

/// Of a function and all that it calls, before they are optimized.
static constexpr unsigned MaxInstructions = 150;

using FunctionSet = SmallSetVector<Function *, 8>;

/// \p Root and all that it calls, or nothing unless a copy of them would do the
/// same in any module.
static FunctionSet findClosure(Function &Root) {
  FunctionSet Closure;
  Closure.insert(&Root);
  unsigned Size = 0;
  for (size_t Next = 0; Next != Closure.size(); ++Next) {
    Function &F = *Closure[Next];
    if (F.isIntrinsic())
      continue;
    if (errorToBool(F.materialize()) || F.isDeclaration() ||
        F.isInterposable() || F.hasPersonalityFn() || F.getSubprogram() ||
        F.hasFnAttribute(Attribute::NoInline))
      return {};
    Size += F.getInstructionCount();
    if (Size > MaxInstructions)
      return {};
    for (Instruction &I : instructions(F))
      for (Use &U : I.operands()) {
        const auto *Call = dyn_cast<CallBase>(&I);
        if (Call && Call->isCallee(&U) && isa<Function>(U))
          Closure.insert(cast<Function>(U));
        else if (isa<Constant>(U) && !isa<ConstantData>(U))
          return {};
      }
  }
  return Closure;
}

PreservedAnalyses InlineFromPass::run(Module &M,
                                      ModuleAnalysisManager &) const {
  SMDiagnostic Problem;
  const std::unique_ptr<Module> Library =
      getLazyIRFileModule(Opts.Library, Problem, M.getContext());
  // The program is the same without it, as on a remote compile server.
  if (!Library) {
    M.getContext().diagnose(
        DiagnosticInfoGeneric("MuxOpt cannot inline from '" + Opts.Library +
                                  "': " + Problem.getMessage(),
                              DS_Warning));
    return PreservedAnalyses::all();
  }

  MapVector<Function *, Function *> Definitions;
  FunctionSet Needed;
  for (Function &Declared : M) {
    Function *Defined = Library->getFunction(Declared.getName());
    if (!Declared.isDeclaration() || Declared.isIntrinsic() || !Defined ||
        !Defined->hasExternalLinkage() ||
        Defined->getFunctionType() != Declared.getFunctionType())
      continue;
    if (const FunctionSet Closure = findClosure(*Defined); !Closure.empty()) {
      Definitions[&Declared] = Defined;
      Needed.insert_range(Closure);
    }
  }

  for (Function *F : Needed) {
    if (F->isIntrinsic()) {
      F->replaceAllUsesWith(M.getOrInsertFunction(F->getName(),
                                                  F->getFunctionType(),
                                                  F->getAttributes())
                                .getCallee());
      continue;
    }
    F->removeFromParent();
    F->setName(F->getName() + ".inlined");
    F->setComdat(nullptr);
    F->setLinkage(GlobalValue::InternalLinkage);
    F->addFnAttr(Attribute::AlwaysInline);
    M.getFunctionList().push_back(F);
  }
  // Other uses keep the function's one address.
  for (auto [Declared, Defined] : Definitions)
    Declared->replaceUsesWithIf(Defined, [](Use &U) {
      const auto *Call = dyn_cast<CallBase>(U.getUser());
      return Call && Call->isCallee(&U) &&
             getPolicy(*Call->getFunction()) != Policy::Off &&
             !Call->getFunction()->hasFnAttribute(Attribute::Cold);
    });
  return Needed.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
