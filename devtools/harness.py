"""Builds generated programs with test/fuzz/Harness.cpp, and runs them."""

from pathlib import Path

from . import apx
from .common import CLANGXX, ROOT, RUNTIME, Failure, folder, once, run
from .settings import CF
from .verdicts import Miscompile, compile_verified

FUZZ = ROOT / "test" / "fuzz"
COMPILER = [CLANGXX, "-w", "-fno-caret-diagnostics", f"-I{FUZZ}", f"-I{ROOT}/include"]
FAULT = "fault"


@once
def get_object(name: str) -> Path:
    """A file of test/fuzz, as stock clang compiles it."""
    target = folder("fuzz") / f"{name}.o"
    run([*COMPILER, "-O1", "-fno-exceptions", "-c", FUZZ / f"{name}.cpp", "-o", target])
    return target


def execute(source: Path, flags: list[str], env: dict[str, str] | None = None) -> list[str]:
    """Returns a line for each program in a source file: a checksum, or FAULT.

    With `cf`, the assembly that ran is left beside the source."""
    program = source.with_suffix("")
    inputs: list[str | Path] = [*flags, source]
    if CF in flags:
        assembly = compile_verified([*COMPILER, *inputs, "-S", "-o-"])
        source.with_suffix(".s").write_text(apx.expand(assembly)[0])
        inputs = [source.with_suffix(".s")]
    inputs += [get_object("Harness"), RUNTIME, "-Wl,--wrap=malloc,--wrap=strdup,--wrap=free"]
    compile_verified([*COMPILER, "-fuse-ld=lld", *inputs, "-o", program])
    return run_built(source, env)


def run_built(source: Path, env: dict[str, str] | None) -> list[str]:
    """Runs the program that `execute` last built from a source file."""
    try:
        return run([source.with_suffix("")], env=env, timeout=120).split()
    except Failure as failure:
        raise Miscompile(f"the harness did not survive: {failure}") from None
