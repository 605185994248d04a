"""Builds and runs the programs of the corpus. A build is kept until its compiler changes."""

import hashlib
import json
import os
import re
import resource
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from . import inputs, programs
from .common import PLUGIN, Failure, folder, parallel, run
from .programs import PROGRAMS
from .toolchains import STOCK, Toolchain

LIBRARIES = ["-Wl,--as-needed", "-lm", "-lpthread", "-lz"]


class Build(NamedTuple):
    # For each order of the functions, a folder with the program's tools.
    layouts: list[Path]
    # The CPU time that compiling took.
    seconds: float
    text_bytes: int
    # A hash of the first layout.
    digest: str


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()


def _identity(name: str, chain: Toolchain) -> str:
    """A hash of all that decides the object files, profiles and plugin included."""
    program = PROGRAMS[name]
    read = [Path(flag.partition("=")[2]) for flag in chain.flags if "profile-use=" in flag]
    read += [] if chain.cc == STOCK.cc else [PLUGIN]
    read += programs.files(programs.source_root(name), program.sources)
    recipe = repr((chain, program.flags, program.tools)).encode()
    return _digest(recipe, *map(Path.read_bytes, read))


def build(name: str, label: str, chain: Toolchain, layouts: int = 1) -> Build:
    program, root = PROGRAMS[name], programs.source_root(name)
    home = folder("programs", name, label)
    tools = {
        tool: programs.files(root, f"{program.sources} {own}")
        for tool, own in program.tools.items()
    }
    sources = sorted({source for needed in tools.values() for source in needed})
    objects = {source: home / f"{n}.o" for n, source in enumerate(sources)}
    common = ["-O2", "-w", "-ffunction-sections", *chain.flags]
    flags = programs.words(root, program.flags)

    def compiler(*files: Path) -> str:
        return chain.cxx if any(file.suffix in {".cc", ".cpp"} for file in files) else chain.cc

    def compile_one(source: Path) -> None:
        run([compiler(source), *common, *flags, "-c", source, "-o", objects[source]], cwd=root)

    stamp, identity = home / "stamp.json", _identity(name, chain)
    if not stamp.exists() or json.loads(stamp.read_text())["identity"] != identity:
        stamp.unlink(missing_ok=True)
        start = child_seconds()
        parallel(compile_one, sources)
        stamp.write_text(json.dumps({"identity": identity, "seconds": child_seconds() - start}))

    folders = [folder("programs", name, label, f"layout{n}") for n in range(layouts)]
    for seed, layout in enumerate(folders, 1):
        link = ["-fuse-ld=lld", f"-Wl,--shuffle-sections=.text*={seed}", *LIBRARIES]
        for tool, needed in tools.items():
            made = layout / tool
            if not made.exists() or made.stat().st_mtime < stamp.stat().st_mtime:
                run(
                    [
                        compiler(*needed),
                        *common,
                        *map(objects.__getitem__, needed),
                        *link,
                        "-o",
                        made,
                    ]
                )
    first = [folders[0] / tool for tool in tools]
    sizes = re.findall(r"^\.text +(\d+)", run(["size", "-A", *first]), re.MULTILINE)
    return Build(
        folders,
        json.loads(stamp.read_text())["seconds"],
        sum(map(int, sizes)),
        _digest(*map(Path.read_bytes, first)),
    )


class Runner:
    """Runs a program's workloads on the inputs for training, or on those for timing."""

    def __init__(self, name: str, training: bool) -> None:
        self.program = program = PROGRAMS[name]
        self.home = folder("programs", name, "training-run" if training else "timing-run")
        named = re.findall(r"\$(\w+)", " ".join([program.prepare, *program.workloads.values()]))
        self.env = {
            word: str(inputs.path(word, training)) for word in named if word in inputs.INPUTS
        }
        self.env["src"] = str(programs.source_root(name))
        self.env["drivers"] = str(programs.DRIVERS)
        self.env["seed"] = "2" if training else "3"
        done = self.home / "prepared"
        if program.prepare and (not done.exists() or done.read_text() != program.prepare):
            self.run(program.prepare, build(name, "clang", STOCK).layouts[0])
            done.write_text(program.prepare)

    def run(
        self, command: str, tools: Path, env: Mapping[str, str] | None = None
    ) -> tuple[float, str]:
        """Returns the CPU time, and a hash of the output."""
        output = self.home / "output"
        start = child_seconds()
        with output.open("wb") as file:
            done = subprocess.run(
                ["sh", "-ec", command],
                cwd=self.home,
                env={**os.environ, **self.env, "bin": str(tools), **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.PIPE,
                check=False,
            )
        seconds = child_seconds() - start
        if done.returncode:
            errors = done.stderr[-2000:].decode(errors="replace")
            raise Failure(f"{command}: exit status {done.returncode} with {tools}\n{errors}")
        return seconds, _digest(output.read_bytes())

    def run_all(self, tools: Path, env: Mapping[str, str]) -> None:
        for command in self.program.workloads.values():
            self.run(command, tools, env)
