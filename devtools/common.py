"""Paths, and running commands."""

import os
import shlex
import subprocess
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("MUXOPT_BUILD", ROOT / "build")).resolve()
WORK = BUILD / "work"
PLUGIN = BUILD / "lib" / "MuxOpt.so"
MUX_CC = BUILD / "bin" / "muxopt-cc"
MUX_CXX = BUILD / "bin" / "muxopt-c++"
MUX_TOOL = BUILD / "bin" / "muxopt"
CLANG = "clang-22"
CLANGXX = "clang++-22"
RUNTIME = BUILD / "lib" / "libMuxOptRuntime.a"
JOBS = os.cpu_count() or 1

Command = Sequence[str | Path]
T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")

# However many threads there are, one command runs on each core.
_CORES = threading.Semaphore(JOBS)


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
        with _CORES:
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
        # A compiler that crashes gives the cause first, and then a long stack.
        errors = done.stderr
        if len(errors) > 4000:
            errors = f"{errors[:1500]}\n...\n{errors[-2500:]}"
        tail = done.stdout[-1500:] + errors
        raise Failure(f"{line}: exit status {done.returncode}\n{tail}")
    return done.stdout


def parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    with ThreadPoolExecutor(JOBS) as pool:
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(cancel_futures=True)


def gather(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Like parallel, but tries every item, and then fails with all that went wrong."""
    results: list[R] = []
    faults: list[str] = []

    def attempt(item: T) -> R | Failure:
        try:
            return work(item)
        except Failure as failure:
            return failure

    for outcome in parallel(attempt, items):
        if isinstance(outcome, Failure):
            faults.append(str(outcome))
        else:
            results.append(outcome)
    if faults:
        total = len(faults) + len(results)
        raise Failure("\n".join([f"{len(faults)} of {total} parts went wrong", *faults]))
    return results


def batches(first: int, count: int, size: int) -> list[range]:
    end = first + count
    return [range(n, min(n + size, end)) for n in range(first, end, size)]


def once(make: Callable[P, R]) -> Callable[P, R]:
    """Like functools.cache, but a second thread waits for the first one's result."""
    lock, cached = threading.Lock(), cache(make)

    @wraps(make)
    def get(*args: P.args, **kwargs: P.kwargs) -> R:
        with lock:
            return cached(*args, **kwargs)  # type: ignore[arg-type]

    return get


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
