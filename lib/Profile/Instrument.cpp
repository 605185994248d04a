//===- Instrument.cpp - Code for a training run ---------------------------===//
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

#include "muxopt/Profile/Instrument.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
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

static FunctionCallee getRuntimeFunction(Module &M, StringRef Name,
                                         Type *Result) {
  FunctionCallee Callee = M.getOrInsertFunction(Name, Result);
  auto *F = cast<Function>(Callee.getCallee());
  F->setVisibility(GlobalValue::HiddenVisibility);
  F->setDoesNotThrow();
  return Callee;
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

/// A byte to record just before an instruction.
struct Probe {
  Instruction *Before;
  Value *Outcome;
  unsigned Site;
};

class FunctionInstrumenter {
public:
  FunctionInstrumenter(Function &F, GlobalVariable &TableVar,
                       std::vector<record::Site> &Table)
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
  std::vector<record::Site> &Table;
  IRBuilder<> B;
  GlobalVariable *Home;
  /// Where this function keeps the cursor.
  Value *Cursor;
};

} // namespace

Instrumenter::Instrumenter(Module &M, StringRef Flags) : M(M) {
  Unit.Source = M.getSourceFileName();
  Unit.Flags = Strings.save(Flags);
}

/// Whether a branch is sure to stay one, so that later ones can learn from it.
static bool staysJump(const MuxInfo &Info, const Machine &Target) {
  if (!Info.Fixed.empty())
    return Info.Default == Form::Branch;
  return decide(Info.Costs, {0.5, 0.5, Evidence::Profile, ""}, Target,
                Form::Branch)
             .Choice == Form::Branch;
}

void Instrumenter::add(Function &F, StringRef Name, ArrayRef<Site> Sites,
                       ArrayRef<MuxInfo> Muxes, const Machine &Target) {
  if (Sites.empty())
    return;
  Type *Byte = Type::getInt8Ty(M.getContext());
  if (!TableVar)
    TableVar = new GlobalVariable(M, Byte, /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage,
                                  Constant::getNullValue(Byte), "muxopt.sites");
  Unit.Functions.push_back({Strings.save(Name), F.hasLocalLinkage(), Target,
                            static_cast<uint32_t>(Table.size()),
                            static_cast<uint32_t>(Sites.size())});
  append_range(Unit.Muxes, Muxes);

  SmallVector<Probe> Probes;
  for (const Site &S : Sites) {
    const unsigned Index = Table.size();
    Unit.Kinds.push_back(S.Kind);
    Unit.Fingerprints.push_back(S.Fingerprint);
    const MuxInfo *Info = isMux(S.Kind) ? &Muxes.consume_front() : nullptr;
    if (S.Kind == SiteKind::Case) {
      Table.push_back({Role::Case, 0});
    } else if (S.Kind == SiteKind::Value) {
      Table.push_back({S.Inst->getType()->getIntegerBitWidth() <= 8
                           ? Role::Byte
                           : Role::IsZero,
                       0});
      Probes.push_back({S.Inst->getNextNode(), S.Inst, Index});
    } else if (S.Kind == SiteKind::Switch) {
      SmallVector<BasicBlock *> Succs =
          getDistinctSuccessors(*cast<SwitchInst>(S.Inst));
      Table.push_back({Role::Switch, static_cast<uint8_t>(Succs.size() - 1)});
      for (auto [Number, Target] : enumerate(Succs))
        Probes.push_back(
            {SplitBlockPredecessors(Target, S.Inst->getParent(), ".case")
                 ->getTerminator(),
             ConstantInt::get(Byte, Number), Index});
    } else {
      Table.push_back({S.Kind == SiteKind::Branch && staysJump(*Info, Target)
                           ? Role::Jump
                           : Role::Mux,
                       0});
      Probes.push_back({S.Inst, S.Inst->getOperand(0), Index});
    }
  }
  FunctionInstrumenter(F, *TableVar, Table).run(Probes);
}

void Instrumenter::finish() {
  if (!TableVar)
    return;
  LLVMContext &Ctx = M.getContext();
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (skipsDestructors(I))
        IRBuilder<>(&I).CreateCall(
            getRuntimeFunction(M, "__muxopt_save", Type::getVoidTy(Ctx)));

  auto GetBytes = [&](StringRef Bytes) {
    return ConstantDataArray::getString(Ctx, Bytes, /*AddNull=*/false);
  };
  TableVar->replaceInitializer(
      GetBytes({reinterpret_cast<const char *>(Table.data()),
                Table.size() * sizeof(record::Site)}));
  TableVar->setSection("muxopt_sites");
  TableVar->setAlignment(Align(sizeof(record::Site)));

  auto Define = [&](Constant *Contents, StringRef Name) {
    auto *Var = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Contents, Name);
    Var->setAlignment(Align(8));
    return Var;
  };
  GlobalVariable *Entry =
      Define(ConstantStruct::getAnon({TableVar, Define(GetBytes(Unit.encode()),
                                                       "muxopt.description")}),
             "muxopt.unit");
  Entry->setSection("muxopt_units");
  Entry->setConstant(false);
  appendToUsed(M, Entry);
}
