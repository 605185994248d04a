"""Counts the conditional jumps of functions, in assembly or a disassembly.

jumps.py SOURCE < ASSEMBLY    checks each `JUMPS name <= N` or `>= N` in SOURCE
jumps.py < ASSEMBLY           prints `name: jumps` or `name: flat` for each
"""

import re
import sys
from pathlib import Path

parts = re.split(r"^(?:[0-9a-f]+ <)?([A-Za-z_][\w.]*)>?:.*$", sys.stdin.read(), flags=re.MULTILINE)
JUMP = r"\t(?:j(?!mp)[a-z]+\t|jmpq?\t\*)"
counts = {
    name: len(re.findall(JUMP, body)) for name, body in zip(parts[1::2], parts[2::2], strict=True)
}

if len(sys.argv) == 1:
    for name, count in counts.items():
        print(f"{name}: {'jumps' if count else 'flat'}")
    sys.exit(not counts)

bounds = re.findall(r"JUMPS (\w+) ([<>])= (\d+)", Path(sys.argv[1]).read_text())
wrong = [
    f"{name} has {counts[name]} jumps, wanted {side}= {bound}"
    for name, side, bound in bounds
    if (counts[name] > int(bound) if side == "<" else counts[name] < int(bound))
]
sys.exit("\n".join(wrong) if wrong else not bounds)
