"""Checks the cost model against timing: how often does a build get the slower form?"""

import re
from collections.abc import Iterator
from pathlib import Path

from . import bench_kernels, toolchains
from .bench_kernels import FORMS, TIMING_SEED, TRAINING_SEED, Times
from .common import Failure, folder, print_table, run
from .toolchains import MUXOPT, Toolchain

FIXED = MUXOPT.plus("-fmux-adapt=false")
UNTRAINED = {**FORMS, "guessed": FIXED, "adaptive": MUXOPT}
PICKERS = ["guessed", "adaptive", "trained"]
# Placement alone moves such small loops by a tenth or more.
MARGIN = 1.15


def time_kernels(rounds: int, only: str) -> Iterator[tuple[str, dict[str, float]]]:
    for pattern in bench_kernels.PATTERNS:
        chains = UNTRAINED | {"trained": bench_kernels.train_muxopt(FIXED, pattern)}
        for kernel, row in bench_kernels.measure(pattern, chains, rounds, only).items():
            yield f"{kernel} {pattern}", row


def time_program(source: Path, rounds: int) -> Iterator[tuple[str, dict[str, float]]]:
    """The C file runs as `PROGRAM MODE SEED`, and prints a time first and a checksum last.

    Its comments list the modes, each as `Mode N:`."""
    home = folder("choices")

    def build(name: str, chain: Toolchain) -> Path:
        flags = ["-O2", "-w", "-falign-loops=64", *chain.flags]
        run([chain.cc, *flags, source, "-o", home / name, "-lm"])
        return home / name

    programs = {name: build(name, chain) for name, chain in UNTRAINED.items()}
    for mode in sorted(set(re.findall(r"Mode (\d+):", source.read_text()))) or ["0"]:

        def train(chain: Toolchain, env: dict[str, str], mode: str = mode) -> None:
            run([build("training", chain), mode, TRAINING_SEED], env=env)

        trained = toolchains.train_muxopt(FIXED, home / "program.muxprof", train)
        programs["trained"] = build("trained", trained)
        results = [
            (name, run([program, mode, TIMING_SEED]).split())
            for _ in range(rounds)
            for name, program in programs.items()
        ]
        if len({words[-1] for _, words in results}) > 1:
            raise Failure(f"the builds of {source} disagree in mode {mode}")
        yield (
            f"{source.stem} {mode}",
            {name: min(float(w[0]) for n, w in results if n == name) for name in programs},
        )


def main(rounds: int, only: str, loops: Path | None) -> None:
    times: Times = {} if loops else dict(time_kernels(rounds, only))
    for source in sorted(loops.glob("*.c")) if loops else []:
        if re.fullmatch(only, source.stem):
            times.update(time_program(source, rounds))
    if not times:
        raise Failure("there is no loop to time")
    bench_kernels.show("Loop and data", times)

    def get_forms(row: dict[str, float]) -> list[float]:
        return sorted(row[form] for form in FORMS)

    # Where the forms tie, no pick is wrong.
    telling = {case: row for case, row in times.items() if (f := get_forms(row))[1] > MARGIN * f[0]}
    rows = []
    for picker in PICKERS:
        losses = {
            case: row[picker] / faster
            for case, row in telling.items()
            for faster, slower in [get_forms(row)]
            if row[picker] ** 2 > faster * slower
        }
        worst = max(losses, key=lambda case: losses[case], default="")
        detail = f"{losses[worst]:.1f}x, {worst}" if losses else ""
        rows.append([picker, f"{len(losses)} of {len(telling)}", detail])
    print_table(["Build", "Nearer to the slower form", "Worst loss"], rows)
