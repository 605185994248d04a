"""Runs GCC's gcc.c-torture/execute, whose tests abort on a wrong result."""

import re
import tempfile
from pathlib import Path

from . import debian, settings
from .common import CLANG, Failure, folder, gather, run

PACKAGE = "gcc-12"
TESTS = "gcc/testsuite/gcc.c-torture/execute"
# More than any release of GCC has.
ALL = 100_000
# The tests are old C.
COMPILER = [CLANG, "-w", "-std=gnu89", "-Wno-int-conversion", "-Wno-return-mismatch"]
COMPILER += ["-Wno-incompatible-pointer-types", "-Wno-incompatible-function-pointer-types"]
# Of the options that a test asks for, those that change what it means.
DIRECTIVE = re.compile(r"dg-(?:additional-)?options[^\n]*")
DIALECT = re.compile(r"-fwrapv|-fno-strict-(?:overflow|aliasing)|-fno-builtin\b(?!-)|-std=\w+")


def _find_tests() -> list[Path]:
    """Unpacks only the tests. Debian's archive holds GCC's own."""
    home = folder("debian", PACKAGE)
    tests = home / "execute"
    if not tests.exists():
        debian.download(PACKAGE, home)
        with tempfile.TemporaryDirectory(dir=home) as name:
            scratch = Path(name)
            outer = next(home.glob("*.orig.tar.*"))
            run(["tar", "xf", outer, "--wildcards", "*/gcc-*.tar.xz"], cwd=scratch)
            inner = next(scratch.glob("*/gcc-*.tar.xz"))
            run(["tar", "xf", inner, "--wildcards", f"*/{TESTS}/*"], cwd=scratch)
            next(scratch.glob(f"*/{TESTS}")).rename(tests)
    return sorted(tests.glob("*.c")) + sorted(tests.glob("ieee/*.c"))


def _test(numbered: tuple[int, Path]) -> bool:
    """Returns whether the test counts, which it does unless stock clang fails it too."""
    number, source = numbered
    asked = " ".join(DIRECTIVE.findall(source.read_text(errors="replace")))
    compiler: list[str | Path] = [*COMPILER, *DIALECT.findall(asked), source]
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        passed: set[bytes] = set()

        def attempt(flags: list[str]) -> None:
            run([*compiler, *flags, "-c", "-o", "t.o"], cwd=home, timeout=120)
            # Many tests come out the same in every mode.
            code = (home / "t.o").read_bytes()
            if code not in passed:
                run([CLANG, "t.o", "-lm", "-o", "t"], cwd=home)
                run([home / "t"], cwd=home, timeout=10)
                passed.add(code)

        level = settings.LEVELS[number % len(settings.LEVELS)]
        for mode in settings.STRESS_MODES:
            setting = settings.stressed(mode, level)
            try:
                attempt(setting.get_flags(number))
            except Failure as failure:
                try:
                    attempt([level, *settings.VERIFY])
                except Failure:
                    return False
                raise Failure(f"{source}, {setting}: {failure}") from None
    return True


def check(first: int, count: int) -> str:
    chosen = list(enumerate(_find_tests()))[first : first + count]
    if not chosen:
        raise Failure(f"there is no test number {first}")
    passed = sum(gather(_test, chosen))
    return (
        f"{passed} of GCC's torture tests pass in every stress mode;"
        f" {len(chosen) - passed} others fail in stock clang too"
    )
