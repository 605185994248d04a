//===- Instrument.cpp - Build a module for training -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/ImplicitSelects.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/IR/RuntimeData.h"
#include "muxopt/Profile/Describe.h"
#include "muxopt/Profile/Passes.h"
#include "muxopt/Profile/Probes.h"
#include "muxopt/Support/Debug.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-instrument"

STATISTIC(NumSites, "Number of sites instrumented");
using record::Role;

Change NumberSitesPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  if (!canProfile(F))
    return Change::None;
  // A mark is a list of numbers: the first site's index, and then the kind and
  // the fingerprint of each site at the instruction. A switch has several.
  MapVector<Instruction *, SmallVector<uint32_t, 3>> Marks;
  for (auto [Index, S] : enumerate(FAM.getResult<SiteAnalysis>(F))) {
    SmallVector<uint32_t, 3> &Numbers = Marks[S.Inst];
    if (Numbers.empty())
      Numbers.push_back(Index);
    append_values(Numbers, static_cast<uint32_t>(S.Kind), S.Fingerprint);
  }
  LLVMContext &Ctx = F.getContext();
  for (auto &[I, Numbers] : Marks)
    setMark(
        *I, Mark::Site,
        MDNode::get(Ctx, map_to_vector(Numbers, [&](uint32_t N) -> Metadata * {
                      return ConstantAsMetadata::get(
                          ConstantInt::get(Type::getInt32Ty(Ctx), N));
                    })));
  return Change::None;
}

static uint32_t getNumber(const MDOperand &Operand) {
  return mdconst::extract<ConstantInt>(Operand)->getZExtValue();
}

/// The sites that NumberSitesPass has marked, in the order that it gave them.
static std::vector<Site> getMarkedSites(Function &F) {
  std::vector<std::pair<uint32_t, Site>> Numbered;
  for (Instruction &I : instructions(F))
    if (const MDNode *Node = getMark(I, Mark::Site)) {
      auto Get = [&](unsigned N) { return getNumber(Node->getOperand(N)); };
      for (unsigned N = 1; N != Node->getNumOperands(); N += 2)
        Numbered.push_back({Get(0) + (N / 2),
                            {static_cast<SiteKind>(Get(N)), &I, Get(N + 1)}});
    }
  sort(Numbered, less_first());
  std::vector<Site> All;
  append_range(All, make_second_range(Numbered));
  return All;
}

/// Whether a branch is sure to stay one, so that later ones can learn from it.
static bool staysJump(const MuxNote &Note) {
  return Note.choose(Evidence::measured(0.5, 0.5)) == Form::Branch;
}

static Role getRole(const Site &S, const MuxNote *Note) {
  if (S.Kind == SiteKind::Load)
    return Role::Byte;
  if (S.Kind == SiteKind::Value || S.Kind == SiteKind::Slice)
    return S.Inst->getType()->getIntegerBitWidth() <= 8 ? Role::Byte
                                                        : Role::IsZero;
  if (S.Kind == SiteKind::Switch || S.Kind == SiteKind::Case)
    return S.Kind == SiteKind::Switch ? Role::Switch : Role::Case;
  return S.Kind == SiteKind::Branch && staysJump(*Note) ? Role::Jump
                                                        : Role::Mux;
}

namespace {

class Instrumenter {
public:
  Instrumenter(Module &M, StringRef Flags) : M(M) {
    Unit.Source = M.getSourceFileName();
    Unit.Flags = Strings.save(Flags);
  }

  void add(Function &F, FunctionAnalysisManager &FAM);
  /// Emits the tables that the runtime reads.
  void finish();

private:
  void addSlices(Function &F, std::vector<Site> &All);
  void addProbes(Instruction &I, unsigned Index, bool IsOpposite,
                 SmallVectorImpl<Probe> &Probes);

  Module &M;
  BumpPtrAllocator Storage;
  StringSaver Strings{Storage};
  UnitInfo Unit;
  std::vector<record::Site> Table;
  /// Gets its contents when the last function has been added.
  GlobalVariable *TableVar = nullptr;
};

} // namespace

void Instrumenter::addProbes(Instruction &I, unsigned Index, bool IsOpposite,
                             SmallVectorImpl<Probe> &Probes) {
  IRBuilder<> B(&I);
  if (is_contained({SiteKind::Value, SiteKind::Slice}, Unit.Kinds[Index])) {
    Probes.push_back({I.getNextNode(), &I, Index});
  } else if (Unit.Kinds[Index] == SiteKind::Load) {
    Probes.push_back({&I, emitCacheModel(cast<LoadInst>(I)), Index});
  } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
    SmallVector<BasicBlock *> Succs = getDistinctSuccessors(*Switch);
    Table[Index].Length = Succs.size() - 1;
    for (auto [Number, Succ] : enumerate(Succs))
      Probes.push_back({SplitBlockPredecessors(Succ, I.getParent(), ".case")
                            ->getTerminator(),
                        B.getInt8(Number), Index});
  } else if (!isa<BranchInst, SelectInst>(I)) {
    Value *Own =
        isa<CastInst>(I) ? I.getOperand(0) : B.Insert(createComparison(I));
    Probes.push_back({&I, IsOpposite ? B.CreateNot(Own) : Own, Index});
  } else {
    Probes.push_back({&I, I.getOperand(0), Index});
  }
}

/// Adds the sites that `muxopt-skip-idle` has made in \p F, and their notes.
void Instrumenter::addSlices(Function &F, std::vector<Site> &All) {
  for (Instruction &I : instructions(F))
    if (const MDNode *Node = getMark(I, Mark::SliceRan)) {
      All.push_back({SiteKind::Slice, &I, getNumber(Node->getOperand(0))});
      SliceNote &Note = Unit.Slices.emplace_back();
      Note.Work = getNumber(Node->getOperand(1));
      Note.File = cast<MDString>(Node->getOperand(2))->getString();
      append_range(Note.Lines,
                   map_range(drop_begin(Node->operands(), 3), getNumber));
    }
}

void Instrumenter::add(Function &F, FunctionAnalysisManager &FAM) {
  std::vector<Site> All = getMarkedSites(F);
  addSlices(F, All);
  if (All.empty())
    return;
  Type *Byte = Type::getInt8Ty(M.getContext());
  if (!TableVar)
    TableVar = new GlobalVariable(M, Byte, /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage,
                                  Constant::getNullValue(Byte), "muxopt.sites");
  Unit.Functions.push_back(
      {Strings.save(getProfileName(F)), F.hasLocalLinkage(),
       static_cast<uint32_t>(Table.size()), static_cast<uint32_t>(All.size())});
  NumSites += All.size();

  size_t NextNote = Unit.Notes.size();
  append_range(Unit.Notes, describeMuxes(F, All, FAM, Strings));
  DenseMap<const Instruction *, unsigned> Indices;
  for (const Site &S : All) {
    Indices.try_emplace(S.Inst, Table.size());
    Unit.Kinds.push_back(S.Kind);
    Unit.Fingerprints.push_back(S.Fingerprint);
    Table.push_back(
        {getRole(S, isMux(S.Kind) ? &Unit.Notes[NextNote++] : nullptr), 0});
  }

  // Passes may have moved sites since they were numbered.
  SmallVector<Probe> Probes;
  for (BasicBlock *BB : to_vector(make_pointer_range(F))) {
    const auto Implicit = findImplicitSelects(*BB);
    for (Instruction *I : to_vector(make_pointer_range(*BB)))
      if (auto It = Indices.find(I); It != Indices.end())
        addProbes(*I, It->second, Implicit.lookup(I).IsOpposite, Probes);
  }
  emitProbes(F, Probes, *TableVar, Table);
}

void Instrumenter::finish() {
  if (!TableVar)
    return;
  LLVMContext &Ctx = M.getContext();
  emitSaves(M);

  TableVar->replaceInitializer(getBytes<record::Site>(Ctx, Table));
  TableVar->setSection("muxopt_sites");
  TableVar->setAlignment(Align(sizeof(record::Site)));

  Constant *Description = defineTable(
      M, ConstantDataArray::getString(Ctx, Unit.encode(), /*AddNull=*/false),
      "muxopt.description");
  GlobalVariable *Entry = defineTable(
      M, ConstantStruct::getAnon({TableVar, Description}), "muxopt.unit");
  Entry->setSection("muxopt_units");
  Entry->setConstant(false);
  appendToUsed(M, Entry);
}

PreservedAnalyses InstrumentPass::run(Module &M,
                                      ModuleAnalysisManager &MAM) const {
  if (!Opts.ProfilePath.empty()) {
    M.getContext().emitError(
        "MuxOpt's profile-generate and profile-use cannot be combined");
    return PreservedAnalyses::all();
  }
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Instrumenter Output(M, describeFlags(M, Opts));
  for (Function &F : M)
    Output.add(F, FAM);
  Output.finish();
  return PreservedAnalyses::none();
}
