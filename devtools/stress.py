"""Tries to make MuxOpt miscompile. docs/correctness.md describes each check."""

import argparse
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from . import (
    constant_time,
    fuzz_csmith,
    fuzz_designs,
    fuzz_llvm_stress,
    fuzz_programs,
    fuzz_reader,
    generator,
    mutation,
    scale,
    spellings,
    suites,
    torture,
)
from .common import Failure, parallel
from .mutants import MUTANTS


class Check(NamedTuple):
    # Takes the first seed and an amount, and returns a line for the log.
    run: Callable[[int, int], str]
    quick: int
    long: int
    get_first: Callable[[], int] = lambda: 0


AMOUNTS = {generator.GENERAL: (200, 10_000), generator.IDLE: (50, 1_200)}
# Checks overlap. Those with long serial steps start first, and the finely divided
# ones fill the other cores.
CHECKS = {
    "suites": Check(suites.check, 1, len(suites.RUNS)),
    "reader": Check(fuzz_reader.check, 5, 600),
    "scale": Check(scale.check, 10_000, 100_000),
    "designs": Check(fuzz_designs.check, 6, 500),
    "mutants": Check(mutation.check, 2, len(MUTANTS), mutation.get_turn),
    **{
        kind.name: Check(partial(fuzz_programs.check, kind), *AMOUNTS.get(kind, (200, 1_200)))
        for kind in generator.KINDS
    },
    "constant-time": Check(constant_time.check, 400, 3_000),
    "spellings": Check(spellings.check, 300, 3_000),
    "torture": Check(torture.check, 0, torture.ALL),
    "csmith": Check(fuzz_csmith.check, 27, 2_000),
    "llvm-stress": Check(fuzz_llvm_stress.check, 120, 10_000),
}


def _passes(name: str, first: int | None, count: int) -> bool:
    """Runs a check and prints its line. Whatever goes wrong, the others go on."""
    check, start, passed = CHECKS[name], time.monotonic(), False
    try:
        line = check.run(check.get_first() if first is None else first, count)
        passed = True
    except Failure as failure:
        line = f"FAILED: {failure}"
    except Exception:  # noqa: BLE001
        line = f"FAILED: {traceback.format_exc()}"
    print(f"{name} ({time.monotonic() - start:.0f} s): {line}\n", end="", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m devtools.stress", description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=", ".join(CHECKS))
    parser.add_argument("--long", action="store_true", help="run the full amounts")
    parser.add_argument("--first", type=int, help="the first seed")
    parser.add_argument("--count", type=int, help="the amount")
    args = parser.parse_args()
    if unknown := set(args.checks) - set(CHECKS):
        parser.error(f"unknown check {min(unknown)}; valid ones are {', '.join(CHECKS)}")

    def get_count(name: str) -> int:
        # A check with no quick slice runs in full when it is asked for by name.
        check = CHECKS[name]
        return int(args.count or (check.long if args.long else check.quick or check.long))

    names = args.checks or [name for name in CHECKS if args.long or CHECKS[name].quick]
    outcomes = parallel(lambda name: _passes(name, args.first, get_count(name)), names)
    if failed := [name for name, passed in zip(names, outcomes, strict=True) if not passed]:
        sys.exit(f"FAILED: {', '.join(failed)}")


if __name__ == "__main__":
    main()
