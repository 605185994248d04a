"""Tries to make MuxOpt miscompile. docs/correctness.md describes each check."""

import argparse
import sys
from collections.abc import Callable
from typing import NamedTuple

from . import fuzz_external, fuzz_programs, fuzz_reader, mutants, scale, suites
from .common import Failure


class Check(NamedTuple):
    # Takes the first seed and an amount, and returns a line for the log.
    run: Callable[[int, int], str]
    quick: int
    long: int


CHECKS = {
    "programs": Check(fuzz_programs.check, 200, 10_000),
    "csmith": Check(fuzz_external.check_csmith, 27, 2_000),
    "llvm-stress": Check(fuzz_external.check_llvm_stress, 120, 10_000),
    "mutants": Check(mutants.check, 2, len(mutants.MUTANTS)),
    "suites": Check(suites.check, 1, len(suites.RUNS)),
    "reader": Check(fuzz_reader.check, 5, 600),
    "scale": Check(scale.check, 10_000, 100_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m devtools.stress", description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=", ".join(CHECKS))
    parser.add_argument("--long", action="store_true", help="run the full amounts")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, help="the amount")
    args = parser.parse_args()
    if unknown := set(args.checks) - set(CHECKS):
        parser.error(f"unknown check {min(unknown)}; valid ones are {', '.join(CHECKS)}")
    for name in args.checks or CHECKS:
        check = CHECKS[name]
        try:
            count = args.count or (check.long if args.long else check.quick)
            print(f"{name}: {check.run(args.first, count)}", flush=True)
        except Failure as failure:
            sys.exit(f"{name}: FAILED: {failure}")


if __name__ == "__main__":
    main()
