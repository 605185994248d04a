"""agrees.py SOURCE [FLAG...]: the program prints what it does at -O0, in every
policy and stress mode, and with cfcmov expanded."""

import sys
import tempfile
from pathlib import Path

from devtools import apx
from devtools.common import ROOT, run

source, *flags = sys.argv[1:]
compiler = ["muxopt-c++", f"-I{ROOT}/test/Inputs", "-fverify-intermediate-code"]
SETTINGS = [
    "-O2",
    "-Os -fmux-policy=hinted",
    "-O3 -funpredictable-branches",
    "-O2 -fmux-stress=branch -fmux-skip-masked",
    "-O2 -fmux-stress=random",
]
with tempfile.TemporaryDirectory() as home:
    program = str(Path(home, "program"))
    run([*compiler, "-O0", source, *flags, "-o", program])
    expected = run([program])
    assert expected, "the program prints nothing"
    for setting in SETTINGS:
        run([*compiler, *setting.split(), source, *flags, "-o", program])
        assert run([program]) == expected, setting
    apx.main([*compiler, "-O2", "-funpredictable-branches", source, *flags, "-o", program])
    assert run([program]) == expected, "cfcmov"
