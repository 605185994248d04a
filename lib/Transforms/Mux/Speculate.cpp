//===- Speculate.cpp - Running an arm unconditionally ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An arm that is not taken computes arbitrary values, poison included. Each
/// instruction that could turn such a value into a fault or an effect is
/// guarded by the condition of its whole path, which is never poison: inner
/// conditions join it through selects.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Transforms/Mux/Speculate.h"
#include "muxopt/Analysis/FloatTraps.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/IR/Marks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

void Speculator::addArms(const BranchMux &Mux) {
  for (const BranchMux::Arm &Source : Mux.Arms) {
    for (const BasicBlock *BB : Source.Blocks)
      ArmOf[BB] = Arms.size();
    if (!Source.Blocks.empty())
      Arms.push_back({&Mux, &Source});
  }
}

void Speculator::strip(Instruction &I) {
  I.dropDbgRecords();
  if (isa<AssumeInst, PseudoProbeInst>(I)) {
    I.eraseFromParent();
    return;
  }
  if (I.isTerminator())
    return;
  if (isa<LoadInst, StoreInst, MemIntrinsic>(I) || mayTrapInFloat(I) ||
      (I.isIntDivRem() &&
       !isSafeToSpeculativelyExecuteWithVariableReplaced(&I))) {
    // A proof that lies in a flattened arm no longer surely happens.
    const BasicBlock *Proof = Readable.getProof(I);
    HazardOf[&I] = Hazards.size();
    Hazards.push_back({&I, I.getParent(), Proof && !ArmOf.contains(Proof)});
  }
  I.dropUBImplyingAttrsAndMetadata(getSpeculatableMarks(I.getContext()));
  I.dropPoisonGeneratingAnnotations();
}

void Speculator::strip() {
  for (const Arm &A : Arms)
    for (BasicBlock *BB : A.Source->Blocks)
      for (Instruction &I : make_early_inc_range(*BB))
        strip(I);
}

/// The first load of an arm that needs a guard, if it could run in the head.
LoadInst *Speculator::findLoadToShare(const BranchMux::Arm &Source) const {
  if (Source.Blocks.empty())
    return nullptr;
  BasicBlock *BB = Source.Blocks.front();
  auto IsOutside = [&](const Value *V) {
    return !isa<Instruction>(V) || cast<Instruction>(V)->getParent() != BB;
  };
  for (Instruction &I : *BB) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || Hazards[HazardOf.at(Load)].Proved)
      continue;
    if (!all_of(make_range(BB->getFirstNonPHIIt(), I.getIterator()),
                [&](const Instruction &Earlier) {
                  return MemoryOrder::canPassByOffset(I, Earlier);
                }))
      return nullptr;
    Value *Ptr = Load->getPointerOperand();
    auto *GEP = dyn_cast<GetElementPtrInst>(Ptr);
    bool Movable =
        IsOutside(Ptr) || (GEP && all_of(GEP->operand_values(), IsOutside));
    return Movable && !Memory.hasConditionalForm(*Load) ? Load : nullptr;
  }
  return nullptr;
}

/// Turns `c ? *p : *q` into `*(c ? p : q)`, which needs no scratch slot.
void Speculator::shareLoads(const BranchMux &Mux, PathCondition First,
                            Instruction &Term) {
  LoadInst *X = findLoadToShare(Mux.Arms[0]), *Y = findLoadToShare(Mux.Arms[1]);
  if (!X || !Y || X->getType() != Y->getType())
    return;
  for (LoadInst *Load : {X, Y})
    if (auto *GEP = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
        GEP && GEP->getParent() == Load->getParent())
      GEP->moveBefore(Term.getIterator());
  IRBuilder<> B(&Term);
  X->setOperand(
      0, First.select(B, X->getPointerOperand(), Y->getPointerOperand()));
  X->setAlignment(std::min(X->getAlign(), Y->getAlign()));
  X->dropUnknownNonDebugMetadata();
  X->moveBefore(Term.getIterator());
  Hazards[HazardOf.at(X)].Home = Mux.Head;
  Y->replaceAllUsesWith(X);
  Y->eraseFromParent();
}

void Speculator::setConditions(const BranchMux &Mux,
                               ArrayRef<PathCondition> Conds,
                               Instruction &Term) {
  for (auto [Source, Cond] : zip_equal(Mux.Arms, Conds))
    if (!Source.Blocks.empty()) {
      Arm &A = Arms[ArmOf.at(Source.Successor)];
      A.Cond = Cond.Cond;
      A.Negated = Cond.Negated;
    }
  if (Mux.Arms.size() == 2)
    shareLoads(Mux, Conds.front(), Term);
  // A merged store runs whenever the head does, at an address not yet proved.
  for (auto Pair : Mux.Pairs) {
    Hazard &H = Hazards[HazardOf.at(Pair.first)];
    H.Home = Mux.Head;
    H.Proved = false;
  }
  for (const SharedCall &Calls : Mux.Calls)
    if (isa<MemIntrinsic>(Calls.front()))
      Hazards[HazardOf.at(Calls.front())].Home = Mux.Head;
}

PathCondition Speculator::getPath(const BasicBlock *BB) {
  SmallVector<Arm *> Missing;
  PathCondition Path;
  for (auto It = ArmOf.find(BB); It != ArmOf.end() && !Path;) {
    Arm &A = Arms[It->second];
    Path = {A.Path, A.PathNegated};
    if (!Path)
      Missing.push_back(&A);
    It = ArmOf.find(A.Mux->Head);
  }
  for (Arm *A : reverse(Missing)) {
    BasicBlock *Entry = A->Source->Successor;
    IRBuilder<> B(Entry, Entry->getFirstInsertionPt());
    Path = Path.within(B, {A->Cond, A->Negated});
    A->Path = Path.Cond;
    A->PathNegated = Path.Negated;
  }
  return Path;
}

/// Whether \p I gives zero when its first operand is zero.
static bool keepsZero(const Instruction &I) {
  return isa<ZExtInst, SExtInst, TruncInst>(I) ||
         match(&I, m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(), m_Zero())) ||
         match(&I, m_Select(m_Value(), m_Constant(), m_Zero())) ||
         ((I.isShift() || I.getOpcode() == Instruction::And) &&
          isa<ConstantInt>(I.getOperand(1)));
}

/// What flattening has replaced is not erased until all guards are in place.
static Instruction *getOnlyLiveUser(Instruction &I) {
  return find_singleton<Instruction>(I.users(), [](User *U, bool) {
    auto *User = cast<Instruction>(U);
    return isInstructionTriviallyDead(User) ? nullptr : User;
  });
}

/// A guarded load gives zero when its guard is false, and a cfcmov can give any
/// value. Either may do the work of the select that takes the result.
void Speculator::guardLoad(LoadInst &Load, PathCondition G) {
  Instruction *Result = &Load, *Next = nullptr;
  while ((Next = getOnlyLiveUser(*Result)) && keepsZero(*Next))
    Result = Next;
  auto *Select = dyn_cast_or_null<SelectInst>(Next);
  const unsigned Taken = G.Negated ? 2 : 1;
  if (!Select || Select->getCondition() != G.Cond ||
      Select->getOperand(Taken) != Result) {
    if (!Memory.hasConditionalForm(Load))
      Floats.noteZeroUnless(Load, G);
    Memory.apply(Load, G);
    return;
  }

  Value *Else = Select->getOperand(3 - Taken);
  // The tree is from before the rewrite, but what dominated then still does.
  const auto *Def = dyn_cast<Instruction>(Else);
  bool IsReady =
      !Def || (DT.getNode(Def->getParent()) && DT.getNode(Load.getParent()) &&
               DT.properlyDominates(Def->getParent(), Load.getParent()));
  bool Merges = Result == &Load && IsReady && Memory.hasConditionalForm(Load);
  bool IsZero = isa<Constant>(Else) && cast<Constant>(Else)->isNullValue();
  Memory.apply(Load, G, Merges ? Else : nullptr);
  if (Merges || IsZero) {
    Select->replaceAllUsesWith(Select->getOperand(Taken));
    Select->eraseFromParent();
  }
}

void Speculator::guard() {
  for (const Hazard &H : Hazards) {
    auto *I = cast_or_null<Instruction>(static_cast<Value *>(H.Inst));
    if (!I || !ArmOf.contains(H.Home))
      continue;
    // The bytes are there, but the alignment may hold only in the arm.
    if (H.Proved)
      setLoadStoreAlignment(
          I, std::min(getLoadStoreAlignment(I),
                      getKnownAlignment(getLoadStorePointerOperand(I),
                                        I->getDataLayout())));
    auto *Load = dyn_cast<LoadInst>(I);
    if (Load && H.Proved)
      continue;

    PathCondition G = getPath(H.Home);
    IRBuilder<> B(I);
    if (Load) {
      guardLoad(*Load, G);
    } else if (mayTrapInFloat(*I)) {
      Floats.apply(*I, G);
    } else if (I->isIntDivRem()) {
      I->setOperand(
          1, G.select(B, I->getOperand(1), ConstantInt::get(I->getType(), 1)));
    } else if (H.Proved) {
      Value *Old = B.CreateAlignedLoad(getLoadStoreType(I), I->getOperand(1),
                                       getLoadStoreAlignment(I));
      I->setOperand(0, G.select(B, I->getOperand(0), Old));
    } else {
      Memory.apply(*I, G);
    }
  }
}
