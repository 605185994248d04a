//===- Sites.cpp - The places that a profile measures ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Sites.h"
#include "muxopt/Analysis/Address.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace muxopt;

/// An outcome is recorded in one byte.
static constexpr unsigned MaxSuccessors = 256;
static constexpr unsigned FingerprintDepth = 3;
/// A value is worth watching if being constant would save this many operations.
static constexpr unsigned MinSkipped = 3;

SmallVector<BasicBlock *> muxopt::getDistinctSuccessors(SwitchInst &Switch) {
  SmallSetVector<BasicBlock *, 8> Succs(from_range, successors(&Switch));
  return to_vector(Succs);
}

/// Profiles hold these hashes, so neither the function nor what it is fed may
/// change, and LLVM's numbers for opcodes are avoided.
static uint64_t combine(uint64_t Hash, uint64_t More) {
  return (rotl(Hash, 23) ^ More) * 0x9e3779b97f4a7c15;
}

static uint64_t getFingerprint(const Value *V, unsigned Depth) {
  uint64_t Hash = V->getType()->getScalarSizeInBits();
  if (const auto *Constant = dyn_cast<ConstantInt>(V))
    return combine(Hash + 1, Constant->getValue().getLimitedValue());
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<GetElementPtrInst>(I))
    return Hash;
  Hash = combine(Hash, xxh3_64bits(StringRef(I->getOpcodeName())));
  if (const auto *Cmp = dyn_cast<CmpInst>(I))
    Hash = combine(Hash, Cmp->getPredicate());
  if (Depth == 0 || isa<PHINode, CallBase>(I))
    return Hash;
  // The order of commutative operands depends on distant code.
  uint64_t Operands = 0;
  for (const Value *Operand : I->operand_values())
    Operands = (I->isCommutative() ? Operands : rotl(Operands, 7)) +
               combine(1, getFingerprint(Operand, Depth - 1));
  return combine(Hash, Operands);
}

/// All loads look alike, so a value is also known by what uses it.
static uint64_t getValueFingerprint(const Instruction &I) {
  const Value *Context = &I;
  for (unsigned Step = 0; Step != 2 && Context->hasOneUse(); ++Step)
    Context = Context->user_back();
  return combine(getFingerprint(&I, 1), getFingerprint(Context, 2));
}

/// Counts, up to \p Limit, the instructions that only \p V's one user needs.
static unsigned countOwned(const Value *V, unsigned Limit) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!Limit || !I || !I->hasOneUse() || isa<PHINode, GetElementPtrInst>(I))
    return 0;
  unsigned Count = 1;
  for (const Value *Operand : I->operand_values())
    Count += countOwned(Operand, Limit - Count);
  return Count;
}

static bool isWorthWatching(const Instruction &I) {
  Type *Ty = I.getType();
  if (!Ty->isIntegerTy() || Ty->getIntegerBitWidth() > 64 ||
      isa<PHINode, CallBase>(I))
    return false;
  if (isa<LoadInst>(I))
    return isSimpleAccess(I) &&
           any_of(I.users(), [](const User *U) { return !isa<StoreInst>(U); });
  unsigned Skipped = 0;
  for (const Use &U : I.uses()) {
    const auto *Op = dyn_cast<BinaryOperator>(U.getUser());
    if (Op && Skipped < MinSkipped &&
        (Op->getOpcode() == Instruction::And ||
         (Op->getOpcode() == Instruction::Or && Ty->getIntegerBitWidth() <= 8)))
      Skipped += countOwned(Op->getOperand(1 - U.getOperandNo()), MinSkipped);
  }
  return Skipped >= MinSkipped;
}

std::vector<Site> muxopt::findSites(Function &F, bool WithValues) {
  std::vector<Site> Sites;
  auto Add = [&](SiteKind Kind, Instruction &I, uint64_t Fingerprint) {
    Sites.push_back(
        {Kind, &I,
         static_cast<uint32_t>(
             combine(Fingerprint, static_cast<uint64_t>(Kind)) >> 32)});
  };
  for (BasicBlock &BB : F) {
    SmallPtrSet<const Value *, 8> Conditions;
    for (Instruction &I : BB) {
      auto *Br = dyn_cast<BranchInst>(&I);
      if ((Br && Br->isConditional()) ||
          (isa<SelectInst>(I) && I.getOperand(0)->getType()->isIntegerTy() &&
           Conditions.insert(I.getOperand(0)).second))
        Add(Br ? SiteKind::Branch : SiteKind::Select, I,
            getFingerprint(I.getOperand(0), FingerprintDepth));
      else if (WithValues && isWorthWatching(I))
        Add(SiteKind::Value, I, getValueFingerprint(I));
    }
    auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator());
    size_t Succs = Switch ? getDistinctSuccessors(*Switch).size() : 0;
    if (Succs < 2 || Succs > MaxSuccessors)
      continue;
    uint64_t Fingerprint = combine(
        getFingerprint(Switch->getCondition(), FingerprintDepth), Succs);
    Add(SiteKind::Switch, *Switch, Fingerprint);
    for (size_t Target = 0; Target != Succs; ++Target)
      Add(SiteKind::Case, *Switch, combine(Fingerprint, Target));
  }
  return Sites;
}
