"""Runs other projects' own test suites on builds made with the plugin."""

import shutil
import tempfile
from pathlib import Path

from . import debian
from .common import JOBS, MUX_CC, MUX_CXX, run

# Shell commands that build and test each Debian source package.
SUITES = {
    "libdeflate": "make check",
    "lz4": "make -C lib liblz4.a && make -C programs lz4"
    " && make -C tests datagen fuzzer frametest && make -j1 -C tests test-lz4-essentials"
    " && tests/fuzzer -s1 -i1000 && tests/frametest -s1 -i500",
    "xz-utils": "./configure --disable-shared --disable-nls && make check",
    # pcre2grep flushes after it forks, so that test's output order is a race.
    "pcre2": "./configure --disable-shared --disable-pcre2grep-callout-fork && make check",
    "libzstd": "make check && make -C tests fuzzer && tests/fuzzer -s1 -i30 --no-big-tests",
}
MODES = [
    "-funpredictable-branches",
    "-fmux-stress=flatten",
    "-fmux-stress=branch -fmux-skip-masked",
    "-fmux-stress=random -fmux-skip-masked",
]
RUNS = [(package, mode) for mode in reversed(MODES) for package in SUITES]


def _test(package: str, mode: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        home = Path(name, "source")
        shutil.copytree(debian.source(package), home, symlinks=True)
        compiler = Path(name, "cc")
        compiler.write_text(f'#!/bin/sh\nexec "{MUX_CC}" {mode} -fverify-intermediate-code "$@"\n')
        compiler.chmod(0o755)
        # Debian's patches leave autotools wanting to run again.
        quiet = "ACLOCAL=: AUTOCONF=: AUTOMAKE=: AUTOHEADER=:"
        environment = {"CC": str(compiler), "CXX": str(MUX_CXX), "MAKEFLAGS": f"-j{JOBS} {quiet}"}
        run(["sh", "-c", SUITES[package]], cwd=home, env=environment)


def check(first: int, count: int) -> str:
    chosen = RUNS[first : first + count]
    for package, mode in chosen:
        _test(package, mode)
    return f"{len(chosen)} runs of other projects' suites pass"
