"""Checks that generated programs compute what they do at -O0."""

import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from . import apx, generator, settings
from .common import PLUGIN, Failure, batches, gather
from .generator import GENERAL, IDLE, Kind
from .harness import FAULT, execute, run_built
from .settings import CF, SKIP_IDLE, Setting
from .verdicts import Miscompile

BATCH = 50


@cache
def _stock(kind: Kind, seeds: range, *flags: str) -> list[str]:
    with tempfile.TemporaryDirectory() as home:
        source = Path(home, "programs.cpp")
        source.write_text(generator.generate(seeds, kind))
        return execute(source, list(flags))


def _results(source: Path, setting: Setting, seed: int, plugin: Path) -> Iterator[list[str]]:
    """What the programs print in each build that a setting takes."""
    flags = setting.get_flags(seed, plugin)
    if setting.profiled:
        profile = source.with_suffix(".muxprof")
        training = [*flags, "-mllvm=-muxopt-profile-generate"]
        yield execute(source, training, {"MUXOPT_PROFILE_FILE": str(profile)})
        settings.scramble(profile, seed)
        flags.append(f"-mllvm=-muxopt-profile-use={profile}")
    yield execute(source, flags)
    if SKIP_IDLE in setting.options:
        yield run_built(source, {"MUXOPT_CHECK_IDLE": "1"})


def check_batch(kind: Kind, seeds: range, setting: Setting, plugin: Path = PLUGIN) -> set[int]:
    """Returns the programs that go wrong, but are excused because stock's do too."""
    expected = _stock(kind, seeds, "-O0")
    if FAULT in expected:
        raise Failure(f"program {seeds[expected.index(FAULT)]} is not well defined")

    def find_wrong(actual: list[str]) -> dict[int, str]:
        rows = zip(seeds, expected, actual, strict=True)
        return {seed: got for seed, want, got in rows if got != want}

    excused: set[int] = set()
    with tempfile.TemporaryDirectory() as home:
        source = Path(home, "programs.cpp")
        source.write_text(generator.generate(seeds, kind))
        for actual in _results(source, setting, seeds.start, plugin):
            wrong = find_wrong(actual)
            if wrong and kind.excusable:
                stock = find_wrong(_stock(kind, seeds, *setting.get_stock_flags()))
                excused |= wrong.keys() & stock.keys()
            if faults := [
                f"{seed} gives {got}" for seed, got in wrong.items() if seed not in excused
            ]:
                raise Miscompile("program " + ", ".join(faults))
        needs_cfcmov = CF in setting.flags and kind is GENERAL and len(seeds) == BATCH
        if needs_cfcmov and apx.EXPANDED not in source.with_suffix(".s").read_text():
            raise Failure("there is no cfcmov to test")
    return excused


def check(kind: Kind, first: int, count: int) -> str:
    def attempt(seeds: range) -> set[int]:
        turn = seeds.start // BATCH
        excused: set[int] = set()
        for setting in (settings.idle_rotation if kind is IDLE else settings.rotation)(turn):
            try:
                excused |= check_batch(kind, seeds, setting)
            except Failure as failure:
                raise Failure(f"the batch from {seeds.start}, {setting}: {failure}") from None
        return excused

    excused = sum(map(len, gather(attempt, batches(first, count, BATCH))))
    line = f"{count - excused} programs agree with -O0 in every stress mode"
    return f"{line}; {excused} others go wrong in stock clang too" if kind.excusable else line
