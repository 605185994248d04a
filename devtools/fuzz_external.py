"""Puts the output of Csmith and llvm-stress through the stress modes."""

import tempfile
from pathlib import Path

from .common import CLANG, PLUGIN, Failure, parallel, run
from .fuzz_programs import STRESS_MODES, STRESSED

CSMITH_SECONDS = 0.5


def _csmith(seed: int) -> bool:
    """Returns whether the program ends soon enough to be compared."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        # Volatile accesses block most rewrites, so most programs go without.
        options = ["--max-funcs", "4"] + (["--no-volatiles"] if seed % 4 else [])
        run(["csmith", "--seed", str(seed), *options, "-o", "p.c"], cwd=home)
        compiler = [CLANG, "-w", "-I/usr/include/csmith", "p.c", "-o", "p"]
        run([*compiler, "-O0"], cwd=home)
        try:
            expected = run([home / "p"], timeout=CSMITH_SECONDS)
        except Failure:
            return False
        flags = STRESSED[seed % len(STRESSED)].get_flags(seed)
        run([*compiler, *flags], cwd=home)
        if run([home / "p"], timeout=60) != expected:
            raise Failure(f"Csmith program {seed} differs with {' '.join(flags)}")
        return True


def check_csmith(first: int, count: int) -> str:
    compared, seed = 0, first
    while compared < count:
        seeds = range(seed, seed + count - compared)
        compared += sum(parallel(_csmith, seeds))
        seed = seeds.stop
    return f"{count} Csmith programs agree with -O0; {seed - first - count} others ran too long"


def _stress(seed: int) -> bool:
    """Returns whether stock llc can compile the module at all."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        run(["llvm-stress-22", f"-seed={seed}", "-size=100", "-o", "m.ll"], cwd=home)
        target = ["-mtriple=x86_64"] + (["-mattr=+cf"] if seed % 2 else [])
        plugin = [f"-load-pass-plugin={PLUGIN}", f"-muxopt-seed={seed}"]
        plugin += [f"-muxopt-stress={STRESS_MODES[seed % 3]}", "-muxopt-skip-masked"]
        run(["opt-22", *target, *plugin, "-passes=muxopt", "m.ll", "-o", "m.bc"], cwd=home)
        llc = ["llc-22", *target, "-verify-machineinstrs", "-filetype=null"]
        try:
            run([*llc, *plugin, "m.bc"], cwd=home, timeout=60)
        except Failure as failure:
            try:
                run([*llc, "m.ll"], cwd=home, timeout=60)
            except Failure:
                return False
            raise Failure(f"llvm-stress module {seed}: {failure}") from None
        return True


def check_llvm_stress(first: int, count: int) -> str:
    passed = sum(parallel(_stress, range(first, first + count)))
    return f"{passed} llvm-stress modules compile and verify; {count - passed} others fail in stock llc too"
