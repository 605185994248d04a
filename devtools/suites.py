"""Runs other projects' own test suites on builds made with the plugin."""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from . import debian
from .common import MUX_CC, MUX_CXX, gather, run


class Suite(NamedTuple):
    # Shell commands. What `configure` finds does not depend on the mode.
    test: str
    configure: str = ":"


AUTOTOOLS = "./configure --disable-shared --disable-dependency-tracking"
SUITES = {
    "libdeflate": Suite("make check"),
    "libzstd": Suite(
        "make check && make -C tests fuzzer && tests/fuzzer -s1 -i30 --no-big-tests",
    ),
    "lz4": Suite(
        "make -C lib liblz4.a && make -C programs lz4"
        " && make -C tests datagen fuzzer frametest && make -C tests test-lz4-essentials"
        " && tests/fuzzer -s1 -i1000 && tests/frametest -s1 -i500"
    ),
    # pcre2grep flushes after it forks, so that test's output order is a race.
    "pcre2": Suite("make check", f"{AUTOTOOLS} --disable-pcre2grep-callout-fork"),
    "xz-utils": Suite("make check", f"{AUTOTOOLS} --disable-nls"),
}
MODES = [
    "-fmux-stress=random -fmux-skip-masked",
    "-fmux-stress=branch -fmux-skip-masked",
    "-fmux-stress=flatten",
    "-funpredictable-branches",
]
RUNS = [(package, mode) for mode in MODES for package in SUITES]


def _test(package: str, modes: list[str]) -> None:
    """Configures once. Each mode starts from a copy of that tree, at the same path."""
    with tempfile.TemporaryDirectory() as name:
        home, configured, compiler = (Path(name, part) for part in ["source", "configured", "cc"])
        compiler.write_text(
            f'#!/bin/sh\nexec "{MUX_CC}" $MUX_MODE -fverify-intermediate-code "$@"\n'
        )
        compiler.chmod(0o755)
        # Debian's patches leave autotools wanting to run again.
        quiet = "ACLOCAL=: AUTOCONF=: AUTOMAKE=: AUTOHEADER=:"
        environment = {"CC": str(compiler), "CXX": str(MUX_CXX), "MAKEFLAGS": quiet}
        shutil.copytree(debian.source(package), home, symlinks=True)
        run(["sh", "-c", SUITES[package].configure], cwd=home, env=environment)
        home.rename(configured)
        for mode in modes:
            shutil.copytree(configured, home, symlinks=True)
            command = f"export MUX_MODE='{mode}'; {SUITES[package].test}"
            run(["sh", "-c", command], cwd=home, env=environment)
            shutil.rmtree(home)


def check(first: int, count: int) -> str:
    chosen = RUNS[first : first + count]
    packages = dict.fromkeys(package for package, _ in chosen)
    gather(lambda name: _test(name, [mode for p, mode in chosen if p == name]), packages)
    return f"{len(chosen)} runs of other projects' suites pass"
