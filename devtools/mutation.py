"""Shows that the checks have teeth: with any one legality rule taken out of the
plugin, a generated program goes wrong."""

import json
import shlex
import shutil
import tempfile
from functools import cache
from pathlib import Path

from .common import BUILD, CLANGXX, PLUGIN, ROOT, Failure, batches, gather, run
from .mutants import MUTANTS, Hunt, Mutant
from .verdicts import Miscompile

MOST_BATCHES = 60
IDLE_RUNTIME = ROOT / "lib" / "Runtime" / "Idle"


def _get_source(mutant: Mutant) -> Path:
    source = ROOT / "lib" / mutant.file
    return source.with_suffix(source.suffix or ".cpp")


def _mutate(mutant: Mutant) -> str:
    """The changed source. Lines are joined, so that formatting cannot hide a match."""
    source = _get_source(mutant)
    lines = map(str.strip, source.read_text().splitlines() if source.exists() else [])
    text = " ".join(
        f"\n{line}\n" if line.startswith("#") or "//" in line else line for line in lines
    )
    if text.count(mutant.old) != 1:
        raise Failure(f"{mutant.rule}: '{mutant.old}' is not in {source} exactly once")
    return text.replace(mutant.old, mutant.new)


def _embed_runtime(header: Path) -> Path:
    """Does beside a changed header of the idle runtime what lib/CMakeLists.txt does, and
    returns the source that includes the result."""
    home = header.parent
    shutil.copytree(IDLE_RUNTIME, home, ignore=lambda *_: [header.name], dirs_exist_ok=True)
    flags = ["-std=c++17", "-O2", "-fPIC", "-fvisibility=hidden", "-fno-exceptions", "-w"]
    run([CLANGXX, *flags, "-fno-addrsig", f"-I{ROOT}/include", "-S", "Entry.cpp"], cwd=home)
    script = ROOT / "cmake" / "EmbedIdleRuntime.cmake"
    run(["cmake", "-DASSEMBLY=Entry.s", "-DOUTPUT=IdleRuntime.inc", "-P", script], cwd=home)
    return ROOT / "lib" / "Transforms" / "Idle" / "Tables.cpp"


def _build(mutant: Mutant, home: Path) -> Path:
    """Links a plugin in which one object comes from the changed source."""
    source = _get_source(mutant)
    changed, plugin = home / source.name, home / "Mutant.so"
    changed.write_text(_mutate(mutant))
    if source.parent == IDLE_RUNTIME:
        changed = source = _embed_runtime(changed)
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    words = shlex.split(next(c["command"] for c in commands if c["file"] == str(source)))
    flags = [word for word in words[1 : words.index("-o")] if not word.startswith("-O")]
    run([words[0], f"-I{home}", *flags, "-w", "-c", changed, "-o", home / "changed.o"])
    # The first definition of a symbol wins.
    linker = [CLANGXX, "-shared", "-fuse-ld=lld", "-Wl,--allow-multiple-definition"]
    run([*linker, home / "changed.o", BUILD / "lib" / "plugin.o", "-o", plugin])
    return plugin


@cache
def _run_control(hunt: Hunt, seeds: range) -> None:
    try:
        hunt.check(seeds, PLUGIN)
    except Failure as failure:
        raise Failure(
            f"the unchanged plugin fails the batch from {seeds.start}: {failure}"
        ) from None


def _kill(mutant: Mutant) -> int:
    """Returns how many programs it took.

    Only a miscompile kills, and only in a batch that the unchanged plugin passes.
    A compiler that crashes shows nothing about the programs."""
    hunt, broken = mutant.hunt, ""
    with tempfile.TemporaryDirectory() as home:
        plugin = _build(mutant, Path(home))
        for seeds in batches(0, MOST_BATCHES * hunt.batch, hunt.batch):
            try:
                hunt.check(seeds, plugin)
            except Miscompile:
                _run_control(hunt, seeds)
                return seeds.stop
            except Failure as failure:
                broken = f", although a batch failed otherwise: {failure}"
    raise Failure(f"no program notices its loss{broken}")


def _report(index: int) -> None:
    name = f"mutant {index} ({MUTANTS[index].rule})"
    try:
        print(f"  {name} dies within {_kill(MUTANTS[index])} programs", flush=True)
    except Failure as failure:
        raise Failure(f"{name}: {failure}") from None


def get_turn() -> int:
    """The first mutant for this commit, so that CI gets round to them all."""
    try:
        return int(run(["git", "rev-parse", "HEAD"], cwd=ROOT), 16) % len(MUTANTS)
    except Failure:
        return 0


def check(first: int, count: int) -> str:
    # Every mutant must still apply, whichever ones run.
    gather(_mutate, MUTANTS)
    chosen = sorted({(first + n) % len(MUTANTS) for n in range(count)})
    gather(_report, chosen)
    return (
        f"{len(chosen)} of {len(MUTANTS)} rules were taken out, and each loss made a program fail"
    )
