"""Checks that Csmith's programs compute what they do at -O0."""

import tempfile
from pathlib import Path

from . import settings
from .common import CLANG, Failure, folder, gather, once, run

COMPILER = [CLANG, "-w", "-I/usr/include/csmith"]
# Nearly every program ends within milliseconds, or never.
SECONDS = 0.15


@once
def _header(level: str) -> Path:
    target = folder("csmith") / f"csmith{level}.pch"
    run([*COMPILER, level, "-xc-header", "/usr/include/csmith/csmith.h", "-o", target])
    return target


def _compare(seed: int) -> bool:
    """Returns whether the program ends soon enough to be compared."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)

        def build(level: str, *flags: str) -> Path:
            run(
                [*COMPILER, level, "-include-pch", _header(level), *flags, "p.c", "-o", "p"],
                cwd=home,
            )
            return home / "p"

        # Volatile accesses block most rewrites, so most programs go without.
        options = ["--max-funcs", "4"] + (["--no-volatiles"] if seed % 4 else [])
        run(["csmith", "--seed", str(seed), *options, "-o", "p.c"], cwd=home)
        reference = build("-O0")
        try:
            expected = run([reference], timeout=SECONDS)
        except Failure:
            return False
        turn, mode = divmod(seed, len(settings.STRESS_MODES))
        setting = settings.every_mode(turn)[mode]
        if seed % 5 < 2:
            setting = settings.skipping(setting)
        try:
            if run([build(setting.level, *setting.get_flags(seed))], timeout=20) != expected:
                raise Failure("the checksum differs")
        except Failure as failure:
            raise Failure(f"Csmith program {seed}, {setting}: {failure}") from None
        return True


def check(first: int, count: int) -> str:
    compared, seed = 0, first
    while compared < count:
        seeds = range(seed, seed + count - compared)
        compared += sum(gather(_compare, seeds))
        seed = seeds.stop
    return f"{count} Csmith programs agree with -O0; {seed - first - count} others ran too long"
