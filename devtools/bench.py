"""Runs a benchmark. docs/benchmarks.md gives the methods."""

import argparse
import sys
from pathlib import Path

from . import (
    bench_choices,
    bench_kernels,
    bench_model,
    bench_predictor,
    bench_programs,
    priors,
    scale,
)
from .common import Failure
from .programs import PARTS


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    suites = ["kernels", "short", "choices", "programs", "priors", "model", "predictor", "scale"]
    parser.add_argument("suite", choices=suites)
    parser.add_argument("--rounds", type=int, default=5, help="runs of each build")
    parser.add_argument("--only", default=".*", metavar="REGEX", help="what to time")
    parser.add_argument("--part", choices=PARTS, default="fitted", help="which of the programs")
    parser.add_argument("--trained", action="store_true", help="compare with profiles")
    parser.add_argument("--layouts", type=int, default=4, help="links of each program")
    parser.add_argument("--cores", type=int, default=8, help="processors in the model")
    parser.add_argument("--peripherals", type=int, default=0, help="its mostly idle devices")
    parser.add_argument("--gates", type=int, default=0, help="its gated clocks")
    parser.add_argument("--size", type=int, default=100_000, help="muxes in a huge function")
    parser.add_argument("--loops", type=Path, metavar="DIR", help="self-timing C files to judge")
    args = parser.parse_args()
    try:
        if args.suite == "kernels":
            bench_kernels.main(args.rounds, args.only, args.trained)
        elif args.suite == "short":
            bench_kernels.main_short(args.rounds, args.only)
        elif args.suite == "choices":
            bench_choices.main(args.rounds, args.only, args.loops)
        elif args.suite == "model":
            design = bench_model.Design(args.cores, args.peripherals, args.gates)
            bench_model.main(args.rounds, design, args.trained)
        elif args.suite == "predictor":
            bench_predictor.main(args.rounds)
        elif args.suite == "priors":
            priors.main()
        elif args.suite == "scale":
            scale.main(args.size)
        else:
            bench_programs.main(args.rounds, args.part, args.only, args.trained, args.layouts)
    except Failure as failure:
        sys.exit(f"tools/bench: {failure}")


if __name__ == "__main__":
    main()
