//===- Masks.cpp - Masks written to hide a secret -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/Masks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace muxopt;

static constexpr unsigned MaxUseDepth = 4;

namespace {
/// How far a value is followed, which depends on how like a mask it is.
enum class Reach : uint8_t {
  /// To an `and` or `or`, through casts.
  Near,
  /// Also out of a helper, or into one.
  Calls,
  /// Also through phis and into memory.
  Far,
};
} // namespace

/// Whether \p V reaches an `and` or `or` with something other than \p Source,
/// or goes where it might.
static bool isUsedAsMask(const Value &V, const Value *Source, Reach How,
                         unsigned Depth = 0) {
  return any_of(V.users(), [&](const User *U) {
    // `x & -x` finds a bit, and `x >> (-n & 31)` is half of a rotation.
    if (match(U, m_CombineOr(m_And(m_Value(), m_Value()),
                             m_Or(m_Value(), m_Value()))))
      return !is_contained(U->operands(), Source) &&
             !(U->hasOneUse() &&
               match(U->user_back(), m_Shift(m_Value(), m_Specific(U))));
    if (isa<CastInst>(U) || match(U, m_Not(m_Value())) ||
        (isa<PHINode>(U) && How == Reach::Far))
      return Depth < MaxUseDepth && isUsedAsMask(*U, Source, How, Depth + 1);
    return isa<StoreInst>(U)
               ? How == Reach::Far
               : How >= Reach::Calls && isa<ReturnInst, CallBase>(U);
  });
}

static bool isBit(const Value *V, const DataLayout &DL) {
  return computeKnownBits(V, DL).countMaxActiveBits() <= 1;
}

/// Whether inlining or forwarding could show that \p V is 0 or 1.
static bool mayBecomeBit(const Value *V) {
  while (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(V)), m_Trunc(m_Value(V)))))
    ;
  return isa<Argument, CallBase>(V);
}

static bool isMask(const Instruction &I) {
  if (!I.getType()->isIntegerTy())
    return false;
  const DataLayout &DL = I.getDataLayout();
  const Value *X = nullptr, *Y = nullptr;
  if (match(&I, m_Neg(m_Value(X)))) {
    Reach Unproved = mayBecomeBit(X) ? Reach::Calls : Reach::Near;
    return isUsedAsMask(I, X, isBit(X, DL) ? Reach::Far : Unproved);
  }
  if (match(&I, m_CombineOr(m_Add(m_Value(X), m_AllOnes()),
                            m_Sub(m_Value(X), m_One()))))
    return isBit(X, DL) ? isUsedAsMask(I, X, Reach::Far)
                        : mayBecomeBit(X) && isUsedAsMask(I, X, Reach::Near);
  if (match(&I, m_Mul(m_Value(X), m_Value(Y))))
    return !isa<Constant>(X) && !isa<Constant>(Y) &&
           (isBit(X, DL) || isBit(Y, DL));
  // Sign smears, and choices between no bits and all of them.
  if (isa<AShrOperator, SExtInst, SelectInst, PHINode>(I))
    return I.getType()->getIntegerBitWidth() > 1 &&
           isUsedAsMask(I, nullptr,
                        isa<SelectInst, PHINode>(I) ? Reach::Near
                                                    : Reach::Far) &&
           ComputeNumSignBits(&I, DL) == I.getType()->getIntegerBitWidth();
  return false;
}

/// Whether \p I is a comparison's result that is added or subtracted, or leaves
/// the function.
static bool isCountedFlag(const Instruction &I) {
  return isa<ZExtInst>(I) && I.getOperand(0)->getType()->isIntegerTy(1) &&
         any_of(
             I.users(),
             IsaPred<BinaryOperator, CastInst, GetElementPtrInst, ReturnInst>);
}

namespace {
/// One way of avoiding a branch, and where it is recorded.
struct Idiom {
  bool (*Matches)(const Instruction &);
  /// Function attribute: it has the idiom itself.
  StringLiteral OwnAttr;
  /// Function attribute: how many of its calls could bring the idiom in. Each
  /// such call carries a name, so a missing name means that one was inlined.
  StringLiteral CallCountAttr, CallNameMD;
};
} // namespace

static constexpr Idiom Masks{isMask, "muxopt-masks", "muxopt-mask-calls",
                             "muxopt.mask.call"};
static constexpr Idiom Flags{isCountedFlag, "muxopt-flags", "muxopt-flag-calls",
                             "muxopt.flag.call"};

static std::string getCallPrefix(const Function &F) {
  return utohexstr(xxh3_64bits(F.getName())) + ".";
}

static bool mayHold(const Function &F, const Idiom &Kind) {
  if (F.hasFnAttribute(Kind.OwnAttr))
    return true;
  uint64_t Count = F.getFnAttributeAsParsedInteger(Kind.CallCountAttr);
  if (!Count)
    return false;
  std::string Prefix = getCallPrefix(F);
  StringSet<> Remaining;
  for (const Instruction &I : instructions(F))
    if (const MDNode *Node =
            isa<CallBase>(I) ? I.getMetadata(Kind.CallNameMD) : nullptr) {
      StringRef Name = cast<MDString>(Node->getOperand(0))->getString();
      if (Name.starts_with(Prefix))
        Remaining.insert(Name);
    }
  return Remaining.size() < Count;
}

static void record(Module &M, const Idiom &Kind) {
  SetVector<Function *> Sources;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (mayHold(F, Kind) || any_of(instructions(F), Kind.Matches)) {
      F.addFnAttr(Kind.OwnAttr);
      Sources.insert(&F);
    }
  }

  DenseMap<Function *, unsigned> Counts;
  auto NameCall = [&](CallBase &Call) {
    Function *Caller = Call.getFunction();
    MDString *Name = MDString::get(
        M.getContext(), getCallPrefix(*Caller) + utostr(Counts[Caller]++));
    Call.setMetadata(Kind.CallNameMD, MDNode::get(M.getContext(), Name));
    Sources.insert(Caller);
  };
  bool NamedIndirectCalls = false;
  for (size_t Next = 0; Next != Sources.size(); ++Next) {
    Function *Callee = Sources[Next];
    if (Callee->hasFnAttribute(Attribute::NoInline))
      continue;
    for (Use &U : Callee->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U))
        NameCall(*Call);
    if (!Callee->hasAddressTaken() || std::exchange(NamedIndirectCalls, true))
      continue;
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall())
          NameCall(*Call);
  }
  for (auto [F, Count] : Counts)
    F->addFnAttr(Kind.CallCountAttr, utostr(Count));
}

void muxopt::recordMasks(Module &M) {
  record(M, Masks);
  record(M, Flags);
}

bool muxopt::mayHoldMasks(const Function &F) { return mayHold(F, Masks); }

bool muxopt::mayCountFlags(const Function &F) { return mayHold(F, Flags); }
