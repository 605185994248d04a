"""layers.py ROOT FOLDER...: no folder includes a header of one listed after it."""

import re
import sys
from pathlib import Path

root, *layers = sys.argv[1:]
for index, layer in enumerate(layers):
    files = [f for top in ("lib", "include/muxopt") for f in Path(root, top, layer).rglob("*.*")]
    assert files, layer
    for file in files:
        for used in re.findall(r'#include "muxopt/(\w+)/', file.read_text()):
            assert used in layers[: index + 1], f"{file} includes a header of {used}"
