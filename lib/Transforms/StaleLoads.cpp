//===- StaleLoads.cpp - Undoing LLVM's unsafe hoists ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM 22 takes a reference to be readable throughout a function, so it turns
///
///     release(); return kept ? ref.field : 0;
///
/// into a load and a select. The stock cmov converter often hides that by
/// sinking the load again; with the converter out of the way it would fault.
/// Such a load is guarded by the conditions under which its value matters.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/BranchMuxes.h"
#include "muxopt/Analysis/Readable.h"
#include "muxopt/Transforms/Guard.h"
#include "muxopt/Transforms/Rewrites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

/// LLVM speculates only a few instructions at a time, and a few levels deep.
static constexpr unsigned MaxDepth = 16, MaxCases = 8;

static bool isSpeculatable(const Instruction &I) {
  return !isa<PHINode>(I) && !I.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecuteWithVariableReplaced(
             &I, /*IgnoreUBImplyingAttrs=*/false);
}

namespace {

/// Conditions that all hold, the outermost first.
using Conditions = SmallVector<Guard, 2>;
/// A value can affect the program only when one of these holds.
using Demand = SmallVector<Conditions, 1>;

class DemandFinder {
public:
  explicit DemandFinder(const DominatorTree &DT) : DT(DT) {}

  Demand find(Instruction &I, unsigned Depth = 0) {
    if (auto It = Known.find(&I); It != Known.end())
      return It->second;
    Demand Result;
    for (Use &U : I.uses()) {
      for (Conditions &Case : findForUse(U, Depth))
        if (!is_contained(Result, Case))
          Result.push_back(std::move(Case));
      if (Result.size() > MaxCases)
        keepCommon(Result);
      if (is_contained(Result, Conditions()))
        return Known[&I] = always();
    }
    return Known[&I] = Result.empty() ? always() : Result;
  }

private:
  static Demand always() { return Demand(1); }

  /// Reduces \p Cases to one, of the conditions that they all share.
  static void keepCommon(Demand &Cases) {
    for (const Conditions &Other : drop_begin(Cases))
      erase_if(Cases.front(), [&](Guard G) { return !is_contained(Other, G); });
    Cases.truncate(1);
  }

  /// Lists the branches that lie between \p U and its definition: the first,
  /// and those nearest to the use.
  Conditions getBranchesBefore(const Use &U) const {
    const BasicBlock *Start = cast<Instruction>(U.get())->getParent();
    const auto *Phi = dyn_cast<PHINode>(U.getUser());
    const DomTreeNode *Node =
        DT.getNode(Phi ? Phi->getIncomingBlock(U)
                       : cast<Instruction>(U.getUser())->getParent());
    SmallVector<const BasicBlock *> Blocks;
    for (; Node && Node->getBlock() != Start && Blocks.size() < MaxDepth;
         Node = Node->getIDom())
      Blocks.push_back(Node->getBlock());
    Blocks.push_back(Start);

    Conditions Result;
    for (const BasicBlock *BB : reverse(Blocks)) {
      const auto *Br = dyn_cast<BranchInst>(BB->getTerminator());
      if (!Br || !Br->isConditional() ||
          Br->getSuccessor(0) == Br->getSuccessor(1))
        continue;
      for (unsigned Side : {0, 1})
        if (DT.dominates(BasicBlockEdge(BB, Br->getSuccessor(Side)), U))
          Result.push_back({Br->getCondition(), Side == 1});
    }
    return Result;
  }

  Demand findForUse(Use &U, unsigned Depth) {
    auto *User = cast<Instruction>(U.getUser());
    Demand Result = Depth < MaxDepth && isSpeculatable(*User)
                        ? find(*User, Depth + 1)
                        : always();
    auto Require = [&](Guard G) {
      for (Conditions &Case : Result)
        add(Case, G);
    };
    if (isa<SelectInst>(User) && U.getOperandNo() != 0 &&
        User->getOperand(0)->getType()->isIntegerTy())
      Require({User->getOperand(0), U.getOperandNo() == 2});
    // `if (kept && ref.field > 3) use(ref.field)` has a use behind the branch.
    for (Guard G : getBranchesBefore(U))
      Require(G);
    return Result;
  }

  /// Adds \p G, or the parts of it that it implies.
  static void add(Conditions &List, Guard G, unsigned Depth = 0) {
    Value *A = nullptr, *B = nullptr;
    if (Depth < MaxDepth && List.size() < MaxDepth &&
        (G.Negated ? match(G.Cond, m_LogicalOr(m_Value(A), m_Value(B)))
                   : match(G.Cond, m_LogicalAnd(m_Value(A), m_Value(B))))) {
      add(List, {A, G.Negated}, Depth + 1);
      add(List, {B, G.Negated}, Depth + 1);
    } else if (Depth < MaxDepth && match(G.Cond, m_Not(m_Value(A)))) {
      add(List, {A, !G.Negated}, Depth + 1);
    } else if (List.size() < MaxDepth && !is_contained(List, G)) {
      List.push_back(G);
    }
  }

  const DominatorTree &DT;
  DenseMap<const Instruction *, Demand> Known;
};

} // namespace

/// Whether \p V is known before \p Load, or can be computed there.
static bool isAvailable(const Value *V, const Instruction &Load,
                        const DominatorTree &DT, unsigned Depth = 0) {
  constexpr unsigned MaxCloneDepth = 3;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || DT.dominates(I, &Load))
    return true;
  return Depth < MaxCloneDepth && isSpeculatable(*I) && !isa<FreezeInst>(I) &&
         all_of(
             I->operand_values(),
             [&](const Value *Operand) {
               return isAvailable(Operand, Load, DT, Depth + 1);
             });
}

/// Lists the instructions behind \p V that come after \p Load, operands first.
static void collectLate(Value *V, const Instruction &Load,
                        const DominatorTree &DT,
                        SmallSetVector<Instruction *, 4> &Late) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || DT.dominates(I, &Load))
    return;
  for (Value *Operand : I->operand_values())
    collectLate(Operand, Load, DT, Late);
  Late.insert(I);
}

bool muxopt::guardStaleLoads(Function &F, const ReadableInfo &Readable,
                             const DominatorTree &DT, MemoryGuard &Memory) {
  // Everything is looked up first: a change to a block renumbers all of it.
  struct Repair {
    Instruction *Load;
    Demand Cases;
    SmallSetVector<Instruction *, 4> Late;
  };
  SmallVector<Repair, 0> Repairs;
  DemandFinder Finder(DT);
  for (Instruction &I : instructions(F)) {
    if (!Readable.isStale(I) || !getSpeculationBlocker(I).empty())
      continue;
    Repair R{&I, Finder.find(I), {}};
    for (Conditions &Case : R.Cases) {
      erase_if(Case, [&](Guard G) { return !isAvailable(G.Cond, I, DT); });
      for (Guard G : Case)
        collectLate(G.Cond, I, DT, R.Late);
    }
    if (!is_contained(R.Cases, Conditions()))
      Repairs.push_back(std::move(R));
  }

  SmallVector<Guard> Paths;
  for (const Repair &R : Repairs) {
    IRBuilder<> B(R.Load);
    SmallDenseMap<Value *, Value *> Copies;
    for (Instruction *I : R.Late) {
      Instruction *Copy = B.Insert(I->clone());
      for (Use &U : Copy->operands())
        U.set(Copies.lookup_or(U.get(), U.get()));
      Copies[I] = Copy;
    }
    Guard Any;
    for (const Conditions &Case : R.Cases) {
      Guard All;
      for (Guard G : Case)
        All = All.within(B, {Copies.lookup_or(G.Cond, G.Cond), G.Negated});
      All.Cond = B.CreateFreeze(All.Cond);
      Any = Any.inverse().within(B, All.inverse()).inverse();
    }
    Paths.push_back(Any);
  }
  for (auto [R, Path] : zip_equal(Repairs, Paths))
    Memory.apply(*R.Load, Path);
  return !Repairs.empty();
}
