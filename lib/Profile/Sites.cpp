//===- Sites.cpp - The places that a profile measures ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Profile/Sites.h"
#include "muxopt/Analysis/Address.h"
#include "muxopt/Analysis/ImplicitSelects.h"
#include "muxopt/Analysis/LoopCriticalPath.h"
#include "muxopt/IR/Policy.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Format.h"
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

static uint64_t getFingerprint(const Value *V, unsigned Depth);

/// The order of commutative operands depends on distant code.
template <typename Range>
static uint64_t getOperandsFingerprint(Range Operands, bool IsCommutative,
                                       unsigned Depth) {
  uint64_t Hash = 0;
  for (const Value *Operand : Operands)
    Hash = (IsCommutative ? Hash : rotl(Hash, 7)) +
           combine(1, getFingerprint(Operand, Depth - 1));
  return Hash;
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
  return combine(Hash, getOperandsFingerprint(I->operand_values(),
                                              I->isCommutative(), Depth));
}

/// A min or max has that of the comparison which it stands for.
static uint64_t getTestFingerprint(const Value &Test) {
  const auto *I = dyn_cast<MinMaxIntrinsic>(&Test);
  if (!I)
    return getFingerprint(&Test, FingerprintDepth);
  const uint64_t Opcode = combine(1, xxh3_64bits(StringRef("icmp")));
  return combine(combine(Opcode, I->getPredicate()),
                 getOperandsFingerprint(I->args(), /*IsCommutative=*/false,
                                        FingerprintDepth));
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
  // Such a value may be loaded again.
  if (!I.hasOneUse() && any_of(I.users(), IsaPred<StoreInst>))
    return true;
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

/// What names the test that a select or an implicit one makes, or null.
static Value *
getTest(Instruction &I,
        const MapVector<Instruction *, ImplicitSelect> &Implicit) {
  return isa<SelectInst>(I) && I.getOperand(0)->getType()->isIntegerTy()
             ? I.getOperand(0)
             : Implicit.lookup(&I).Test;
}

Sites::Sites(Function &F, const LoopInfo &LI, bool WithValues) {
  auto Add = [&](SiteKind Kind, Instruction &I, uint64_t Hash) {
    push_back({Kind, &I,
               static_cast<uint32_t>(
                   combine(Hash, static_cast<uint64_t>(Kind)) >> 32)});
  };
  for (BasicBlock &BB : F) {
    const Loop *L = LI.getLoopFor(&BB);
    const auto Implicit = L && L->isInnermost()
                              ? findImplicitSelects(BB)
                              : MapVector<Instruction *, ImplicitSelect>();
    SmallDenseMap<const Value *, size_t> SiteOfTest;
    for (Instruction &I : BB) {
      if (auto *Br = dyn_cast<BranchInst>(&I); Br && Br->isConditional()) {
        Add(SiteKind::Branch, I,
            getFingerprint(Br->getCondition(), FingerprintDepth));
        continue;
      }
      if (const Value *Test = getTest(I, Implicit)) {
        auto [It, IsNew] = SiteOfTest.try_emplace(Test, size());
        if (IsNew)
          Add(SiteKind::Select, I, getTestFingerprint(*Test));
        Site &S = (*this)[It->second];
        S.Selects.push_back(&I);
        // An extension is the least likely to become a select.
        if (isa<CastInst>(S.Inst) && !isa<CastInst>(I))
          S.Inst = &I;
        if (S.Inst == &I)
          continue;
      }
      if (WithValues && isWorthWatching(I))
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
  // An instruction holds one site, and a load may already be that of a value.
  if (WithValues)
    return;
  for (const Loop *L : LI.getLoopsInPreorder())
    if (isTightLoop(*L))
      for (BasicBlock *BB : L->blocks())
        for (Instruction &I : *BB)
          if (auto *Load = dyn_cast<LoadInst>(&I);
              Load && !Load->getPointerAddressSpace() && isSteered(*Load, *L))
            Add(SiteKind::Load, I, getValueFingerprint(I));
}

Sites::Sites(Function &F, FunctionAnalysisManager &FAM)
    : Sites(F, FAM.getResult<LoopAnalysis>(F), getOptions(F).ProfileValues) {}

void Sites::print(raw_ostream &OS, Function &) const {
  static constexpr StringLiteral Kinds[] = {
      "branch", "select", "switch", "case", "value", "slice", "load"};
  for (const Site &S : *this)
    OS << "  " << Kinds[static_cast<size_t>(S.Kind)] << ' '
       << format_hex(S.Fingerprint, 10) << *S.Inst << '\n';
}

bool muxopt::canProfile(const Function &F) {
  // Resolvers run before thread-local storage is set up.
  return getPolicy(F) != Policy::Off && !F.isPresplitCoroutine() &&
         !F.hasFnAttribute(Attribute::NoProfile) &&
         none_of(F.users(), IsaPred<GlobalIFunc>);
}

StringRef muxopt::getProfileName(const Function &F) {
  // ThinLTO's suffix on a static function changes with every edit of its file.
  return F.getName().split(".llvm.").first;
}

std::string muxopt::describeFlags(const Module &M, const Options &Opts) {
  std::string Flags = Opts.Level;
  auto First = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  if (First != M.end() && First->hasFnAttribute("target-cpu"))
    Flags += " -march=" +
             First->getFnAttribute("target-cpu").getValueAsString().str();
  if (M.getProfileSummary(/*IsCS=*/false))
    Flags += " -fprofile-use";
  if (M.getModuleFlag("EnableSplitLTOUnit"))
    Flags += " -flto";
  if (Opts.ProfileValues)
    Flags += " -fmux-skip-masked";
  return StringRef(Flags).ltrim().str();
}
