"""The compilers that benchmarks compare, and how each one is trained."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .common import CLANG, CLANGXX, MUX_CC, MUX_CXX, run


@dataclass(frozen=True)
class Toolchain:
    cc: str
    cxx: str
    flags: tuple[str, ...] = ()

    def plus(self, *flags: str) -> "Toolchain":
        return Toolchain(self.cc, self.cxx, self.flags + flags)


STOCK = Toolchain(CLANG, CLANGXX)
MUXOPT = Toolchain(str(MUX_CC), str(MUX_CXX))
GCC = Toolchain("gcc", "g++")
NO_CONVERTER = ("-mllvm", "-x86-cmov-converter=false")
NEVER_PREDICTABLE = ("-mllvm", "-predictable-branch-threshold=100")

# Builds a program with the toolchain and runs it in the environment.
Trainer = Callable[[Toolchain, dict[str, str]], None]


def train_pgo(home: Path, train: Trainer) -> str:
    """Returns the flag that compiles with the new PGO profile."""
    for old in home.glob("*.profraw"):
        old.unlink()
    train(
        STOCK.plus("-fprofile-generate"),
        {"LLVM_PROFILE_FILE": str(home / "%m.profraw")},
    )
    profile = home / "pgo.profdata"
    run(["llvm-profdata-22", "merge", "-o", profile, *home.glob("*.profraw")])
    return f"-fprofile-use={profile}"


def train_muxopt(base: Toolchain, profile: Path, train: Trainer) -> Toolchain:
    profile.unlink(missing_ok=True)
    train(base.plus("-fmux-profile-generate"), {"MUXOPT_PROFILE_FILE": str(profile)})
    return base.plus(f"-fmux-profile-use={profile}")
