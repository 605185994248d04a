//===- Probes.cpp - The code that records one function --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A site costs one store. The cursor lives in a register, and goes back to its
/// thread-local home only around calls and at returns.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Probes.h"
#include "muxopt/IR/RuntimeData.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace muxopt;
using record::Role;

static GlobalVariable *getThreadLocal(Module &M, StringRef Name) {
  GlobalVariable *Var =
      M.getOrInsertGlobal(Name, PointerType::getUnqual(M.getContext()));
  Var->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  Var->setVisibility(GlobalValue::HiddenVisibility);
  return Var;
}

/// Whether \p I may run instrumented code. Some intrinsics call out, too.
static bool mayRecord(const Instruction &I) {
  if (const auto *II = dyn_cast<IntrinsicInst>(&I))
    return II->mayReadOrWriteMemory() && !II->hasFnAttr(Attribute::NoCallback);
  return isa<CallBase>(I);
}

/// These end the process's image without running destructors.
static bool skipsDestructors(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && is_contained({"_exit", "_Exit", "quick_exit", "execl",
                                 "execle", "execlp", "execv", "execve",
                                 "execvp", "execvpe", "fexecve"},
                                Callee->getName());
}

namespace {

class FunctionInstrumenter {
public:
  FunctionInstrumenter(Function &F, GlobalVariable &TableVar,
                       MutableArrayRef<record::Site> Table)
      : F(F), M(*F.getParent()), TableVar(TableVar), Table(Table),
        B(F.getContext()), Home(getThreadLocal(M, "__muxopt_cursor")),
        Cursor(Home) {}

  void run(ArrayRef<Probe> Probes) {
    // Control can come back to an invoke or a setjmp with another cursor.
    AllocaInst *Local = nullptr;
    if (!F.hasPersonalityFn() && !F.callsFunctionThatReturnsTwice() &&
        none_of(instructions(F), IsaPred<CallBrInst>))
      Cursor = Local = keepCursorInRegister();
    // Backwards, so that each split moves only the instructions of one group.
    SmallVector<ArrayRef<Probe>> Groups = group(Probes);
    for (ArrayRef<Probe> Group : reverse(Groups))
      emit(Group);
    if (Local) {
      DominatorTree DT(F);
      PromoteMemToReg(Local, DT);
    }
  }

private:
  AllocaInst *keepCursorInRegister() {
    SmallVector<Instruction *> Exits;
    for (Instruction &I : instructions(F))
      if (mayRecord(I) || isa<ReturnInst>(I))
        Exits.push_back(&I);
    B.SetInsertPoint(F.getEntryBlock().begin());
    AllocaInst *Local = B.CreateAlloca(B.getPtrTy());
    auto Copy = [&](Value *From, Value *To) {
      B.CreateStore(B.CreateLoad(B.getPtrTy(), From), To);
    };
    Copy(Home, Local);
    for (Instruction *I : Exits) {
      // Nothing may come between a tail call and its return.
      if (isa<ReturnInst>(I) && I->getPrevNode() &&
          mayRecord(*I->getPrevNode()))
        continue;
      B.SetInsertPoint(I);
      Copy(Local, Home);
      if (!I->isTerminator() && !isa<ReturnInst>(I->getNextNode())) {
        B.SetInsertPoint(I->getNextNode());
        Copy(Home, Local);
      }
    }
    return Local;
  }

  /// Splits the probes into those that can share one check of the cursor.
  static SmallVector<ArrayRef<Probe>> group(ArrayRef<Probe> Probes) {
    SmallVector<ArrayRef<Probe>> Groups;
    auto Follows = [](const Probe &Earlier, const Probe &Later) {
      return Later.Site == Earlier.Site + 1 &&
             Earlier.Before->getParent() == Later.Before->getParent() &&
             std::none_of(Earlier.Before->getIterator(),
                          Later.Before->getIterator(), mayRecord);
    };
    while (!Probes.empty()) {
      size_t Size = 1;
      while (Size != Probes.size() &&
             Size != size_t(record::RecordsPerCheck) * record::SitesPerRecord &&
             Follows(Probes[Size - 1], Probes[Size]))
        ++Size;
      Groups.push_back(Probes.take_front(Size));
      Probes = Probes.drop_front(Size);
    }
    return Groups;
  }

  Value *encode(const Probe &P) {
    if (Table[P.Site].Kind == Role::IsZero)
      return B.CreateZExt(B.CreateIsNull(P.Outcome), B.getInt8Ty());
    return B.CreateZExt(P.Outcome, B.getInt8Ty());
  }

  void emit(ArrayRef<Probe> Group) {
    Instruction *First = Group.front().Before;
    B.SetInsertPoint(First);
    Value *Limit =
        B.CreateLoad(B.getPtrTy(), getThreadLocal(M, "__muxopt_limit"));
    Value *IsFull = B.CreateICmpUGE(B.CreateLoad(B.getPtrTy(), Cursor), Limit);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        IsFull, First, /*Unreachable=*/false,
        MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
    B.CreateStore(
        B.CreateCall(getRuntimeFunction(M, "__muxopt_flush", B.getPtrTy())),
        Cursor);

    B.SetInsertPoint(First);
    Value *Start = B.CreateLoad(B.getPtrTy(), Cursor);
    auto At = [&](Value *Base, size_t Offset) {
      return B.CreateConstGEP1_64(B.getInt8Ty(), Base, Offset);
    };
    const size_t NumRecords = divideCeil(Group.size(), record::SitesPerRecord);
    B.CreateStore(At(Start, NumRecords * sizeof(record::Record)), Cursor);
    for (auto [Index, P] : enumerate(Group)) {
      const size_t Record =
          Index / record::SitesPerRecord * sizeof(record::Record);
      const size_t Slot = Index % record::SitesPerRecord;
      B.SetInsertPoint(P.Before);
      if (Slot == 0) {
        if (Table[P.Site].Kind != Role::Switch)
          Table[P.Site].Length =
              std::min<size_t>(Group.size() - Index, record::SitesPerRecord);
        B.CreateStore(
            B.CreatePtrToInt(At(&TableVar, P.Site * sizeof(record::Site)),
                             B.getInt32Ty()),
            At(Start, Record));
      }
      B.CreateStore(
          encode(P),
          At(Start, Record + offsetof(record::Record, Outcomes) + Slot));
    }
  }

  Function &F;
  Module &M;
  GlobalVariable &TableVar;
  MutableArrayRef<record::Site> Table;
  IRBuilder<> B;
  GlobalVariable *Home;
  /// Where this function keeps the cursor.
  Value *Cursor;
};

} // namespace

void muxopt::emitProbes(Function &F, ArrayRef<Probe> Probes,
                        GlobalVariable &TableVar,
                        MutableArrayRef<record::Site> Table) {
  FunctionInstrumenter(F, TableVar, Table).run(Probes);
}

/// The model is direct-mapped, and holds 1 MiB. Threads share it, and it sees
/// only the loads that are sites.
Value *muxopt::emitCacheModel(LoadInst &Load) {
  constexpr unsigned LineBits = 6, IndexBits = 14;
  IRBuilder<> B(&Load);
  auto *Ty = ArrayType::get(B.getInt32Ty(), 1 << IndexBits);
  GlobalVariable *Tags =
      Load.getModule()->getOrInsertGlobal("__muxopt_lines", Ty);
  Tags->setInitializer(Constant::getNullValue(Ty));
  Tags->setLinkage(GlobalValue::LinkOnceODRLinkage);
  Tags->setVisibility(GlobalValue::HiddenVisibility);
  Tags->setComdat(Load.getModule()->getOrInsertComdat(Tags->getName()));

  Value *Line = B.CreateLShr(
      B.CreatePtrToInt(Load.getPointerOperand(), B.getInt64Ty()), LineBits);
  Value *Index = B.CreateLShr(B.CreateMul(Line, B.getInt64(0x9e3779b97f4a7c15)),
                              64 - IndexBits);
  Value *Slot = B.CreateGEP(B.getInt32Ty(), Tags, Index);
  Value *Tag = B.CreateTrunc(Line, B.getInt32Ty());
  LoadInst *Old = B.CreateLoad(B.getInt32Ty(), Slot);
  Old->setAtomic(AtomicOrdering::Monotonic);
  B.CreateStore(Tag, Slot)->setAtomic(AtomicOrdering::Monotonic);
  return B.CreateICmpEQ(Old, Tag);
}

void muxopt::emitSaves(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (skipsDestructors(I))
        IRBuilder<>(&I).CreateCall(getRuntimeFunction(
            M, "__muxopt_save", Type::getVoidTy(M.getContext())));
}
