"""Times the loops of bench/kernels on four kinds of data."""

import json
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from . import toolchains
from .common import BUILD, ROOT, folder, parallel, print_table, run
from .toolchains import GCC, MUXOPT, NEVER_PREDICTABLE, NO_CONVERTER, STOCK, Toolchain

PATTERNS = ["random50", "random90", "periodic50", "periodic90"]
LENGTHS = [4, 16, 256, 1024, 4096]
DRIVER = BUILD / "bin" / "kernel-driver"
TRAINING_SEED, TIMING_SEED = "1", "2"

UNTRAINED = {
    "clang": STOCK,
    "no-converter": STOCK.plus(*NO_CONVERTER, *NEVER_PREDICTABLE),
    "gcc": GCC,
    "muxopt": MUXOPT,
    "no-adapt": MUXOPT.plus("-fmux-adapt=false"),
    "clang+hints": STOCK.plus("-DHINTED"),
    "muxopt+hints": MUXOPT.plus("-DHINTED"),
}
# The two forms of each kernel, which a trained build should choose between.
FORMS = {
    "all-flat": MUXOPT.plus("-funpredictable-branches"),
    "all-branch": MUXOPT.plus("-fmux-stress=branch"),
}
RATIOS = [
    ("muxopt+hints", "clang+hints"),
    ("muxopt", "clang"),
    ("no-adapt", "clang"),
    ("muxopt", "no-converter"),
    ("muxopt", "gcc"),
    ("muxopt", "pgo"),
    ("trained", "pgo"),
]

# Nanoseconds for one outcome, by kernel and then by build.
Times = dict[str, dict[str, float]]


def build(name: str, chain: Toolchain) -> Path:
    library = folder("kernels") / f"{name}.so"
    source = ROOT / "bench" / "kernels" / "Kernels.cpp"
    flags = ["-O3", "-std=c++17", "-fPIC", "-shared", "-falign-loops=64"]
    run([chain.cxx, *flags, *chain.flags, source, "-o", library])
    return library


def _train_on(pattern: str, chain: Toolchain, env: dict[str, str]) -> None:
    run([DRIVER, TRAINING_SEED, pattern, f"training={build('training', chain)}"], env=env)


def train_muxopt(base: Toolchain, pattern: str) -> Toolchain:
    profile = folder("kernels") / "kernels.muxprof"
    return toolchains.train_muxopt(base, profile, partial(_train_on, pattern))


def train(pattern: str) -> dict[str, Toolchain]:
    return {
        "pgo": STOCK.plus(toolchains.train_pgo(folder("kernels"), partial(_train_on, pattern))),
        "trained": train_muxopt(MUXOPT, pattern),
    }


def build_all(chains: dict[str, Toolchain]) -> list[str]:
    """The driver's arguments for these builds."""
    return parallel(lambda name: f"{name}={build(name, chains[name])}", chains)


def measure(pattern: str, chains: dict[str, Toolchain], rounds: int, only: str) -> Times:
    return time_all(pattern, build_all(chains), rounds, only)


def time_all(pattern: str, libraries: list[str], rounds: int, only: str) -> Times:
    options = [
        "--benchmark_format=json",
        "--benchmark_enable_random_interleaving",
        f"--benchmark_repetitions={rounds}",
        f"--benchmark_filter=^({only})/",
    ]
    report = json.loads(run([DRIVER, *options, TIMING_SEED, pattern, *libraries]))
    times: Times = {}
    rows = [row for row in report["benchmarks"] if row["run_type"] == "iteration"]
    for row in sorted(rows, key=lambda row: int(row["family_index"])):
        kernel, name = row["name"].split("/")[:2]
        took = row["real_time"] / row["outcomes"]
        best = times.setdefault(kernel, {})
        best[name] = min(took, best.get(name, took))
    return times


def show(pattern: str, times: Times) -> None:
    names = list(next(iter(times.values())))
    print_table(
        [f"{pattern}, ns", *names],
        [[kernel, *(f"{row[n]:.2f}" for n in names)] for kernel, row in times.items()],
    )


def main(rounds: int, only: str, trained: bool) -> None:
    results = {}
    for pattern in PATTERNS:
        chains = UNTRAINED | (FORMS | train(pattern) if trained else {})
        results[pattern] = measure(pattern, chains, rounds, only)
        show(pattern, results[pattern])

    def speedup(ours: str, peer: str, kind: str) -> str:
        rows = [r for p in PATTERNS if kind in p for r in results[p].values()]
        return f"{geometric_mean(row[peer] / row[ours] for row in rows):.2f}"

    print_table(
        ["Speed-up, geometric mean", "random", "periodic"],
        [
            [f"{a} over {b}", speedup(a, b, "random"), speedup(a, b, "periodic")]
            for a, b in RATIOS
            if b in chains
        ],
    )
    for pattern in PATTERNS if trained else []:
        for kernel, row in results[pattern].items():
            loss = row["trained"] / min(row[form] for form in FORMS) - 1
            if loss > 0.05:
                print(f"{kernel} on {pattern}: {loss:.0%} behind its better form")


def main_short(rounds: int, only: str) -> None:
    """What adapting costs and gains when each call gets few elements."""
    chains = {name: UNTRAINED[name] for name in ["muxopt", "no-adapt"]}
    libraries = build_all(chains)

    def speedup(pattern: str, length: int) -> str:
        rows = time_all(f"{pattern}/{length}", libraries, rounds, only).values()
        return f"{geometric_mean(row['no-adapt'] / row['muxopt'] for row in rows):.2f}"

    print_table(
        ["Elements in a call", *PATTERNS],
        [[str(n), *(speedup(pattern, n) for pattern in PATTERNS)] for n in LENGTHS],
    )
