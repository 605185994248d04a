//===- CarriedLoads.cpp - Loads whose value a loop already has ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/CarriedLoads.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/Analysis/MemoryOrder.h"
#include "muxopt/Analysis/Operands.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace muxopt;

/// Enough for a loop that is unrolled eight times, with two muxes in each copy.
static constexpr unsigned MaxDepth = 16;

namespace {

/// Puts another index in the place of one in an address.
class IndexReplacer : public SCEVRewriteVisitor<IndexReplacer> {
public:
  IndexReplacer(ScalarEvolution &SE, const Value *Old, Value *New)
      : SCEVRewriteVisitor(SE), Old(Old), New(New) {}

  // The base class dispatches statically.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  const SCEV *visitUnknown(const SCEVUnknown *Expr) {
    return Expr->getValue() == Old ? SE.getSCEV(New) : Expr;
  }
  const SCEV *visitSignExtendExpr(const SCEVSignExtendExpr *Expr) {
    const SCEV *Wide = undoTruncation(*Expr, TruncInst::NoSignedWrap);
    return Wide ? Wide : SCEVRewriteVisitor::visitSignExtendExpr(Expr);
  }
  const SCEV *visitZeroExtendExpr(const SCEVZeroExtendExpr *Expr) {
    const SCEV *Wide = undoTruncation(*Expr, TruncInst::NoUnsignedWrap);
    return Wide ? Wide : SCEVRewriteVisitor::visitZeroExtendExpr(Expr);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
  /// LLVM widens an `int` counter, but not the best index. Scalar evolution
  /// does not read the flags which say that going there and back loses nothing.
  const SCEV *undoTruncation(const SCEVCastExpr &Ext, unsigned Flag) {
    const auto *Index = dyn_cast<SCEVUnknown>(Ext.getOperand());
    const auto *Trunc = dyn_cast<TruncInst>(New);
    return Index && Index->getValue() == Old && Trunc &&
                   (Trunc->getNoWrapKind() & Flag) &&
                   Trunc->getSrcTy() == Ext.getType()
               ? SE.getSCEV(Trunc->getOperand(0))
               : nullptr;
  }

  const Value *Old;
  Value *New;
};

/// Fills in a CarriedLoad from its first three members.
class Matcher {
public:
  Matcher(CarriedLoad &Result, Function &F, FunctionAnalysisManager &FAM)
      : Result(Result), L(*Result.L), F(F), FAM(FAM) {}

  bool run() {
    if (!findAddressCode(Result.First->getPointerOperand(), 0) || !findMuxes())
      return false;
    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    const SCEV *From = SE.getSCEV(Result.First->getPointerOperand());
    // The index must not hide in a part that scalar evolution cannot read.
    if (!isa<SCEVUnknown>(SE.getSCEV(Result.Best)) ||
        SCEVExprContains(From, [&](const SCEV *Part) {
          const auto *Opaque = dyn_cast<SCEVUnknown>(Part);
          return Opaque && Opaque->getValue() != Result.Best &&
                 !L.isLoopInvariant(Opaque->getValue());
        }))
      return false;
    auto GetLoadsAt = [&](Value *Index) {
      const SCEV *At = IndexReplacer(SE, Result.Best, Index).visit(From);
      SmallVector<LoadInst *, 2> Loads;
      for (BasicBlock *BB : L.blocks())
        for (Instruction &I : *BB)
          if (auto *Load = dyn_cast<LoadInst>(&I);
              Load && Load->isSimple() &&
              Load->getType() == Result.First->getType() &&
              SE.getSCEV(Load->getPointerOperand()) == At)
            Loads.push_back(Load);
      return Loads;
    };

    const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
    for (const auto &[Index, Uses] : NewIndices) {
      for (LoadInst *Load : GetLoadsAt(Index))
        if (all_of(Uses, [&](const Use *U) { return DT.dominates(Load, *U); }))
          Result.Candidates.try_emplace(Index, Load);
      if (!Result.Candidates.contains(Index))
        return false;
    }
    for (LoadInst *Load : GetLoadsAt(Result.Best))
      Result.Reloads[Load] = Result.Best;
    for (Instruction *Mux : Result.Muxes)
      for (LoadInst *Load : GetLoadsAt(Mux))
        if (mustDependOn(Load->getPointerOperand(), Mux))
          Result.Reloads[Load] = Mux;
    return isArrayUnchanged();
  }

private:
  /// Whether \p V changes in the loop only with the best index.
  bool findAddressCode(Value *V, unsigned Depth) {
    auto *I = dyn_cast<Instruction>(V);
    if (V == Result.Best || L.isLoopInvariant(V) ||
        Result.AddressCode.contains(I))
      return true;
    return Depth != MaxDepth &&
           isa<GetElementPtrInst, CastInst, BinaryOperator>(I) &&
           all_of(I->operand_values(),
                  [&](Value *Op) { return findAddressCode(Op, Depth + 1); }) &&
           Result.AddressCode.insert(I);
  }

  /// Whether the next index is either the old one or one of NewIndices.
  bool findMuxes() {
    for (const Use &U : Result.Best->incoming_values())
      if (L.contains(Result.Best->getIncomingBlock(U)))
        visitIndex(U, 0);
    return KeepsBest && !IsTooDeep && !NewIndices.empty();
  }

  void visitIndex(const Use &U, unsigned Depth) {
    auto *I = dyn_cast<Instruction>(U);
    if (I == Result.Best) {
      KeepsBest = true;
    } else if (Depth == MaxDepth) {
      IsTooDeep = true;
    } else if (!isa_and_nonnull<SelectInst, PHINode>(I) || !L.contains(I) ||
               (isa<PHINode>(I) && I->getParent() == L.getHeader())) {
      NewIndices[U].push_back(&U);
    } else if (!Result.Muxes.contains(I)) {
      for (const Use &Side : drop_begin(I->operands(), isa<SelectInst>(I)))
        visitIndex(Side, Depth + 1);
      Result.Muxes.insert(I);
    }
  }

  bool isArrayUnchanged() const {
    return FAM.getResult<MemoryOrderAnalysis>(F).isUnchangedIn(
        L, *Result.First->getPointerOperand());
  }

  CarriedLoad &Result;
  const Loop &L;
  Function &F;
  FunctionAnalysisManager &FAM;
  SmallMapVector<Value *, SmallVector<const Use *, 1>, 4> NewIndices;
  bool KeepsBest = false, IsTooDeep = false;
};

} // namespace

/// Whether selecting the value of \p Load is quicker than loading it. For a
/// float that takes a min or a max, which would trap on a NaN.
static bool hasCheapSelect(const LoadInst &Load) {
  return Load.getType()->isIntOrPtrTy() ||
         all_of(Load.users(), [](const User *U) {
           const auto *Cmp = dyn_cast<FCmpInst>(U);
           return Cmp && Cmp->hasNoNaNs() && !Cmp->getType()->isVectorTy() &&
                  (Cmp->getPredicate() == CmpInst::FCMP_OGT ||
                   Cmp->getPredicate() == CmpInst::FCMP_OLT);
         });
}

static void findInLoop(Loop &L, FunctionAnalysisManager &FAM,
                       std::vector<CarriedLoad> &Found) {
  BasicBlock &Header = *L.getHeader();
  SmallPtrSet<const LoadInst *, 4> Replaced;
  for (Instruction &I : Header) {
    if (!isGuaranteedToTransferExecutionToSuccessor(&I))
      break;
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !Load->isSimple() || Replaced.contains(Load) ||
        !hasCheapSelect(*Load))
      continue;
    PHINode *Best = nullptr;
    if (!mustDependOn(Load->getPointerOperand(), [&](const Value *V) {
          Best = const_cast<PHINode *>(dyn_cast<PHINode>(V));
          return Best && Best->getParent() == &Header;
        }))
      continue;
    CarriedLoad Carried;
    Carried.L = &L;
    Carried.Best = Best;
    Carried.First = Load;
    if (Matcher(Carried, *Header.getParent(), FAM).run() &&
        none_of(Carried.Reloads.keys(),
                [&](LoadInst *Reload) { return Replaced.contains(Reload); })) {
      Replaced.insert_range(Carried.Reloads.keys());
      Found.push_back(std::move(Carried));
    }
  }
}

CarriedLoads::CarriedLoads(Function &F, FunctionAnalysisManager &FAM) {
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (isTightLoop(*L))
      findInLoop(*L, FAM, *this);
}

void CarriedLoads::print(raw_ostream &OS, Function &) const {
  for (const CarriedLoad &Carried : *this)
    for (auto [Load, Index] : Carried.Reloads)
      OS << *Load << "\n    is the element of " << Index->getNameOrAsOperand()
         << '\n';
}
