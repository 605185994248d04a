"""docs.py PAGE: runs the page's commands here, as a new user would.

A `cpp` or `cmake` block is saved under the name in its first line. Commands
under tools/ would rebuild or rerun the tests, so the benchmarks run small, and
tools/check runs the other scripts itself.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from devtools.common import BUILD, ROOT

inputs, home = ROOT / "test" / "Inputs", Path.cwd() / "home"
work = Path("work")
work.mkdir()
(work / "build").symlink_to(BUILD)
(work / "app.cpp").write_text(f'#include "{inputs}/muxes.cpp"\n#include "{inputs}/main.cpp"\n')
design = "".join(
    (ROOT / "bench/soc" / f"{n}.sv").read_text() for n in ["isa", "units", "core", "soc"]
)
(work / "top.sv").write_text(
    design.replace("module soc", "module top").replace("CORES = 8", "CORES = 1")
)

script = ["set -ex", "cmake --install build --prefix ~/.local"]
blocks = re.findall(
    r"^```(\w+)\n(.*?)^```", Path(sys.argv[1]).read_text(), re.MULTILINE | re.DOTALL
)
for language, text in blocks:
    if language != "sh":
        script.append(f"printf %s {shlex.quote(text)} > {text.split()[1]}")
        continue
    for line in text.splitlines():
        command = line.partition(" #")[0].strip()
        if command.startswith("tools/bench"):
            small = "--rounds 1 --layouts 1 --cores 1 --peripherals 2 --gates 2 --only 'mux|libstdc..' --size 1000"
            script.append(f"python3 -m devtools.bench {command.partition(' ')[2]} {small}")
        elif command.startswith("tools/"):
            assert os.access(ROOT / command.split()[0], os.X_OK), command
        else:
            script.append(command)
assert blocks
environment = os.environ | {"HOME": str(home), "PATH": f"{home}/.local/bin:{os.environ['PATH']}"}
subprocess.run(["bash", "-c", "\n".join(script)], cwd=work, env=environment, check=True)
