"""Paths, and running commands."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("MUXOPT_BUILD", ROOT / "build")).resolve()
WORK = BUILD / "work"
PLUGIN = BUILD / "lib" / "MuxOpt.so"
MUX_CC = BUILD / "bin" / "muxopt-cc"
MUX_CXX = BUILD / "bin" / "muxopt-c++"
CLANG = "clang-22"
CLANGXX = "clang++-22"
JOBS = os.cpu_count() or 1

Command = Sequence[str | Path]
T = TypeVar("T")
R = TypeVar("R")


class Failure(Exception):
    """Something that the user should read in place of a traceback."""


def run(
    command: Command,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> str:
    """Returns the command's standard output. Raises Failure if it fails."""
    line = shlex.join(map(str, command))
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(f"{line}: {error}") from error
    if done.returncode:
        tail = done.stdout[-1500:] + done.stderr[-3000:]
        raise Failure(f"{line}: exit status {done.returncode}\n{tail}")
    return done.stdout


def parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    with ThreadPoolExecutor(JOBS) as pool:
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(cancel_futures=True)


def folder(*parts: str) -> Path:
    """A scratch folder under the build tree."""
    path = WORK.joinpath(*parts)
    path.mkdir(parents=True, exist_ok=True)
    return path


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints a Markdown table."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |")
    print(flush=True)
