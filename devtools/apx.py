"""Runs APX `cfcmov` code on any x86-64, by expanding it in the assembly.

As a command, it stands in for a compiler that builds one source file:

    python3 -m devtools.apx COMPILER [FLAG...] SOURCE -o PROGRAM

A cfcmov leaves the flags alone, touches no memory when its condition is false,
and clears the upper bits of a register that it writes, even in the 16-bit form.
"""

import re
import sys
import tempfile
from pathlib import Path

from .common import Failure, run

CFCMOV = re.compile(r"^[ \t]*cfcmov(\w+)([wlq])[ \t]+([^#\n]*).*$", re.MULTILINE)
# Follows each expansion.
EXPANDED = "# was cfcmov"


def _as_32_bits(register: str) -> str:
    numbered = re.fullmatch(r"(%r\d+)[wd]?", register)
    return f"{numbered[1]}d" if numbered else f"%e{register[-2:]}"


def _move(size: str, source: str, target: str) -> str:
    if size == "w" and "(" not in target and ":" not in target:
        return f"movzwl {source}, {_as_32_bits(target)}"
    return f"mov{size} {source}, {target}"


def _expand(found: re.Match[str]) -> str:
    condition, size, text = found.groups()
    source, *kept, target = (part.strip() for part in re.split(r",(?![^(]*\))", text))
    if kept:
        otherwise = _move(size, kept[0], target)
    elif re.fullmatch(r"%\w+", target):
        otherwise = f"movl $0, {_as_32_bits(target)}"
    else:
        otherwise = "nop"
    taken = _move(size, source, target)
    return f"\tj{condition} 901f; {otherwise}; jmp 902f; 901: {taken}; 902: {EXPANDED}"


def expand(assembly: str) -> tuple[str, int]:
    """Returns assembly without cfcmov, and how many there were."""
    return CFCMOV.subn(_expand, assembly)


def main(arguments: list[str]) -> None:
    if "-S" in arguments:
        print(run([*arguments, "-mapx-features=cf"]), end="")
        return
    at = arguments.index("-o")
    command, program = arguments[:at] + arguments[at + 2 :], arguments[at + 1]
    with tempfile.TemporaryDirectory() as home:
        assembly = Path(home, "expanded.s")
        assembly.write_text(expand(run([*command, "-mapx-features=cf", "-S", "-o-"]))[0])
        run([command[0], assembly, "-o", program])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Failure as failure:
        sys.exit(str(failure))
