"""Makes each copy of an adaptive loop count its iterations, in `Iterations`.

count-copies.py < IR > IR

An iteration is known by its load of an i32, and a copy by the name of its block.
"""

import re
import sys

COPIES = {"other": 1, "probe": 2, "short": 3}

for function in re.split(r"(?m)^(?=define )", sys.stdin.read()):
    copy = 0
    for number, line in enumerate(function.splitlines()):
        if label := re.match(r"([\w.]+):", line):
            copy = max((n for name, n in COPIES.items() if name in label[1]), default=0)
        print(line)
        if "adapt.dispatch" in function and " = load i32" in line:
            counter = f"getelementptr (i64, ptr @Iterations, i64 {copy})"
            print(f"  %count{number} = atomicrmw add ptr {counter}, i64 1 monotonic")
