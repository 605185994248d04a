"""Each legality rule of the plugin, how to take it out, and which programs notice."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import constant_time, fuzz_programs
from .generator import FORMS, FREED, GENERAL, IDLE, LOOPS, RETYPED, SHAPES, TRAPS, Kind
from .settings import DEFAULT, PROFILED, RANDOM_SLICES, WITH_APX, Setting, stressed


@dataclass(frozen=True)
class Programs:
    kind: Kind
    setting: Setting
    batch = fuzz_programs.BATCH

    def check(self, seeds: range, plugin: Path) -> None:
        fuzz_programs.check_batch(self.kind, seeds, self.setting, plugin)


@dataclass(frozen=True)
class Secrets:
    batch = constant_time.BATCH

    def check(self, seeds: range, plugin: Path) -> None:
        constant_time.check_batch(seeds, plugin)


Hunt = Programs | Secrets
FLATTEN = Programs(GENERAL, stressed("flatten", "-O2"))
BRANCH = Programs(GENERAL, stressed("branch", "-O2"))
AFTER_FREE = Programs(FREED, DEFAULT)
TRAPPING = Programs(TRAPS, FLATTEN.setting)
MODELS = Programs(SHAPES, PROFILED)
SLICES = Programs(IDLE, RANDOM_SLICES)
ADAPTING = Programs(LOOPS, stressed("random", "-O2"))


class Mutant(NamedTuple):
    rule: str
    # Under lib/, and .cpp unless it says otherwise. `old` must be there once, with each
    # line break read as a space.
    file: str
    old: str
    new: str
    hunt: Hunt = FLATTEN


SPECULATE, READABLE = "Transforms/Mux/Speculate", "Analysis/Readable"
BLOCKERS, ORDER = "Analysis/BranchMuxes", "Analysis/MemoryOrder"
SELECTS, REGIONS = "Analysis/SelectMuxes", "Analysis/Regions"
EPOCHS, DEREFERENCEABLE = "Analysis/Epochs", "Target/X86/Dereferenceable"
MUTANTS = [
    Mutant("loads are guarded", SPECULATE, "if (Load && H.Proved)", "if (Load)"),
    Mutant("late loads pass no store", ORDER, "= Stores.findOverlap(Index, A, Barrier)", "= Barrier", BRANCH),
    Mutant("stores are guarded", SPECULATE, "else if (H.Proved)", "else if (isa<StoreInst>(I))"),
    Mutant("divisors are guarded", SPECULATE, "ConstantInt::get(I->getType(), 1)", "I->getOperand(1)"),
    Mutant("guards hold the whole path", SPECULATE, "Path.within(B, {A->Cond, A->Negated})", "{A->Cond, A->Negated}"),
    Mutant("a proof surely happens", SPECULATE, "Proof && !ArmOf.contains(Proof)", "Proof != nullptr"),
    Mutant("shared loads pass no store", SPECULATE, "return MemoryOrder::canPassByOffset(I, Earlier);", "return true;"),
    Mutant("calls may free", EPOCHS, "if (!Call || isa<MemIntrinsic>(Call))", "if (Call || !Call)"),
    Mutant("facts die where paths meet", EPOCHS, "Merges.insert_range(Frontier);", ""),
    Mutant("calls may seal a page", READABLE, "Writes.findOrAdd(A, Owner.get(),", "Writes.findOrAdd(A, 0,"),
    Mutant("a witness dominates", READABLE, "!DT.dominates(Stack.back().Block, BB)", "false"),
    Mutant("calls do not run early", BLOCKERS, 'Call ? "an arm has a call"', 'Call ? ""'),
    Mutant("atomics do not run early", BLOCKERS, "if (I.isAtomic())", 'if (isa<AtomicRMWInst>(I)) return ""; if (false)'),
    Mutant("segments are left alone", BLOCKERS, "Ptr->getType()->getPointerAddressSpace() != 0", "false"),
    Mutant("shared stores pass no access", "Analysis/StorePairs", ": Order.canPass(*Store, *I)", ": true"),
    Mutant("late loads pass no call", ORDER, "Limits[Index] = Barrier = Index", "Limits[Index] = Index", BRANCH),
    Mutant("late stores pass no load", ORDER, "= Loads.findOverlap(Index, A, Limits[Index])", "+= 0", Programs(SHAPES, BRANCH.setting)),
    Mutant("volatile loads stay", "Analysis/Address", "&& !I.isVolatile()", "", BRANCH),
    Mutant("silent stores change nothing", SELECTS, "Limits[*Load] == Index &&", "", BRANCH),
    Mutant("users can wait for a branch", SELECTS, "Inside || Anchor < getDeadline(U, S.Arm)", "true", BRANCH),
    Mutant("narrowed write-backs", "Target/X86/WriteBacks", "Store->setOperand(0, Hidden);", "", Programs(SHAPES, WITH_APX)),
    Mutant("reloads see the same value", "Transforms/Model/Reload", "&& Index <= C.ValidUntil", "", MODELS),
    Mutant("early tests pass no store", REGIONS, "|| !isUnchangedSince(Load, 0)", "", MODELS),
    Mutant("a region knows what memory holds", REGIONS, "&& isUnchangedSince(*Earlier, NumStores)", "", MODELS),
    Mutant("alias tags prove nothing", ORDER, "(&Access).getWithoutAATags(), MemoryLocation::get(&Other).getWithoutAATags()", "(&Access), MemoryLocation::get(&Other)", Programs(RETYPED, BRANCH.setting)),
    Mutant("merged stores pass only by offset", "Analysis/StorePairs", "Arm.ArePaired ? MemoryOrder::canPassByOffset(*Store, *I)", "Arm.ArePaired ? true", Programs(RETYPED, FLATTEN.setting)),
    Mutant("parameters may be freed", DEREFERENCEABLE, "drop(A, A.getDereferenceableBytes());", ";", AFTER_FREE),
    Mutant("returned references may be freed", DEREFERENCEABLE, "if (!Bytes && !Call.getRetDereferenceableOrNullBytes())", "if (true)", AFTER_FREE),
    Mutant("allocations may be freed", DEREFERENCEABLE, "Call && Call->hasRetAttr(Attribute::NoAlias)", "false", AFTER_FREE),
    Mutant("a use after a free stays unproved", "Target/X86/RestoreDereferenceable", "!hasNoUseAfterFree(*Ptr, EpochBefore)", "false", AFTER_FREE),
    Mutant("a caller frees what its callee does", DEREFERENCEABLE, "Retract(*Call->getFunction());", ";", AFTER_FREE),
    Mutant("flattened floats are guarded", SPECULATE, "Floats.apply(*I, G);", "", TRAPPING),
    Mutant("selected floats are guarded", "Transforms/Mux/FloatGuard", "if (none_of(BB, mayTrapInFloat))", "if (true)", TRAPPING),
    Mutant("stand-in floats cannot trap", "Transforms/Mux/FloatGuard", "OnZero ? 0 : 1", "0", TRAPPING),
    Mutant("masks stay masks", "Analysis/MuxAdvisor", "!Opts.BranchOnMasks && !IsHinted && !IsPlainTest && !isChoice(Select)", "false", Secrets()),
    Mutant("a choice of constants is a mask", "Analysis/Choices", "return ::mayBeMask(V, 0);", "return false;", Secrets()),
    Mutant("masks are not recorded", "Analysis/AdaptPlan", "&& isChoice(*Select)", "", Secrets()),
    Mutant("each copy leaves its own values", "Transforms/Adapt/AdaptLoops", "Mapped ? Mapped : V", "V", ADAPTING),
    Mutant("a pause takes a backedge", "Transforms/Adapt/AdaptLoops", "B.CreateSub(get(Rest), B.getInt64(1))", "get(Rest)", ADAPTING),
]  # fmt: skip

CARRIED, ADDENDS = "Analysis/CarriedLoads", "Transforms/Mux/SelectAddends"
QUIET = "Transforms/Mux/QuietTotals"
MUTANTS += [Mutant(*fields, Programs(FORMS, FLATTEN.setting)) for fields in [
    ("a field needs a witness above", READABLE, "return W.end() >= A.end();", "return true;"),
    ("a field needs a witness below", READABLE, "return W.Offset <= A.Offset;", "return true;"),
    ("every way into a loop is a witness", READABLE, "if (Index == 0) Common = Last;", "append_range(Common, Last); continue;"),
    ("nothing is freed on the way in", READABLE, "MaxScanned || mayEndAnyLife(I)", "MaxScanned"),
    ("both fields are readable", READABLE, "all_of(Selected->Sides,", "any_of(Selected->Sides,"),
    ("a carried element is not written", CARRIED, "return isArrayUnchanged();", "return true;"),
    ("an index hides nowhere", CARRIED, "return Opaque && ", "return false && "),
    ("a candidate is its index's element", CARRIED, "GetLoadsAt(Index))", "GetLoadsAt(&*L.getHeader()->phis().begin()))"),
    ("a neutral addend keeps a zero's sign", ADDENDS, "/*AllowRHSConstant=*/true", "true, /*NSZ=*/true"),
    ("so does a neutral product", ADDENDS, "/*Negative=*/Operand == 0", "false"),
    ("only guards are stripped", ADDENDS, "isImplied(Guard->getCondition(), Side == 1, Passed)", "true"),
    ("a total is no signalling NaN", QUIET, "if (allSources(Total, IsQuiet))", "if (true)"),
    ("an untouched total is given back", QUIET, "B.getTrue() : get(In)", "B.getFalse() : get(In)"),
    ("shared calls have one callee", "Analysis/SharedCalls", "return A.get() == B.get() ||", "return A.get() == B.get() || First.isCallee(&A) ||"),
    ("a shared call still blocks", BLOCKERS, "N.Blocker = node(Arm.Successor).Blocker;", ";"),
    ("calls are an arm's only blocker", BLOCKERS, "!Arm.IsFreeBesideCalls || ", ""),
]]  # fmt: skip
MUTANTS += [
    Mutant("carried floats make no max", CARRIED, "Cmp->hasNoNaNs() && ", "", TRAPPING),
]  # fmt: skip

PRINTS, BASES = "Analysis/Idle/Footprints", "Analysis/Idle/SegmentBases"
SEGMENTS, GRAPH = "Analysis/Idle/Segments", "Analysis/Idle/Dependences"
TABLES, OUTLINE = "Transforms/Idle/Tables", "Transforms/Idle/Outline"
BUILDER, RUNNER = "Runtime/Idle/Builder.h", "Runtime/Idle/Runner.h"
TRACKER = "Runtime/Idle/Tracker.h"
MUTANTS.append(Mutant("floats stay with their selects", PRINTS, "!Ahead.erase(&I) && ", "Ahead.clear(), ", Programs(TRAPS, RANDOM_SLICES)))  # fmt: skip
MUTANTS += [Mutant(*fields, SLICES) for fields in [
    ("calls end a segment", PRINTS, "BranchInst, SwitchInst>(I)", "BranchInst, SwitchInst>(I) || (isa<CallInst>(I) && I.use_empty())"),
    ("unknown stores end a segment", PRINTS, "isa<LoadInst>(I) ? Footprint::ReadsAnywhere : Footprint::Barrier", "Footprint::ReadsAnywhere"),
    ("unknown loads are not idle", PRINTS, "isa<LoadInst>(I) ? Footprint::ReadsAnywhere :", "isa<LoadInst>(I) ? Footprint::Known :"),
    ("floats are not idle", PRINTS, "!usesFloatUnit(I)", "true"),
    ("an index covers its whole array", PRINTS, "APInt(64, Bounded->Count)", "APInt(64, Bounded->Count - 1)"),
    ("a choice of offsets covers both", PRINTS, "Follow(Select->getTrueValue()) && Follow(Select->getFalseValue()); if (auto *Phi = dyn_cast<PHINode>(Index)", "Follow(Select->getTrueValue()); if (auto *Phi = dyn_cast<PHINode>(Index)"),
    ("a choice of pointers covers both", PRINTS, "Follow(Select->getTrueValue()) && Follow(Select->getFalseValue()); if (auto *Phi = dyn_cast<PHINode>(Ptr)", "Follow(Select->getTrueValue()); if (auto *Phi = dyn_cast<PHINode>(Ptr)"),
    ("a base dominates its phi", PRINTS, "&& all_of(drop_begin(Result.Extents, Earlier), IsSteady)", ""),
    ("a copy has its greatest length", PRINTS, "Size.getUnsignedMax()", "Size.getUnsignedMin()"),
    ("a copy reads its source", PRINTS, "isa<MemSetInst>(I) || Add(", "true || Add("),
    ("only constant globals are left out", PRINTS, "if (Var->isConstant())", "if (!Bytes.IsWrite)"),
    ("estimates need confirming", BASES, "if (E.MayOverrun && ", "if (false && "),
    ("an object must surely be there", BASES, "&& !Code.Avoidable.contains(I->getParent())", ""),
    ("a field must be readable", BASES, "|| Bases[B.Parent].IsLive", "|| true"),
    ("shared locals stay on the stack", BASES, "&& isPrivate(*Local, Prints, IsInside)", ""),
    ("locals of a cycle stay on the stack", BASES, "!Code.IsInCycle && ", ""),
    ("branches hold no barrier", SEGMENTS, "Info.HasBarrier || ", ""),
    ("accesses follow the last write", GRAPH, "Preds.push_back(State.LastWriter);", "if (E.IsWrite) Preds.push_back(State.LastWriter);"),
    ("writes keep their order", GRAPH, "Preds.push_back(State.LastWriter);", "if (!E.IsWrite) Preds.push_back(State.LastWriter);"),
    ("writes follow earlier reads", GRAPH, "State.ReadersSince.push_back(N);", ""),
    ("unknown loads follow writes", GRAPH, "WritersSinceUnknownLoad.push_back(N);", ""),
    ("writes follow unknown loads", GRAPH, "Preds.push_back(LastUnknownLoad);", ""),
    ("repeated loads pass no write", GRAPH, "&& Place <= Operand.ValidUntil", ""),
    ("code follows its branches", GRAPH, "AddControllers(I.getParent());", ""),
    ("phis follow their branches", GRAPH, "if (auto *Phi = dyn_cast<PHINode>(&I))", "if (PHINode *Phi = nullptr)"),
    ("later segments get their bases", GRAPH, "|| any_of(Prints.getAccesses(*I), IsOutside)", ""),
    ("slices form no cycle", "Analysis/Idle/Clusters", "if (To == Stop && From != Start)", "if (false)"),
    ("untracked code runs again", OUTLINE, "R.RunsAgain ? idle::RunsAgain : 0", "uint64_t(0)"),
    ("a slice watches what it writes", TABLES, "Bases.isTracked(E) ?", "Bases.isTracked(E) && !E.IsWrite ?"),
    ("a slice watches its imports", TABLES, "idle::Span::Reads | idle::Span::Watched", "idle::Span::Reads"),
    ("bases are disjoint", BUILDER, "Other != Writer &&", "false &&"),
    ("fields are not written", BUILDER, "B.From == Base::Field && overwrites", "false && overwrites"),
    ("lines are readable", BUILDER, "AllReadable &= isReadable(Address);", ";"),
    ("only constants go unwatched", BUILDER, "Place == Storage::Constant && ", ""),
    ("inputs are compared", BUILDER, "|| Address < Bases[Base] + Code.Info.InputBytes", ""),
    ("fields stay the same", TRACKER, "&& R->State.hasSameFields()", ""),
    ("each key has its own state", TRACKER, "Last && hasKey(*Last, Inputs)", "Last"),
    ("a slice that feeds itself runs again", RUNNER, "Unsettled |= Changed & Out->Read;", ""),
    ("a change wakes later slices", RUNNER, "wake(Out->Parts, Changed);", ""),
    ("a replay starts from the same bytes", RUNNER, "IsSame = false;", ""),
    ("untracked runs are not replayed", RUNNER, "Result & RunsAgain ? 0 : Result", "Result"),
]]  # fmt: skip
