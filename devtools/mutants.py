"""Each legality rule of the plugin, how to take it out, and which programs notice."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import constant_time, fuzz_programs
from .generator import FREED, GENERAL, RETYPED, SHAPES, TRAPS, Kind
from .settings import DEFAULT, PROFILED, WITH_APX, Setting, stressed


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


class Mutant(NamedTuple):
    rule: str
    # Under lib/. `old` must be there once, with each line break read as a space.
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
]  # fmt: skip
