"""Real programs from Debian's sources: how to build them and what to run."""

import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import debian
from .common import ROOT, folder, run

CORPUS_BYTES = 12 << 20


@dataclass(frozen=True)
class Program:
    # Returns the source files and the flags that they need.
    sources: Callable[[], tuple[list[Path], list[str]]]
    # Arguments for each workload. {text} is a text file, {packed} is that file
    # as the first workload leaves it, and {seed} is a number.
    workloads: dict[str, str]


def _glob(root: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in sorted(root.glob(pattern))]


def _zstd() -> tuple[list[Path], list[str]]:
    root = debian.source("libzstd")
    parts = ["common", "compress", "decompress", "dictBuilder"]
    patterns = [f"lib/{part}/*.[cS]" for part in parts]
    return _glob(root, *patterns, "programs/*.c"), ["-DZSTD_LEGACY_SUPPORT=0"]


def _lz4() -> tuple[list[Path], list[str]]:
    root = debian.source("lz4")
    return _glob(root, "lib/*.c", "programs/*.c"), [f"-I{root}/lib"]


def _xz() -> tuple[list[Path], list[str]]:
    """Takes the files and flags from xz's own CMake build."""
    home = folder("programs", "xz-config")
    run(["cmake", "-S", debian.source("xz-utils"), "-B", home, "-GUnix Makefiles"])
    sources, flags = set(), {"-DNDEBUG"}
    for target in ["liblzma", "xz"]:
        made = home / "CMakeFiles" / f"{target}.dir"
        words = (made / "DependInfo.cmake").read_text().split('"')
        sources |= {Path(word) for word in words if word.endswith(".c")}
        for line in (made / "flags.make").read_text().splitlines():
            if line.startswith(("C_DEFINES", "C_INCLUDES")):
                flags.update(shlex.split(line.partition("=")[2]))
    return sorted(sources), sorted(flags)


def _sqlite() -> tuple[list[Path], list[str]]:
    home = folder("programs", "sqlite-config")
    if not (home / "sqlite3.c").exists():
        shutil.copytree(debian.source("sqlite3"), home, dirs_exist_ok=True)
        run(["./configure"], cwd=home)
        run(["make", "sqlite3.c"], cwd=home)
    return [home / "sqlite3.c", home / "test" / "speedtest1.c"], [f"-I{home}"]


def _algorithms() -> tuple[list[Path], list[str]]:
    return [ROOT / "bench" / "programs" / "Algorithms.cpp"], []


PROGRAMS = {
    "zstd": Program(
        cache(_zstd),
        {
            "-3": "-3 -c --no-asyncio {text} {text} {text} {text}",
            "-9": "-9 -c --no-asyncio {text}",
            "-d": "-dc --no-asyncio {packed} {packed} {packed} {packed}",
        },
    ),
    "lz4": Program(
        cache(_lz4),
        {
            "-1": "-1 -mc {text} {text} {text} {text} {text} {text}",
            "-9": "-9 -c {text}",
            "-d": "-dmc {packed} {packed} {packed} {packed}",
        },
    ),
    "xz": Program(
        cache(_xz),
        {"-2": "-2 -c {text}", "-d": "-dc {packed} {packed} {packed}"},
    ),
    "sqlite": Program(cache(_sqlite), {"speedtest1": "--memdb --verify --size {seed}0"}),
    "libstdc++": Program(
        cache(_algorithms),
        {"sort": "sort {seed}", "heap": "heap {seed}", "search": "search {seed}"},
    ),
}


def corpus(training: bool) -> Path:
    """SQLite's sources and tests to train on, and LLVM's headers to time on."""
    path = folder("programs") / ("training.txt" if training else "timing.txt")
    if not path.exists():
        if training:
            files = _glob(debian.source("sqlite3"), "src/*.c", "test/*.test")
        else:
            headers = run(["llvm-config-22", "--includedir"]).strip()
            files = _glob(Path(headers), "llvm/**/*.h")
        path.write_bytes(b"".join(map(Path.read_bytes, files))[:CORPUS_BYTES])
    return path
