"""Times real programs, each linked in several code layouts."""

import hashlib
import os
import re
import resource
import subprocess
from pathlib import Path
from statistics import geometric_mean

from . import toolchains
from .common import Failure, folder, parallel, print_table, run
from .programs import PROGRAMS, corpus
from .toolchains import MUXOPT, NO_CONVERTER, STOCK, Toolchain


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(name: str, label: str, chain: Toolchain, layouts: int) -> tuple[list[Path], float]:
    """Returns one executable for each layout, and the time spent compiling."""
    sources, flags = PROGRAMS[name].sources()
    home = folder("programs", name, label)
    compiler = chain.cxx if sources[0].suffix == ".cpp" else chain.cc
    command = [compiler, "-O2", "-w", "-ffunction-sections", *chain.flags]
    objects = {source: home / f"{n}.o" for n, source in enumerate(sources)}
    start = child_seconds()
    parallel(lambda s: run([*command, *flags, "-c", s, "-o", objects[s]]), sources)
    seconds = child_seconds() - start
    programs = [home / f"layout{n}" for n in range(layouts)]
    for seed, program in enumerate(programs, 1):
        link = ["-fuse-ld=lld", f"-Wl,--shuffle-sections=.text*={seed}", "-lm"]
        run([*command, *objects.values(), *link, "-o", program])
    return programs, seconds


def execute(command: list[str], env: dict[str, str]) -> tuple[float, bytes]:
    start = child_seconds()
    done = subprocess.run(command, env=os.environ | env, capture_output=True, check=True)
    return child_seconds() - start, done.stdout


def workloads(name: str, program: Path, training: bool) -> dict[str, list[str]]:
    text = corpus(training)
    packed = text.with_suffix(f".{name}")
    values = {"text": text, "packed": packed, "seed": 2 if training else 3}
    lines = {
        workload: [word.format(**values) for word in line.split()]
        for workload, line in PROGRAMS[name].workloads.items()
    }
    first = next(iter(lines.values()))
    if str(text) in first:
        packed.write_bytes(execute([str(program), *first], {})[1])
    return lines


def train(name: str, stock: Path) -> dict[str, Toolchain]:
    lines = workloads(name, stock, training=True)

    def once(chain: Toolchain, env: dict[str, str]) -> None:
        (program,), _ = build(name, "training", chain, 1)
        for workload, line in lines.items():
            took = execute([str(program), *line], env)[0]
            if "-fmux-profile-generate" in chain.flags:
                usual = execute([str(stock), *line], {})[0]
                print(f"{name} {workload}: training takes {took / usual:.1f}x")

    home = folder("programs", name)
    pgo = toolchains.train_pgo(home, once)
    return {
        "pgo": STOCK.plus(pgo),
        "pgo-no-converter": STOCK.plus(pgo, *NO_CONVERTER),
        "trained": toolchains.train_muxopt(MUXOPT.plus(pgo), home / "p.muxprof", once),
    }


def time_layouts(
    builds: dict[str, list[Path]], line: list[str], rounds: int
) -> dict[str, list[float]]:
    """The best time of each layout of each build, run in turn."""
    best: dict[Path, float] = {}
    outputs = set()
    for _ in range(rounds):
        for programs in zip(*builds.values(), strict=True):
            for program in programs:
                took, output = execute([str(program), *line], {})
                best[program] = min(took, best.get(program, took))
                if b"Verification Hash" in output:
                    output = re.sub(rb" *\d+\.\d+s", b"", output)
                outputs.add(hashlib.sha256(output).digest())
    if len(outputs) != 1:
        raise Failure(f"the builds disagree on: {' '.join(line)}")
    return {label: [best[p] for p in programs] for label, programs in builds.items()}


def main(rounds: int, only: str, trained: bool, layouts: int) -> None:
    ours, peers = ("trained", ["pgo", "pgo-no-converter"]) if trained else ("muxopt", ["clang"])
    rows, speedups, compiling = [], [], []
    for name in filter(re.compile(only).fullmatch, PROGRAMS):
        stock, stock_seconds = build(name, "clang", STOCK, layouts)
        chains = train(name, stock[0]) if trained else {"muxopt": MUXOPT}
        builds = {} if trained else {"clang": stock}
        for label, chain in chains.items():
            builds[label], seconds = build(name, label, chain, layouts)
        compiling.append([name, f"{stock_seconds:.1f} s", f"{seconds / stock_seconds:.3f}"])
        for workload, line in workloads(name, stock[0], training=False).items():
            times = time_layouts(builds, line, rounds)
            peer = min(peers, key=lambda label: geometric_mean(times[label]))
            base = geometric_mean(times[peer])
            speedups.append(base / geometric_mean(times[ours]))
            spread = f"{base / max(times[ours]):.2f} to {base / min(times[ours]):.2f}"
            rows.append(
                [f"{name} {workload}", peer, f"{base:.3f} s", f"{speedups[-1]:.3f}", spread]
            )
    rows.append(["geometric mean", "", "", f"{geometric_mean(speedups):.3f}", ""])
    print_table(["Workload", "Best peer", "Its time", "Speed-up", "By layout"], rows)
    if not trained:
        print_table(["Compiling", "clang", "MuxOpt, relative"], compiling)
