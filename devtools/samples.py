"""Measures the conditions of the corpus with MuxOpt's own training builds."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

from . import corpus
from .common import PLUGIN, folder, parallel, run
from .corpus import Runner
from .toolchains import MUXOPT


class Sample(NamedTuple):
    """A line of what `muxopt-print-samples` prints."""

    function: str
    place: str
    features: list[str]
    is_joined: bool
    is_select: bool
    # Why no miss rate could change the form, or empty.
    blocker: str
    executions: int
    prob: float
    miss: float
    branch_cycles: float
    flat_cycles: float
    is_flat_by_default: bool


def _profile(name: str) -> Path:
    return folder("programs", name) / "samples.muxprof"


def train(name: str) -> None:
    """Keeps the profile of a training run, and the IR whose sites it describes."""
    for old in ["samples", "ir"]:
        shutil.rmtree(folder("programs", name, old))
    dump = ["-print-after=muxopt-show-cf", f"-ir-dump-directory={folder('programs', name, 'ir')}"]
    flags = ["-fmux-profile-generate", "-gline-tables-only"]
    flags += [word for option in dump for word in ["-mllvm", option]]
    (tools,) = corpus.build(name, "samples", MUXOPT.plus(*flags)).layouts
    _profile(name).unlink(missing_ok=True)
    Runner(name, training=True).run_all(tools, {"MUXOPT_PROFILE_FILE": str(_profile(name))})


def read_module(name: str, module: Path) -> list[Sample]:
    passes = f"muxopt-print-samples<profile-use={_profile(name)}>"
    command = ["opt-22", f"-load-pass-plugin={PLUGIN}", f"-passes={passes}", "-disable-output"]
    return [Sample(**json.loads(line)) for line in run([*command, module]).splitlines()]


def read(name: str) -> list[Sample]:
    """The features come from today's plugin, so changing one needs no new training."""
    if not _profile(name).exists():
        train(name)
    modules = sorted(folder("programs", name, "ir").iterdir())
    return [s for found in parallel(lambda m: read_module(name, m), modules) for s in found]
