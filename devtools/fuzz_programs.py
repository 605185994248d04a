"""Checks that generated programs compute what they do at -O0."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import apx, generator, profiles
from .common import BUILD, CLANGXX, PLUGIN, ROOT, Failure, folder, parallel, run

FUZZ = ROOT / "test" / "fuzz"
BATCH = 50
LEVELS = ["-O2", "-O3", "-Os"]
STRESS_MODES = ["flatten", "branch", "random"]
CF = "-mapx-features=cf"
# Debian's LLVM has no assertions, so the verifiers stand in for them.
VERIFY = ["-fverify-intermediate-code", "-mllvm", "-verify-machineinstrs"]


@dataclass(frozen=True)
class Setting:
    level: str
    options: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    # Train first, and then compile from a profile of random counts.
    profiled: bool = False

    def get_flags(self, seed: int, plugin: Path = PLUGIN) -> list[str]:
        options = [f"-mllvm=-muxopt-{o}" for o in (*self.options, f"seed={seed}")]
        return [self.level, f"-fpass-plugin={plugin}", *options, *self.flags, *VERIFY]


def stressed(mode: str, level: str, *flags: str) -> Setting:
    return Setting(level, (f"stress={mode}", "skip-masked"), flags)


STRESSED = [stressed(mode, level) for mode in STRESS_MODES for level in LEVELS]
WITH_APX = stressed("flatten", "-O2", CF)
PROFILED = Setting("-O2", ("skip-masked",), profiled=True)
PROFILED_AND_STRESSED = Setting("-O2", ("skip-masked", "stress=branch"), profiled=True)
# Every batch gets the stress modes, and one of these groups in turn.
EXTRAS = [[Setting("-O2"), WITH_APX], [PROFILED, PROFILED_AND_STRESSED]]


@cache
def harness() -> Path:
    target = folder("fuzz") / "harness.o"
    run([*_compiler(), "-O1", "-c", FUZZ / "Harness.cpp", "-o", target])
    return target


def _compiler() -> list[str]:
    # The harness lets records and arrays overlap.
    return [CLANGXX, "-w", "-fuse-ld=lld", "-fno-strict-aliasing", f"-I{FUZZ}", f"-I{ROOT}/include"]


def execute(source: Path, flags: list[str], env: dict[str, str] | None = None) -> list[str]:
    """Builds the programs in a source file, and returns a line for each."""
    program = source.with_suffix("")
    inputs: list[str | Path] = [*flags, source]
    if CF in flags:
        assembly, count = apx.expand(run([*_compiler(), *inputs, "-S", "-o-"]))
        if not count:
            raise Failure(f"{source} has no cfcmov to test")
        inputs = [source.with_suffix(".s")]
        source.with_suffix(".s").write_text(assembly)
    runtime = BUILD / "lib" / "libMuxOptRuntime.a"
    run([*_compiler(), *inputs, harness(), runtime, "-o", program])
    return run([program], env=env, timeout=60).split()


def check_batch(seeds: range, settings: list[Setting], plugin: Path = PLUGIN) -> None:
    with tempfile.TemporaryDirectory() as home:
        source = Path(home, "programs.cpp")
        source.write_text(generator.generate(seeds))
        expected = execute(source, ["-O0"])
        if "fault" in expected:
            raise Failure(f"program {seeds[expected.index('fault')]} is not well defined")
        for setting in settings:
            flags = setting.get_flags(seeds.start, plugin)
            try:
                if setting.profiled:
                    trained, random = Path(home, "trained"), Path(home, "random")
                    if not trained.exists():
                        training = [*flags, "-mllvm=-muxopt-profile-generate"]
                        environment = {"MUXOPT_PROFILE_FILE": str(trained)}
                        compare(seeds, expected, execute(source, training, environment))
                        random.write_bytes(profiles.randomize(trained.read_bytes(), seeds.start))
                    flags.append(f"-mllvm=-muxopt-profile-use={random}")
                compare(seeds, expected, execute(source, flags))
            except Failure as failure:
                raise Failure(
                    f"programs from {seeds.start}, {' '.join(flags)}: {failure}"
                ) from None


def compare(seeds: range, expected: list[str], actual: list[str]) -> None:
    wrong = [
        f"{seed} gives {got}"
        for seed, want, got in zip(seeds, expected, actual, strict=True)
        if got != want
    ]
    if wrong:
        raise Failure("program " + ", ".join(wrong))


def batches(first: int, count: int) -> list[range]:
    end = first + count
    return [range(n, min(n + BATCH, end)) for n in range(first, end, BATCH)]


def _find_fault(seeds: range) -> str:
    """One fault does not end a long run, so that it shows all there are."""
    try:
        check_batch(seeds, STRESSED + EXTRAS[seeds.start // BATCH % len(EXTRAS)])
    except Failure as failure:
        print(failure, flush=True)
        return str(failure)
    return ""


def check(first: int, count: int) -> str:
    harness()
    if faults := list(filter(None, parallel(_find_fault, batches(first, count)))):
        raise Failure(f"{len(faults)} batches of programs went wrong")
    return f"{count} programs agree with -O0 in every stress mode at every level"
