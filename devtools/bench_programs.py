"""Times the corpus, each program linked in several code layouts."""

import re
from pathlib import Path
from statistics import geometric_mean

from . import corpus, toolchains
from .common import Failure, folder, print_table
from .corpus import Build, Runner
from .programs import PARTS, PROGRAMS
from .toolchains import MUXOPT, STOCK, Toolchain


def train(name: str) -> tuple[Toolchain, Toolchain]:
    """Returns clang with PGO, and MuxOpt trained on top of that."""
    runner, home = Runner(name, training=True), folder("programs", name)

    def once(chain: Toolchain, env: dict[str, str]) -> None:
        label = "pgo-training" if chain.cc == STOCK.cc else "training"
        runner.run_all(corpus.build(name, label, chain).layouts[0], env)

    pgo = toolchains.train_pgo(home, once)
    return STOCK.plus(pgo), toolchains.train_muxopt(MUXOPT.plus(pgo), home / "p.muxprof", once)


def time_layouts(
    runner: Runner, command: str, builds: list[Build], rounds: int
) -> list[list[float]]:
    """The best time of each layout of each build, run in turn."""
    best: dict[Path, float] = {}
    outputs = set()
    for _ in range(rounds):
        for layouts in zip(*(build.layouts for build in builds), strict=True):
            for layout in layouts:
                took, output = runner.run(command, layout)
                best[layout] = min(took, best.get(layout, took))
                outputs.add(output)
    if len(outputs) != 1:
        raise Failure(f"the builds disagree on: {command}")
    return [[best[layout] for layout in build.layouts] for build in builds]


def compare(name: str, peer: Build, ours: Build, rounds: int) -> tuple[float, list[list[str]]]:
    """The program's speed-up, and a row for each workload."""
    if peer.digest == ours.digest:
        return 1, [[name, "the same code", "1", ""]]
    runner, speedups, rows = Runner(name, training=False), [], []
    for workload, command in PROGRAMS[name].workloads.items():
        theirs, times = time_layouts(runner, command, [peer, ours], rounds)
        base = geometric_mean(theirs)
        speedups.append(base / geometric_mean(times))
        spread = f"{base / max(times):.2f} to {base / min(times):.2f}"
        rows.append([f"{name} {workload}", f"{base:.3f} s", f"{speedups[-1]:.3f}", spread])
    return geometric_mean(speedups), rows


def main(rounds: int, part: str, only: str, trained: bool, layouts: int) -> None:
    builds = {}
    for name in filter(re.compile(only).fullmatch, PARTS[part]):
        chains = train(name) if trained else (STOCK, MUXOPT)
        labels = ["pgo", "trained"] if trained else ["clang", "muxopt"]
        builds[name] = [
            corpus.build(name, label, chain, layouts)
            for label, chain in zip(labels, chains, strict=True)
        ]
    if not builds:
        raise Failure(f"no program of the part '{part}' matches '{only}'")

    peer = "PGO" if trained else "clang"
    costs = {
        name: [theirs.seconds, ours.seconds, theirs.text_bytes, ours.text_bytes]
        for name, (theirs, ours) in builds.items()
    }
    costs["total"] = [sum(column) for column in zip(*costs.values(), strict=True)]
    print_table(
        ["Program", f"Compiling, {peer}", "MuxOpt, relative", f"Text, {peer}", "MuxOpt, relative"],
        [
            [
                name,
                f"{base:.1f} s",
                f"{took / base:.3f}",
                f"{text / 1024:.0f} KiB",
                f"{size / text:.3f}",
            ]
            for name, (base, took, text, size) in costs.items()
        ],
    )
    if rounds:
        results = [compare(name, theirs, ours, rounds) for name, (theirs, ours) in builds.items()]
        mean = geometric_mean(speedup for speedup, _ in results)
        rows = [row for _, rows in results for row in rows]
        rows.append(["geometric mean of the programs", "", f"{mean:.3f}", ""])
        print_table(["Workload", f"Time, {peer}", "Speed-up", "By layout"], rows)
