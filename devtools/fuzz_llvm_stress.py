"""Checks that llvm-stress's functions compile and verify in the stress modes."""

import tempfile
from pathlib import Path

from .common import PLUGIN, Failure, batches, gather, run
from .settings import STRESS_MODES

# Starting opt and llc costs more than one function does, so a module holds many.
BATCH = 20


def _function(seed: int) -> str:
    module = run(["llvm-stress-22", f"-seed={seed}", "-size=100"])
    return module[module.index("define ") :]


def _compile(functions: dict[int, str], turn: int) -> int:
    """Returns how many of the functions stock llc cannot compile either."""
    target = ["-mtriple=x86_64"] + (["-mattr=+cf"] if turn % 2 else [])
    plugin = [f"-load-pass-plugin={PLUGIN}", f"-muxopt-seed={turn}", "-muxopt-skip-masked"]
    plugin += [f"-muxopt-stress={STRESS_MODES[turn % len(STRESS_MODES)]}"]
    plugin += ["-muxopt-skip-idle"] if turn % 5 < 2 else []
    llc = ["llc-22", *target, "-verify-machineinstrs", "-filetype=null"]
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "m.ll").write_text("".join(functions.values()))
        try:
            run(["opt-22", *target, *plugin, "-passes=muxopt", "m.ll", "-o", "m.bc"], cwd=home)
            run([*llc, *plugin, "m.bc"], cwd=home, timeout=20)
        except Failure as failure:
            if len(functions) > 1:
                items = list(functions.items())
                return _compile(dict(items[::2]), turn) + _compile(dict(items[1::2]), turn)
            try:
                run([*llc, "m.ll"], cwd=home, timeout=20)
            except Failure:
                return 1
            raise Failure(f"llvm-stress module {min(functions)}: {failure}") from None
    return 0


def _check_batch(seeds: range) -> int:
    return _compile({seed: _function(seed) for seed in seeds}, seeds.start // BATCH)


def check(first: int, count: int) -> str:
    excused = sum(gather(_check_batch, batches(first, count, BATCH)))
    return (
        f"{count - excused} llvm-stress modules compile and verify;"
        f" {excused} others fail in stock llc too"
    )
