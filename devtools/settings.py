"""The ways in which the stress checks run the plugin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .common import MUX_TOOL, PLUGIN, run

LEVELS = ["-O2", "-O3", "-Os"]
STRESS_MODES = ["flatten", "branch", "random"]
CF = "-mapx-features=cf"
SKIP_IDLE = "skip-idle"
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
        return [*self.get_stock_flags(), f"-fpass-plugin={plugin}", *options, *VERIFY]

    def get_stock_flags(self) -> list[str]:
        return [self.level, *self.flags]

    def __str__(self) -> str:
        words = [*self.get_stock_flags(), *(f"-fmux-{option}" for option in self.options)]
        return " ".join(words) + (", profiled" if self.profiled else "")


def stressed(mode: str, level: str, *flags: str) -> Setting:
    return Setting(level, (f"stress={mode}", "skip-masked"), flags)


def skipping(setting: Setting) -> Setting:
    return replace(setting, options=(*setting.options, SKIP_IDLE))


DEFAULT = Setting("-O2")
WITH_APX = stressed("flatten", "-O2", CF)
PROFILED = Setting("-O2", ("skip-masked",), ("-fno-slp-vectorize",), profiled=True)
PROFILED_AND_STRESSED = Setting("-O2", ("skip-masked", "stress=branch"), profiled=True)
RANDOM_SLICES = skipping(stressed("random", "-O2"))
# The usual slices, but small ones, and tracking costs nothing so that it seldom rests.
FREE_TRACKING = ("line-work=0", "change-work=0", "call-work=0")
USUAL_SLICES = Setting(
    "-O2", (SKIP_IDLE, "min-segment-size=8", "max-slice-work=12", *FREE_TRACKING)
)
EXTRAS = [DEFAULT, PROFILED, WITH_APX, PROFILED_AND_STRESSED, RANDOM_SLICES]
IDLE_EXTRAS = [
    USUAL_SLICES,
    replace(USUAL_SLICES, options=(*USUAL_SLICES.options, "skip-masked"), profiled=True),
    replace(RANDOM_SLICES, flags=("-g", "-fPIC")),
    replace(RANDOM_SLICES, options=(*RANDOM_SLICES.options, "max-segment-size=20")),
]


def every_mode(turn: int) -> list[Setting]:
    """Each stress mode at a different level. Three turns cover every pair."""
    return [stressed(mode, LEVELS[(turn + n) % len(LEVELS)]) for n, mode in enumerate(STRESS_MODES)]


def extra(turn: int, extras: Sequence[Setting] = EXTRAS) -> Setting:
    """Each lap over the extra settings is at another level."""
    lap, index = divmod(turn, len(extras))
    return replace(extras[index], level=LEVELS[lap % len(LEVELS)])


def rotation(turn: int) -> list[Setting]:
    return [*every_mode(turn), extra(turn)]


def idle_rotation(turn: int) -> list[Setting]:
    """For programs that are of interest only where idle logic is skipped."""
    return [*map(skipping, every_mode(turn)), extra(turn, IDLE_EXTRAS)]


def scramble(profile: Path, seed: int) -> None:
    """Fills a profile with random counts."""
    run([MUX_TOOL, "merge", profile, f"--scramble={seed}", "-o", profile])
