"""Checks that random designs behave as stock builds do when idle logic is skipped."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import designs
from .common import BUILD, ROOT, RUNTIME, Failure, batches, folder, gather, once, run

BATCH = 10
FRAGMENT = BUILD / "share" / "muxopt" / "verilator.mk"
BENCH = ROOT / "test" / "Inputs" / "idle" / "RandomBench.cpp"
# Even seeds go to the first, and odd ones to the last.
VERILATORS = [
    path for path in (Path("/usr/bin/verilator"), BUILD / "conda/bin/verilator") if path.exists()
]
LEVELS = ["-Os", "-O2", "-O3"]
# A trained build meets another stimulus than it was trained on.
TRAINING, TESTING = "0", "1"

_INSTANCE = re.compile(r"^ +(Vtop_\w+) +(TOP\w*);", re.MULTILINE)
# A port, or any other member but Verilator's own.
_NAME = r"(?P<name>(?!__V)\w*s(?P<seed>\d+)_(?P<kind>[a-z])\d+)"
_MEMBERS = [
    re.compile(rf"VL_(?:IN|OUT)\w*\({_NAME},(?P<top>\d+),0"),
    re.compile(rf"/\*(?P<top>\d+):0\*/(?:, \d+>)? {_NAME};"),
]
_SUMMARY = re.compile(r"muxopt: checked the skipping of (\d+) of (\d+) operations\n")


def _include(names: Sequence[str]) -> str:
    return "".join(f'#include "{name}"\n' for name in names)


@once
def _bench() -> Path:
    target = folder("designs") / "bench.o"
    run(["g++", "-O1", "-c", BENCH, "-o", target])
    return target


@once
def _runtime(verilator: Path) -> Path:
    home = folder("designs", f"runtime-{VERILATORS.index(verilator)}")
    include = Path(run([verilator, "--getenv", "VERILATOR_ROOT"]).strip(), "include")
    parts = ["verilated.cpp", "verilated_dpi.cpp", "verilated_threads.cpp"]
    (home / "runtime.cpp").write_text(_include(parts))
    run(["g++", "-w", f"-I{include}", f"-I{include}/vltstd", "-c", "runtime.cpp"], cwd=home)
    return home / "runtime.o"


def _list_signals(home: Path) -> Iterator[str]:
    """Those that Verilator has kept, public or not."""
    for module, instance in _INSTANCE.findall((home / "Vtop__Syms.h").read_text()):
        header = (home / f"{module}.h").read_text()
        for found in (found for pattern in _MEMBERS for found in pattern.finditer(header)):
            member, width = f"S.{instance}.{found['name']}", int(found["top"]) + 1
            yield f"{{{found['seed']}, '{found['kind']}', {width}, &{member}, sizeof {member}}},\n"


def _verilate(verilator: Path, seeds: range, home: Path) -> None:
    """Writes fast.cpp, which is under test, and slow.cpp, which all builds share."""
    (home / "top.sv").write_text(designs.generate(seeds))
    run([verilator, "--cc", "-Wno-fatal", "--Mdir", ".", "--top-module", "top", "top.sv"], cwd=home)
    sources = sorted(path.name for path in home.glob("Vtop*.cpp"))
    slow = [name for name in sources if re.search("Slow|Syms|ConstPool", name)]
    (home / "fast.cpp").write_text(_include([name for name in sources if name not in slow]))
    (home / "slow.cpp").write_text(
        f"{_include([*slow, str(BENCH.with_suffix('.h'))])}"
        "static Vtop *Top;\n"
        "double sc_time_stamp() { return 0; }\n"
        "void evaluate() { Top->eval(); }\n"
        "std::vector<Signal> makeModel() {\n"
        "Verilated::defaultContextp()->threads(1);\n"
        "Top = new Vtop;\n"
        "Vtop__Syms &S = *Top->rootp->vlSymsp;\n"
        f"return {{{''.join(_list_signals(home))}}};\n}}\n"
    )


def _compare(verilator: Path, seeds: range, home: Path) -> Counter[str]:
    """Returns the operations that each build has skipped, and under "all NAME" their total."""

    def make(*arguments: str | Path) -> None:
        run(["make", "-f", "Vtop.mk", *arguments], cwd=home)

    def build(name: str, *arguments: str | Path) -> None:
        (home / "fast.o").unlink(missing_ok=True)
        make(*arguments, "fast.o")
        objects = ["fast.o", "slow.o", _bench(), _runtime(verilator), RUNTIME]
        run(["g++", "-pthread", *map(str, objects), "-o", name], cwd=home)

    def simulate(name: str, stimulus: str, checks: bool = False) -> str:
        # Checking runs every slice, so its profile shows none as idle and is kept apart.
        profile = "checked.muxprof" if checks else "top.muxprof"
        env = {"MUXOPT_CHECK_IDLE": str(int(checks)), "MUXOPT_PROFILE_FILE": profile}
        return run(["sh", "-c", f"./{name} {stimulus} 2>&1"], cwd=home, env=env, timeout=300)

    _verilate(verilator, seeds, home)
    stock = ["CXX=g++", "OPT_FAST=-O0"]
    make(*stock, "slow.o")
    build("stock", *stock)
    expected = {stimulus: simulate("stock", stimulus) for stimulus in (TRAINING, TESTING)}

    level = LEVELS[seeds.start // (2 * BATCH) % len(LEVELS)]
    builds: dict[str, list[str]] = {
        "default": [],
        "eager": [f"OPT_FAST={level}", f"MUXOPT_FLAGS=-fmux-stress=random -fmux-seed={seeds[0]}"],
        "training": ["MUXOPT_TRAIN=1"],
        "trained": ["MUXOPT_PROFILE=top.muxprof"],
    }
    counts: Counter[str] = Counter()
    for name, arguments in builds.items():
        build(name, "-f", FRAGMENT, "VK_OBJS=fast.o", *arguments)
        stimulus = TRAINING if name == "training" else TESTING
        for checks in (False, True):
            output = simulate(name, stimulus, checks)
            for skipped, total in _SUMMARY.findall(output):
                counts.update({name: int(skipped), f"all {name}": int(total)})
            want, got = expected[stimulus].splitlines(), _SUMMARY.sub("", output).splitlines()
            if got != want:
                seed, step, _ = next((line for line in want if line not in got), want[-1]).split()
                mode = "MUXOPT_CHECK_IDLE=1 " if checks else ""
                raise Failure(f"in `{mode}./{name} {stimulus}`, {seed} differs by step {step}")
    if not counts["eager"]:
        raise Failure("the eager build has skipped nothing")
    return counts


def _check_batch(seeds: range) -> Counter[str]:
    home = folder("designs") / str(seeds.start)
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    try:
        counts = _compare(VERILATORS[seeds.start % len(VERILATORS)], seeds, home)
    except Failure as failure:
        raise Failure(f"the designs in {home}: {failure}") from None
    shutil.rmtree(home)
    return counts


def check(first: int, count: int) -> str:
    halves = [both[n::2] for both in batches(first, count, 2 * BATCH) for n in (0, 1)]
    counts = sum(gather(_check_batch, filter(None, halves)), Counter[str]())
    names = ["default", "eager", "trained"]
    # A few designs may all be too small or too busy.
    if count >= BATCH and not all(counts[name] for name in names):
        raise Failure(f"a build has skipped nothing: {dict(counts)}")
    shares = ", ".join(f"{counts[n] / max(counts[f'all {n}'], 1):.0%} {n}" for n in names)
    versions = " and ".join(run([path, "--version"]).split()[1] for path in VERILATORS)
    return f"{count} designs agree with stock under Verilator {versions}; skipped: {shares}"
