"""Shows that the tests have teeth: with any one legality check taken out of the
plugin, some program goes wrong."""

import json
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from . import apx, fuzz_programs
from .common import BUILD, CLANGXX, PLUGIN, ROOT, Failure, folder, run
from .fuzz_programs import CF, PROFILED, WITH_APX, Setting, stressed

FLATTEN, BRANCH = stressed("flatten", "-O2"), stressed("branch", "-O2")
MOST_PROGRAMS = 3000


class Mutant(NamedTuple):
    rule: str
    file: str
    old: str
    new: str
    setting: Setting = FLATTEN
    # A lit test's program, for a shape that the generator seldom makes.
    witness: str = ""


SPECULATE, READABLE = "Transforms/Speculate", "Analysis/Readable"
BLOCKERS, ORDER = "Analysis/BranchMuxes", "Analysis/MemoryOrder"
SELECTS, PATHS = "Analysis/SelectMuxes", "Analysis/SteadyPaths"
MUTANTS = [
    Mutant("loads are guarded", SPECULATE, "if (Load && H.Proved)", "if (Load)"),
    Mutant("late loads pass no store", ORDER, "= Stores.findOverlap(Index, A, Barrier)", "= Barrier", BRANCH),
    Mutant("stores are guarded", SPECULATE, "else if (H.Proved)", "else if (isa<StoreInst>(I))"),
    Mutant("divisors are guarded", SPECULATE, "ConstantInt::get(I->getType(), 1)", "I->getOperand(1)"),
    Mutant("guards hold the whole path", SPECULATE, "Path.within(B, {A->Cond, A->Negated})", "{A->Cond, A->Negated}"),
    Mutant("a proof surely happens", SPECULATE, "Proof && !ArmOf.contains(Proof)", "Proof != nullptr"),
    Mutant("shared loads pass no store", SPECULATE, "if (I.mayWriteToMemory())", "if (false)"),
    Mutant("calls may free", READABLE, "if (!Call || isa<MemIntrinsic>(Call))", "if (Call || !Call)"),
    Mutant("facts die where paths meet", READABLE, "Merges.insert_range(Frontier);", ""),
    Mutant("calls may seal a page", READABLE, "Writes.findOrAdd(A, Owner.get(),", "Writes.findOrAdd(A, 0,"),
    Mutant("a witness dominates", READABLE, "!DT.dominates(Stack.back().Block, BB)", "false"),
    Mutant("stale loads are put back", "Transforms/StaleLoads", "!Readable.isStale(I) ||", "true ||"),
    Mutant("stale loads stay in loops", "Transforms/StaleReferences", "AtRisk.contains(&A)", "false", witness="Safety/freed-reference.cpp"),
    Mutant("calls do not run early", BLOCKERS, 'Call ? "an arm has a call"', 'Call ? ""'),
    Mutant("atomics do not run early", BLOCKERS, "if (I.isAtomic())", 'if (isa<AtomicRMWInst>(I)) return ""; if (false)'),
    Mutant("segments are left alone", BLOCKERS, "Ptr->getType()->getPointerAddressSpace() != 0", "false"),
    Mutant("shared stores pass no access", "Analysis/StorePairs", "return AA.isNoAlias(", "return true || AA.isNoAlias("),
    Mutant("late loads pass no call", ORDER, "Limits[Index] = Barrier = Index", "Limits[Index] = Index", BRANCH),
    Mutant("late stores pass no load", ORDER, "= Loads.findOverlap(Index, A, Limits[Index])", "+= 0", BRANCH, "Safety/aliasing.cpp"),
    Mutant("volatile loads stay", "Analysis/Address", "&& !I.isVolatile()", "", BRANCH),
    Mutant("held values are unchanged", SELECTS, "Limits[*Load] == Index &&", "", BRANCH),
    Mutant("users can wait for a branch", SELECTS, "Inside || Anchor < getDeadline(U, S.Arm)", "true", BRANCH),
    Mutant("narrowed write-backs", "Transforms/WriteBacks", "Store->setVolatile(true)", "(void)0", WITH_APX, "Safety/narrowing.cpp"),
    Mutant("reloads see the same value", "Transforms/Reload", "&& Index <= C.ValidUntil", "", PROFILED, "Profile/reload.cpp"),
    Mutant("early tests pass no store", "Transforms/Unmask", "Last - Limits[Last - Index] <= Start", "true", PROFILED, "Profile/skip-masked.cpp"),
    Mutant("shortcuts pass no store", PATHS, "&& isUnchanged(I, Stores)", "", PROFILED, "Profile/skip-masked.cpp"),
]  # fmt: skip


def _build(mutant: Mutant) -> Path:
    """Links a plugin in which one object comes from the changed source."""
    home = folder("mutants")
    source = ROOT / "lib" / f"{mutant.file}.cpp"
    text = " ".join(part for part in _code_lines(source))
    if text.count(mutant.old) != 1:
        raise Failure(f"'{mutant.old}' is not in {source} exactly once")
    changed = home / source.name
    changed.write_text(text.replace(mutant.old, mutant.new))

    commands = json.loads((BUILD / "compile_commands.json").read_text())
    words = shlex.split(next(c["command"] for c in commands if c["file"] == str(source)))
    flags = [word for word in words[1 : words.index("-o")] if not word.startswith("-O")]
    run([words[0], *flags, "-w", "-c", changed, "-o", home / "changed.o"])
    parts = ["CodeGen", "Transforms", "Policy", "Analysis", "Profile"]
    archives = [BUILD / "lib" / f"libMuxOpt{part}.a" for part in parts]
    entry = ["-Wl,-u,llvmGetPassPluginInfo", BUILD / "lib" / "libMuxOptPlugin.a"]
    plugin = home / "Mutant.so"
    run(
        [
            CLANGXX,
            "-shared",
            "-fuse-ld=lld",
            home / "changed.o",
            *map(str, entry),
            *archives,
            "-o",
            plugin,
        ]
    )
    return plugin


def _code_lines(source: Path) -> list[str]:
    """The source, to be joined into lines that formatting cannot break."""
    lines = [line.strip() for line in source.read_text().splitlines()]
    return [f"\n{line}\n" if line.startswith("#") or "//" in line else line for line in lines]


def _breaks_witness(mutant: Mutant, plugin: Path) -> bool:
    program = folder("mutants") / "witness"
    source = ROOT / "test" / mutant.witness

    flags = [f"-I{ROOT}/test/Inputs", "-fno-slp-vectorize"]

    def build(using: Path, *extra: str) -> None:
        chosen = [*mutant.setting.get_flags(0, using), *flags, *extra]
        command = [CLANGXX, str(source), *chosen, "-o", str(program)]
        if CF in chosen:
            apx.main(command)
        else:
            run(command)

    # With an argument, a trained program runs on other data.
    execute: list[str | Path] = [program]
    if mutant.setting.profiled:
        profile = program.with_name(f"{Path(mutant.file).name}.muxprof")
        build(PLUGIN, "-mllvm=-muxopt-profile-generate", f"{BUILD}/lib/libMuxOptRuntime.a")
        run(execute, env={"MUXOPT_PROFILE_FILE": str(profile)})
        flags.append(f"-mllvm=-muxopt-profile-use={profile}")
        execute.append("busy")
    build(PLUGIN)
    expected = run(execute)
    build(plugin)
    try:
        return run(execute) != expected
    except Failure:
        return True


def _is_caught(mutant: Mutant) -> bool:
    plugin = _build(mutant)
    if mutant.witness:
        return _breaks_witness(mutant, plugin)
    for seeds in fuzz_programs.batches(0, MOST_PROGRAMS):
        try:
            fuzz_programs.check_batch(seeds, [mutant.setting], plugin)
        except Failure as failure:
            if "unable to load plugin" in str(failure):
                raise
            return True
    return False


def check(first: int, count: int) -> str:
    chosen = MUTANTS[first : first + count]
    survivors = [mutant.rule for mutant in chosen if not _is_caught(mutant)]
    shutil.rmtree(folder("mutants"))
    if survivors:
        raise Failure(f"no program notices the loss of: {'; '.join(survivors)}")
    return f"each of {len(chosen)} disabled checks makes a program fail"
