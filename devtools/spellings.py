"""Checks that a mux has as many jumps through a pointer as through a reference.

That must hold for every plain mux. LLVM restructures a few nested muxes and loops in
one spelling only, before MuxOpt decides anything, so a small share of those may differ.
"""

import math
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from . import harness
from .common import Failure, batches, gather, run
from .generator.spellings import SpellingWriter
from .settings import CF, LEVELS, Setting

BATCH = 100
RESTRUCTURED_SHARE = 0.03
# Only a reference lets LLVM vectorize a conditional load.
SCALAR = ("-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops")


class Pair(NamedTuple):
    seed: int
    is_plain: bool
    # The jumps of each spelling.
    pointer: int
    reference: int

    def __str__(self) -> str:
        return f"{self.seed} has {self.pointer} and {self.reference}"


def _count_jumps(assembly: str) -> dict[str, int]:
    bodies = re.findall(r"^(mux\w+):(.*?)^\.Lfunc_end", assembly, flags=re.MULTILINE | re.DOTALL)
    return {name: len(re.findall(r"\tj(?!mp)[a-z]+\t", body)) for name, body in bodies}


def _compile(seeds: range) -> list[Pair]:
    lap, level = divmod(seeds.start // BATCH, len(LEVELS))
    setting = Setting(LEVELS[level], flags=(*SCALAR, CF) if lap % 2 else SCALAR)
    writers = {seed: SpellingWriter(seed) for seed in seeds}
    functions = [writer.write(f"mux{seed}") for seed, writer in writers.items()]
    with tempfile.TemporaryDirectory() as home:
        source = Path(home, "spellings.cpp")
        source.write_text("\n".join([SpellingWriter.HELPERS, *functions]))
        flags = setting.get_flags(seeds.start)
        jumps = _count_jumps(run([*harness.COMPILER, *flags, "-S", "-o-", source]))
    return [
        Pair(seed, writer.is_plain, jumps[f"mux{seed}_pointer"], jumps[f"mux{seed}_reference"])
        for seed, writer in writers.items()
    ]


def check(first: int, count: int) -> str:
    pairs = [pair for batch in gather(_compile, batches(first, count, BATCH)) for pair in batch]
    others = sum(not pair.is_plain for pair in pairs)
    differing = [pair for pair in pairs if pair.pointer != pair.reference]
    if any(pair.is_plain for pair in differing) or len(differing) > math.ceil(
        RESTRUCTURED_SHARE * others
    ):
        raise Failure(f"jumps by pointer and by reference: {', '.join(map(str, differing))}")
    return (
        f"{count - others} plain muxes jump as often by pointer as by reference,"
        f" and so do {others - len(differing)} of {others} nested muxes and loops"
    )
