//===- AdaptLoops.cpp - Three copies of a loop ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each copy can *pause* between two iterations, and hand its values to the
/// next:
///
///                +--> guessed --+-- start a probe ------+
///     dispatch --+--> other ----+                       +--> dispatch
///                +--> probe ------- pick a copy to run -+
///
/// The copies compute the same, so no result depends on which one runs. The
/// state is local to one call of the function, and lasts from one run of a
/// nested loop to the next. The guessed copy runs first, unless the loop is
/// known on entry to be long enough for a probe.
///
//===----------------------------------------------------------------------===//

#include "muxopt/Analysis/AdaptPlan.h"
#include "muxopt/Cost/Parameters.h"
#include "muxopt/IR/Marks.h"
#include "muxopt/Support/Debug.h"
#include "muxopt/Transforms/Adapt/Passes.h"
#include "muxopt/Transforms/Adapt/PatternTest.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace muxopt;

#define DEBUG_TYPE "muxopt-adapt-loops"

STATISTIC(NumAdapted, "Number of loops that choose as they run");

namespace {

/// The values of `Mode`. Each entry to the probe adds one to it.
enum CopyNumber : uint8_t { Guessed, Other, Probe };

/// A probe that takes this many runs of the loop shows that they are short.
constexpr unsigned ShortRunEntries = 3;
/// Weights for the layout and the register allocator, which are to treat the
/// probe and the ends of runs as cold.
constexpr double Rarely = 1.0 / 256;

/// Rewrites one loop. It keeps all state in variables, for the caller to
/// promote to registers.
class LoopAdapter {
public:
  /// \p Backedges is the value of AdaptiveLoop::Backedges, in the preheader.
  LoopAdapter(const AdaptiveLoop &Plan, Value *Backedges,
              SmallVectorImpl<AllocaInst *> &Variables)
      : Plan(Plan), L(*Plan.L), F(*L.getHeader()->getParent()),
        Preheader(L.getLoopPreheader()), Latch(L.getLoopLatch()),
        Blocks(L.blocks()), Backedges(Backedges), Variables(Variables),
        B(F.getContext()) {
    B.SetCurrentDebugLocation(L.getStartLoc());
  }

  void run();

private:
  /// The first and the last block of a copy.
  struct Copy {
    BasicBlock *Enter, *Pause;
  };

  BasicBlock *createBlock(StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F, L.getHeader());
  }
  AllocaInst *createVariable(Type *Ty, const Twine &Name);
  AllocaInst *createNumber(StringRef Name, std::optional<uint64_t> First = {});
  Value *get(AllocaInst *Var) {
    return B.CreateLoad(Var->getAllocatedType(), Var);
  }
  void set(AllocaInst *Var, Value *V) { B.CreateStore(V, Var); }
  void set(AllocaInst *Var, uint64_t N) { set(Var, B.getInt64(N)); }
  Value *choose(Value *Cond, Value *IfTrue, Value *IfFalse);

  void pauseByCount(BasicBlock *Pause);
  void pauseOnBackedge(BasicBlock *Pause);
  Copy makeResumable();
  Copy clone(StringRef Suffix, ValueToValueMapTy &Map);
  void record(ValueToValueMapTy &Map);
  void takeChunk(Value *Remaining);
  void divertShortRuns();
  void startProbe(CopyNumber After);
  void emitVerdict();

  const AdaptiveLoop &Plan;
  const Loop &L;
  Function &F;
  BasicBlock *Preheader, *Latch;
  /// The loop's blocks, and those that each copy needs around them.
  SmallVector<BasicBlock *> Blocks;
  Value *Backedges;
  SmallVectorImpl<AllocaInst *> &Variables;
  IRBuilder<> B;

  /// The copy that is to run, and the one that ran before the probe.
  AllocaInst *Mode = createNumber("adapt.mode", Guessed);
  AllocaInst *Last = createNumber("adapt.last");
  /// The backedges in the latest run between two probes, and those that the
  /// present copy may still take.
  AllocaInst *Run = createNumber("adapt.run", Plan.Times.MinRun);
  AllocaInst *Left = createNumber("adapt.left", Plan.Times.MinRun);
  /// The latest outcomes, the newest in bit 0.
  AllocaInst *History = createNumber("adapt.history");
  /// In a counted loop, the iterations before the next pause and after it.
  AllocaInst *Chunk = createNumber("adapt.chunk");
  AllocaInst *Rest = createNumber("adapt.rest");
};

} // namespace

AllocaInst *LoopAdapter::createVariable(Type *Ty, const Twine &Name) {
  return Variables.emplace_back(
      new AllocaInst(Ty, 0, Name, F.getEntryBlock().begin()));
}

/// \p First is its value on entry to the function.
AllocaInst *LoopAdapter::createNumber(StringRef Name,
                                      std::optional<uint64_t> First) {
  AllocaInst *Var = createVariable(B.getInt64Ty(), Name);
  if (First)
    IRBuilder<>(Var->getNextNode()).CreateStore(B.getInt64(*First), Var);
  return Var;
}

Value *LoopAdapter::choose(Value *Cond, Value *IfTrue, Value *IfFalse) {
  SelectInst *Select = B.Insert(SelectInst::Create(Cond, IfTrue, IfFalse));
  addMark(*Select, Mark::StaysFlat);
  return Select;
}

/// Replaces the loop's own test with a count to the end of the chunk, so that
/// an iteration costs no more than before.
void LoopAdapter::pauseByCount(BasicBlock *Pause) {
  auto *Br = cast<BranchInst>(Latch->getTerminator());
  const unsigned ExitSide = Br->getSuccessor(0) == L.getHeader();
  BasicBlock *Exit = Br->getSuccessor(ExitSide);
  BasicBlock *End = Blocks.emplace_back(createBlock("adapt.end"));
  Br->setSuccessor(ExitSide, End);
  Exit->replacePhiUsesWith(Latch, End);
  B.SetInsertPoint(End);
  createSteadyBranch(B, B.CreateIsNull(get(Rest)), Exit, Pause, 1 - Rarely);

  B.SetInsertPoint(Latch, Br->getIterator());
  Value *Count = B.CreateSub(get(Chunk), B.getInt64(1));
  set(Chunk, Count);
  Br->setCondition(ExitSide ? B.CreateIsNotNull(Count) : B.CreateIsNull(Count));
}

void LoopAdapter::pauseOnBackedge(BasicBlock *Pause) {
  BasicBlock *Tick = Blocks.emplace_back(createBlock("adapt.tick"));
  Tick->moveAfter(Latch);
  Instruction *Old = Latch->getTerminator();
  Old->replaceSuccessorWith(L.getHeader(), Tick);
  L.getHeader()->replacePhiUsesWith(Latch, Tick);
  B.SetInsertPoint(Tick);
  Value *Count = B.CreateSub(get(Left), B.getInt64(1));
  set(Left, Count);
  createSteadyBranch(B, B.CreateIsNeg(Count), Pause, L.getHeader(), Rarely)
      ->copyMetadata(*Old, LLVMContext::MD_loop);
  Old->setMetadata(LLVMContext::MD_loop, nullptr);
  Latch = Tick;
}

/// Lets the loop stop between two iterations, and any copy go on from there.
LoopAdapter::Copy LoopAdapter::makeResumable() {
  const Copy C{createBlock("adapt.enter"), createBlock("adapt.pause")};
  Blocks.insert(Blocks.begin(), C.Enter);
  if (Backedges)
    pauseByCount(C.Pause);
  else
    pauseOnBackedge(C.Pause);
  Blocks.push_back(C.Pause);
  for (PHINode &Phi : L.getHeader()->phis()) {
    AllocaInst *Var = createVariable(Phi.getType(), Phi.getName() + ".adapt");
    B.SetInsertPoint(Preheader, Preheader->getTerminator()->getIterator());
    set(Var, Phi.getIncomingValueForBlock(Preheader));
    B.SetInsertPoint(C.Pause);
    set(Var, Phi.getIncomingValueForBlock(Latch));
    B.SetInsertPoint(C.Enter);
    Phi.setIncomingValueForBlock(Preheader, get(Var));
  }
  L.getHeader()->replacePhiUsesWith(Preheader, C.Enter);
  B.SetInsertPoint(C.Enter);
  B.CreateBr(L.getHeader());
  return C;
}

LoopAdapter::Copy LoopAdapter::clone(StringRef Suffix, ValueToValueMapTy &Map) {
  SmallVector<BasicBlock *> Clones;
  for (BasicBlock *BB : Blocks) {
    BasicBlock *Clone = Clones.emplace_back(CloneBasicBlock(BB, Map, Suffix));
    Clone->insertInto(&F, Blocks.front());
    Map[BB] = Clone;
  }
  remapInstructionsInBlocks(Clones, Map);
  for (auto [BB, Clone] : zip_equal(Blocks, Clones))
    for (BasicBlock *Succ : successors(BB))
      if (!Map.count(Succ))
        for (PHINode &Phi : Succ->phis()) {
          Value *V = Phi.getIncomingValueForBlock(BB);
          Value *Mapped = Map.lookup(V);
          Phi.addIncoming(Mapped ? Mapped : V, Clone);
        }
  return {Clones.front(), Clones.back()};
}

/// Shifts each outcome of the copy that \p Map leads to into the history.
void LoopAdapter::record(ValueToValueMapTy &Map) {
  for (Instruction *Original : Plan.Recorded) {
    auto *Site = cast<Instruction>(Map[Original]);
    B.SetInsertPoint(Site->getParent(), Site->getIterator());
    // A select may have a poison condition, if its result is not used.
    Value *Outcome = B.CreateFreeze(Site->getOperand(0));
    set(History, B.CreateAdd(B.CreateShl(get(History), 1),
                             B.CreateZExt(Outcome, B.getInt64Ty())));
  }
}

/// Deals the \p Remaining backedges of a counted loop out to the present copy
/// and to those after it.
void LoopAdapter::takeChunk(Value *Remaining) {
  Value *Taken = B.CreateBinaryIntrinsic(Intrinsic::umin, Remaining, get(Left));
  set(Left, B.CreateSub(get(Left), Taken));
  set(Chunk, B.CreateAdd(Taken, B.getInt64(1)));
  set(Rest, B.CreateSub(Remaining, Taken));
}

/// Sends runs that are too short for a probe to the loop as it was.
void LoopAdapter::divertShortRuns() {
  ValueToValueMapTy Map;
  BasicBlock *Short = clone(".short", Map).Enter;
  BasicBlock *Long = createBlock("adapt.long");
  Preheader->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Preheader);
  Backedges = B.CreateZExt(Backedges, B.getInt64Ty());
  createSteadyBranch(B,
                     B.CreateICmpULT(Backedges, B.getInt64(Plan.Times.MinRun)),
                     Short, Long, 0.75);
  L.getHeader()->replacePhiUsesWith(Preheader, Long);
  BranchInst::Create(L.getHeader(), Long);
  Preheader = Long;
}

void LoopAdapter::startProbe(CopyNumber After) {
  set(Last, After);
  set(History, uint64_t(0));
  set(Left, Plan.Times.Probe - 1);
  set(Mode, Probe);
}

/// Picks the copy that suits the history. A verdict that repeats earns a longer
/// run, so a wrong one costs little and steady data is seldom probed.
void LoopAdapter::emitVerdict() {
  const Schedule &Times = Plan.Times;
  Value *Tolerance = B.getInt64(Times.Tolerance);
  if (!L.isOutermost() && Times.ShortRunTolerance != Times.Tolerance)
    Tolerance =
        choose(B.CreateICmpUGE(get(Mode), B.getInt64(Probe + ShortRunEntries)),
               B.getInt64(Times.ShortRunTolerance), Tolerance);
  Value *Repeats = emitPatternTest(B, get(History), Tolerance);
  static_assert(Guessed == 0 && Other == 1);
  Value *Verdict =
      B.CreateZExt(Plan.Guess == Form::Flat ? Repeats : B.CreateNot(Repeats),
                   B.getInt64Ty());
  Value *Longer = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateMul(get(Run), B.getInt64(param::RunGrowth)),
      choose(Repeats, B.getInt64(Times.MaxBranchRun),
             B.getInt64(Times.MaxFlatRun)));
  Value *Length = choose(B.CreateICmpEQ(Verdict, get(Last)), Longer,
                         B.getInt64(Times.MinRun));
  set(Run, Length);
  set(Left, Length);
  set(Mode, Verdict);
}

static void requestForm(Instruction &Site, bool IsFlat) {
  setHint(Site, IsFlat ? Hint::Unpredictable : Hint::Predictable);
  addMark(Site, Mark::Adapted);
}

void LoopAdapter::run() {
  const bool IsKnownLong = L.isOutermost() && Backedges;
  if (IsKnownLong)
    divertShortRuns();
  BasicBlock *Dispatch = createBlock("adapt.dispatch"),
             *NotGuessed = createBlock("adapt.not.guessed"),
             *Resume = createBlock("adapt.resume");
  ValueToValueMapTy ToOther, ToProbe;
  const Copy Copies[] = {makeResumable(), clone(".other", ToOther),
                         clone(".probe", ToProbe)};
  for (Instruction *Site : Plan.Sites) {
    requestForm(*cast<Instruction>(ToOther[Site]), Plan.Guess != Form::Flat);
    // Else the work of recording might tip the balance.
    requestForm(*cast<Instruction>(ToProbe[Site]), Plan.Guess == Form::Flat);
  }
  record(ToProbe);

  Preheader->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Preheader);
  if (IsKnownLong)
    startProbe(Guessed);
  if (Backedges)
    takeChunk(B.CreateZExt(Backedges, B.getInt64Ty()));
  B.CreateBr(Dispatch);

  B.SetInsertPoint(Dispatch);
  createSteadyBranch(B, B.CreateICmpEQ(get(Mode), B.getInt64(Guessed)),
                     Copies[Guessed].Enter, NotGuessed, 0.6);
  B.SetInsertPoint(NotGuessed);
  createSteadyBranch(B, B.CreateICmpEQ(get(Mode), B.getInt64(Other)),
                     Copies[Other].Enter, Copies[Probe].Enter, 1 - Rarely);

  for (CopyNumber Number : {Guessed, Other}) {
    // These stores only keep the variables out of the loop's registers.
    B.SetInsertPoint(Copies[Number].Enter, Copies[Number].Enter->begin());
    set(Mode, Number);
    for (AllocaInst *Unused : {History, Last})
      set(Unused, PoisonValue::get(B.getInt64Ty()));

    B.SetInsertPoint(Copies[Number].Pause);
    startProbe(Number);
    B.CreateBr(Resume);
  }
  B.SetInsertPoint(Copies[Probe].Enter, Copies[Probe].Enter->begin());
  if (!L.isOutermost())
    set(Mode, B.CreateAdd(get(Mode), B.getInt64(1)));
  B.SetInsertPoint(Copies[Probe].Pause);
  emitVerdict();
  B.CreateBr(Resume);

  B.SetInsertPoint(Resume);
  if (Backedges)
    takeChunk(B.CreateSub(get(Rest), B.getInt64(1)));
  B.CreateBr(Dispatch);
}

/// After \p L, a value of it may have come from any copy. Real uses have phis
/// for that, but debug records do not.
static void killDebugUsesOutside(const Loop &L) {
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      SmallVector<DbgVariableRecord *> Records;
      findDbgUsers(&I, Records);
      for (DbgVariableRecord *Record : Records)
        if (!L.contains(Record->getParent()))
          Record->setKillLocation();
    }
}

static void emitRemark(OptimizationRemarkEmitter &ORE,
                       const AdaptiveLoop &Plan) {
  ORE.emit([&] {
    return OptimizationRemark("muxopt", "Adapted", Plan.Sites.front())
           << "made the loop choose as it runs because "
           << (Plan.Guess == Form::Flat
                   ? "the flat form would lose on steady data"
                   : "a branch would lose on random data");
  });
}

Change AdaptLoopsPass::rewrite(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<const AdaptiveLoop *> Chosen;
  for (const AdaptiveLoop &Plan : FAM.getResult<AdaptPlanAnalysis>(F).loops())
    if (mayRewrite())
      Chosen.push_back(&Plan);
  if (Chosen.empty())
    return Change::None;
  NumAdapted += Chosen.size();
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);

  // Each step is done for all the loops before the next, as one loop may lead
  // into another, or compute its count.
  for (const AdaptiveLoop *Plan : Chosen) {
    emitRemark(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F), *Plan);
    if (!Plan->L->getLoopPreheader())
      InsertPreheaderForLoop(Plan->L, &DT, &LI, nullptr, false);
  }
  SmallVector<Value *> Counts;
  for (const AdaptiveLoop *Plan : Chosen) {
    Instruction *At = Plan->L->getLoopPreheader()->getTerminator();
    Value *&Count = Counts.emplace_back();
    if (Plan->Backedges)
      Count = new FreezeInst(SCEVExpander(SE, "adapt", /*PreserveLCSSA=*/false)
                                 .expandCodeFor(Plan->Backedges, nullptr, At),
                             "adapt.backedges", At->getIterator());
  }
  for (const AdaptiveLoop *Plan : Chosen) {
    formLCSSA(*Plan->L, DT, &LI, nullptr);
    killDebugUsesOutside(*Plan->L);
  }
  SmallVector<AllocaInst *> Variables;
  for (auto [Plan, Count] : zip_equal(Chosen, Counts))
    LoopAdapter(*Plan, Count, Variables).run();
  DT.recalculate(F);
  PromoteMemToReg(Variables, DT);
  // The loops' own tests go only now, as the plans may refer to what fed them.
  FAM.invalidate(F, PreservedAnalyses::none());
  ADCEPass().run(F, FAM);
  return Change::CFG;
}
