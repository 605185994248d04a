"""Writes random, well-defined C++ programs that are full of muxes.

They run against test/fuzz/Harness.h, and obey strict aliasing.
"""

from collections.abc import Iterable
from typing import NamedTuple

from . import masks
from .dice import Writer
from .forms import FormWriter
from .freed import FreedWriter
from .general import GeneralWriter
from .idle import IdleWriter
from .loops import LoopWriter
from .retyped import RetypedWriter
from .shapes import ShapeWriter
from .short import ShortWriter
from .traps import TrapWriter


class Kind(NamedTuple):
    name: str
    writer: type[Writer]
    # Stock LLVM gets some of these wrong, and the plugin need not do better.
    # Such programs hold nothing else, so that the excuse hides no other fault.
    excusable: bool = False


GENERAL = Kind("programs", GeneralWriter)
SHAPES = Kind("shapes", ShapeWriter)
FORMS = Kind("forms", FormWriter)
FREED = Kind("freed", FreedWriter)
RETYPED = Kind("retyped", RetypedWriter, excusable=True)
SHORT = Kind("short", ShortWriter, excusable=True)
TRAPS = Kind("traps", TrapWriter, excusable=True)
IDLE = Kind("idle", IdleWriter)
LOOPS = Kind("loops", LoopWriter)
KINDS = [GENERAL, SHAPES, FORMS, FREED, RETYPED, SHORT, TRAPS, IDLE, LOOPS]


def generate(seeds: Iterable[int], kind: Kind = GENERAL) -> str:
    """One source file with a program for each seed."""
    names = {seed: f"program{seed}" for seed in seeds}
    programs = [kind.writer(seed).write(name) for seed, name in names.items()]
    table = f"Program *const Programs[] = {{{', '.join(names.values())}, nullptr}};\n"
    return "\n".join(['#include "Harness.h"', masks.HELPERS, kind.writer.HELPERS, *programs, table])
