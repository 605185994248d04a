"""Checks that the plugin makes no jump or address of a secret behind a mask.

Memcheck reports both when the secret is undefined. A function that draws no report
when stock LLVM compiles it must draw none with the plugin.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import harness
from .common import CLANG, PLUGIN, RUNTIME, Failure, batches, gather, run
from .generator import secrets
from .settings import LEVELS, Setting, scramble
from .verdicts import Miscompile, compile_verified

BATCH = 200
COMPILER = [*harness.COMPILER, "-fno-exceptions"]
LLC = ["llc-22", "-relocation-model=pic", "-filetype=obj", "-verify-machineinstrs"]
MEMCHECK = ["valgrind", "-q", "--error-limit=no", "--num-callers=1", "--log-file=/dev/null"]


class Outcome(NamedTuple):
    checksum: str
    leaks: bool


def _link(code: Path) -> Path:
    # Without the C++ library, valgrind starts much sooner.
    program = code.with_suffix("")
    run([CLANG, code, harness.get_object("Secrets"), RUNTIME, "-o", program])
    return program


def _observe(code: Path) -> list[Outcome]:
    lines = run([*MEMCHECK, _link(code)], timeout=300).splitlines()
    return [Outcome(checksum, reports != "0") for checksum, reports in map(str.split, lines)]


def _clang(source: Path, *flags: str) -> Path:
    code = source.with_suffix(".o")
    compile_verified([*COMPILER, *flags, "-c", source, "-o", code])
    return code


def _llc(module: Path, *flags: str) -> Path:
    code = module.with_suffix(".o")
    compile_verified([*LLC, *flags, module, "-o", code])
    return code


def _builds(
    source: Path, seed: int, level: str, plugin: Path
) -> Iterator[tuple[str, list[Outcome], list[Outcome]]]:
    """The name of each way to use the plugin, with stock's outcomes and its own."""
    flags = Setting(level).get_flags(seed, plugin)
    stock = _observe(_clang(source, level))
    yield "by default", stock, _observe(_clang(source, *flags))
    # Only then are loops as short as these probed.
    yield "at random", stock, _observe(_clang(source, *flags, "-mllvm=-muxopt-stress=random"))

    profile = source.with_suffix(".muxprof")
    trainee = _link(_clang(source, *flags, "-mllvm=-muxopt-profile-generate"))
    run([trainee], env={"MUXOPT_PROFILE_FILE": str(profile)})
    flags.append(f"-mllvm=-muxopt-profile-use={profile}")
    yield "trained", stock, _observe(_clang(source, *flags))
    scramble(profile, seed)
    yield "from a random profile", stock, _observe(_clang(source, *flags))

    module = source.with_suffix(".bc")
    run([*COMPILER, level, "-emit-llvm", "-c", source, "-o", module])
    stock = _observe(_llc(module))
    yield "under llc", stock, _observe(_llc(module, f"-load-pass-plugin={plugin}"))


def check_batch(seeds: range, plugin: Path = PLUGIN) -> set[int]:
    """Returns the functions that leak in stock LLVM, which prove nothing."""
    level = LEVELS[seeds.start // BATCH % len(LEVELS)]
    leaky: set[int] = set()
    faults = []
    with tempfile.TemporaryDirectory() as home:
        source = Path(home, "masked.cpp")
        source.write_text(secrets.generate(seeds))
        for name, stock, ours in _builds(source, seeds.start, level, plugin):
            rows = list(zip(seeds, stock, ours, strict=True))
            leaky.update(seed for seed, old, _ in rows if old.leaks)
            if wrong := [seed for seed, old, new in rows if new.checksum != old.checksum]:
                faults.append(f"{level} {name}, these give wrong results: {wrong}")
            if added := [seed for seed, old, new in rows if new.leaks and not old.leaks]:
                faults.append(f"{level} {name}, these leak only with the plugin: {added}")
    if faults:
        raise Miscompile("\n".join(faults))
    return leaky


def _prove_memcheck_sees() -> None:
    with tempfile.TemporaryDirectory() as home:
        source = Path(home, "leaky.cpp")
        source.write_text(secrets.LEAKY)
        if not all(outcome.leaks for outcome in _observe(_clang(source, "-O2"))):
            raise Failure("memcheck misses a plain jump or address that depends on the secret")


def check(first: int, count: int) -> str:
    _prove_memcheck_sees()
    leaky = sum(map(len, gather(check_batch, batches(first, count, BATCH))))
    return (
        f"{count - leaky} masked functions keep their secret, by default, trained and under llc;"
        f" {leaky} others leak in stock LLVM"
    )
