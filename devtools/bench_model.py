"""Times the project's own design, bench/soc, under Verilator."""

import os
import re
import shutil
import time
from pathlib import Path
from typing import NamedTuple

from .common import BUILD, CLANGXX, JOBS, ROOT, Failure, folder, print_table, run

FRAGMENT = BUILD / "share" / "muxopt" / "verilator.mk"
SOURCES = [ROOT / "bench" / "soc" / f"{n}.sv" for n in ["isa", "units", "core", "soc"]]
# Each run simulates this many cycles of one core.
CORE_CYCLES = 4_000_000


class Design(NamedTuple):
    """The parameters of bench/soc/soc.sv."""

    cores: int
    peripherals: int
    gates: int

    def get_cycles(self) -> int:
        """Enough for the stock build to take about half a second."""
        return CORE_CYCLES // (self.cores + self.peripherals // 3 + self.gates // 25)


def verilate(design: Design) -> dict[str, Path]:
    """The model as it is emitted and, if that is by reference, by pointer too."""
    home = folder("model")
    shutil.rmtree(home)
    emitted, by_pointer = folder("model", "emitted"), home / "pointer"
    options = ["--cc", "--exe", "--main", "--timing", "--output-split", "20000"]
    options += ["--unroll-count", str(max(64, *design))]
    verilator = os.environ.get("VERILATOR", "verilator")
    run(
        [
            verilator,
            *options,
            *(f"-G{name.upper()}={value}" for name, value in design._asdict().items()),
            "--top-module",
            "soc",
            "--Mdir",
            emitted,
            *SOURCES,
        ]
    )
    binding = "auto& vlSelfRef = std::ref(*vlSelf).get();"
    if not any(binding in source.read_text() for source in emitted.glob("*.cpp")):
        return {"pointer": emitted}
    shutil.copytree(emitted, by_pointer)
    for source in by_pointer.glob("*.cpp"):
        source.write_text(source.read_text().replace(binding, "").replace("vlSelfRef.", "vlSelf->"))
    return {"reference": emitted, "pointer": by_pointer}


def build(model: Path, name: str, *variables: str) -> Path:
    run(["make", f"-j{JOBS}", "-C", model, "-f", "Vsoc.mk", "-f", FRAGMENT, *variables])
    return Path(shutil.copy(model / "Vsoc", model / f"sim-{name}"))


def build_all(model: Path, cycles: int, trained: bool) -> dict[str, Path]:
    builds = {
        "clang -Os": build(model, "Os", f"CXX={CLANGXX}"),
        "MuxOpt -Os": build(model, "mux-Os"),
    }
    if trained:
        builds["clang -O3"] = build(model, "O3", f"CXX={CLANGXX}", "OPT_FAST=-O3")
        profile = model / "model.muxprof"
        training = build(model, "training", "MUXOPT_TRAIN=1")
        run(
            [training, "+seed=1", f"+cycles={cycles // 4}"],
            env={"MUXOPT_PROFILE_FILE": str(profile)},
        )
        builds["MuxOpt, trained"] = build(model, "trained", f"MUXOPT_PROFILE={profile}")
    return builds


def main(rounds: int, design: Design, trained: bool) -> None:
    cycles = design.get_cycles()
    builds = {
        (passing, name): program
        for passing, model in verilate(design).items()
        for name, program in build_all(model, cycles, trained).items()
    }
    best = dict.fromkeys(builds, float("inf"))
    outputs = set()
    for _ in range(rounds):
        for key, program in builds.items():
            start = time.perf_counter()
            output = run([program, "+seed=2", f"+cycles={cycles}"])
            best[key] = min(best[key], time.perf_counter() - start)
            outputs.add(re.sub(r"(?m)^- .*\n", "", output))
    if len(outputs) != 1:
        raise Failure("the builds' outputs differ")
    baseline = next(iter(best.values()))
    print_table(
        ["Passed by", "Build", "Cycles a second", "Speed-up"],
        [[*key, f"{cycles / took:,.0f}", f"{baseline / took:.2f}"] for key, took in best.items()],
    )
    print("The outputs of all builds agree.")
