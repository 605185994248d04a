"""Huge functions: the plugin must not overflow its stack, and should take time
and memory in proportion."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from .common import PLUGIN, Failure, print_table

HEAD = "define i32 @f(ptr %p, ptr %q, i32 %v0) {\nb0:"
STACK_KB = 1024


def _test(n: int) -> str:
    return (
        f"%a{n} = getelementptr i32, ptr %p, i64 {n}\n"
        f"%x{n} = load i32, ptr %a{n}\n%c{n} = icmp slt i32 %x{n}, %v{n}"
    )


def _triangles(size: int) -> Iterator[str]:
    for n in range(size):
        yield f"{_test(n)}\nbr i1 %c{n}, label %t{n}, label %b{n + 1}"
        yield f"t{n}:\nstore i32 %v{n}, ptr %q\nbr label %b{n + 1}"
        yield f"b{n + 1}:\n%v{n + 1} = phi i32 [%x{n}, %t{n}], [%v{n}, %b{n}]"
    yield f"ret i32 %v{size}"


def _selects(size: int) -> Iterator[str]:
    for n in range(size):
        yield f"{_test(n)}\n%m{n} = mul i32 %x{n}, 3"
        yield f"%v{n + 1} = select i1 %c{n}, i32 %m{n}, i32 %v{n}\nstore i32 %v{n + 1}, ptr %a{n}"
    yield f"ret i32 %v{size}"


def _nested_branches(size: int) -> Iterator[str]:
    for n in range(size):
        yield f"{_test(n)}\n%v{n + 1} = add i32 %v{n}, %x{n}"
        yield f"br i1 %c{n}, label %b{n + 1}, label %j{n}\nb{n + 1}:"
    yield f"br label %j{size}\nj{size}:\n%r{size} = add i32 %v{size}, 1"
    for n in reversed(range(size)):
        yield f"br label %j{n}\nj{n}:\n%r{n} = phi i32 [%r{n + 1}, %j{n + 1}], [%x{n}, %b{n}]"
    yield "ret i32 %r0"


def _priority_chain(size: int) -> Iterator[str]:
    for n in range(size):
        yield f"{_test(n)}\n%v{n + 1} = add i32 %v{n}, 1"
        yield f"br i1 %c{n}, label %join, label %b{n + 1}\nb{n + 1}:"
    inputs = "".join(f"[%x{n}, %b{n}], " for n in range(size))
    yield f"br label %join\njoin:\n%r = phi i32 {inputs}[0, %b{size}]\nret i32 %r"


def _nested_selects(size: int) -> Iterator[str]:
    for n in range(size):
        yield f"%c{n} = icmp eq i32 %v0, {n}\n%v{n + 1} = select i1 %c{n}, i32 {n}, i32 %v{n}"
    yield f"ret i32 %v{size}"


def _cursor(size: int) -> Iterator[str]:
    yield "%p0 = load ptr, ptr %q"
    for n in range(size):
        yield f"%x{n} = load i32, ptr %p{n}\n%c{n} = icmp eq i32 %x{n}, %v0"
        yield f"%s{n} = select i1 %c{n}, i32 {n}, i32 %x{n}\nstore i32 %s{n}, ptr %p{n}"
        yield f"%p{n + 1} = getelementptr i32, ptr %p{n}, i64 1"
    yield "ret i32 0"


def _long_loop(size: int) -> Iterator[str]:
    """A loop whose cursor takes many steps of unknown length."""
    yield f"br label %loop\nloop:\n%p0 = phi ptr [%p, %b0], [%p{size}, %next]"
    for n in range(size):
        yield f"store i32 1, ptr %p{n}\n%p{n + 1} = getelementptr i32, ptr %p{n}, i32 %v0"
    yield "%x = load i32, ptr %q\n%c = icmp eq i32 %x, 0\nbr i1 %c, label %then, label %next"
    yield "then:\n%y = load i32, ptr %p\nbr label %next"
    yield "next:\n%r = phi i32 [%y, %then], [%x, %loop]\n%done = icmp eq i32 %r, 1"
    yield "br i1 %done, label %end, label %loop\nend:\nret i32 %r"


def _interpreter(size: int) -> Iterator[str]:
    cases = " ".join(f"i32 {n}, label %h{n}" for n in range(size))
    yield f"switch i32 %v0, label %join [{cases}]"
    for n in range(size):
        yield f"h{n}:\n%x{n} = load i32, ptr %p\n%c{n} = icmp eq i32 %x{n}, {n}"
        yield f"br i1 %c{n}, label %t{n}, label %join\nt{n}:\nbr label %join"
    inputs = "".join(f"[%x{n}, %h{n}], [{n}, %t{n}], " for n in range(size))
    yield f"join:\n%r = phi i32 {inputs}[0, %b0]\nret i32 %r"


def _netlist(size: int) -> Iterator[str]:
    """One branch around registers, each with an enable, that also read one wide array."""
    yield "%on = icmp ne i32 %v0, 0\nbr i1 %on, label %b1, label %end\nb1:"
    yield "%v1 = load i32, ptr %q"
    for n in range(1, size):
        yield f"{_test(n)}\n%v{n + 1} = add i32 %x{n}, 1"
        if n % 4 == 0:
            yield f"%i{n} = urem i32 %x{n}, {size}\n%j{n} = zext i32 %i{n} to i64"
            yield f"%e{n} = getelementptr i32, ptr %p, i64 %j{n}\n%y{n} = load i32, ptr %e{n}"
        yield f"br i1 %c{n}, label %t{n}, label %b{n + 1}"
        yield f"t{n}:\nstore i32 %v{n}, ptr %a{n}\nbr label %b{n + 1}\nb{n + 1}:"
    yield "br label %end\nend:\nret i32 0"


# Each shape, and how many times fewer muxes it gets.
SHAPES: dict[str, tuple[Callable[[int], Iterator[str]], int]] = {
    "branches in a row": (_triangles, 1),
    "selects in a row": (_selects, 1),
    "a moving cursor": (_cursor, 1),
    "a long loop": (_long_loop, 1),
    "a netlist": (_netlist, 1),
    "an interpreter": (_interpreter, 10),
    "nested branches": (_nested_branches, 10),
    "priority chain": (_priority_chain, 10),
    "nested selects": (_nested_selects, 10),
}
MODES = ["policy=auto", "stress=flatten", "stress=branch", "skip-idle"]


def _opt(module: Path, parameters: str) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one run, on a small stack."""
    command = ["opt-22", f"-load-pass-plugin={PLUGIN}", "-mtriple=x86_64", "-disable-output"]
    command += [f"-passes=muxopt<{parameters}>", str(module)]
    limited = ["sh", "-c", f'ulimit -s {STACK_KB} && exec "$@"', "sh", *command]
    with subprocess.Popen(limited) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise Failure(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _measure(shape: str, size: int) -> tuple[float, float]:
    """What the plugin adds to opt, in its dearest mode."""
    with tempfile.TemporaryDirectory() as home:
        module = Path(home, "huge.ll")
        module.write_text("\n".join([HEAD, *SHAPES[shape][0](size), "}\n"]))
        base = _opt(module, "policy=off")
        runs = [_opt(module, mode) for mode in MODES]
    return max(run[0] for run in runs) - base[0], max(run[1] for run in runs) - base[1]


def check(_: int, size: int) -> str:
    for shape, (_maker, fewer) in SHAPES.items():
        _measure(shape, size if fewer == 1 else 10_000)
    return f"{size} muxes in a row, and 10000 nested, compile on a {STACK_KB} KiB stack"


def main(most: int) -> None:
    rows = []
    for shape, (_, fewer) in SHAPES.items():
        row = [shape]
        for size in (most // 10 // fewer, most // fewer):
            seconds, megabytes = _measure(shape, size)
            row.append(f"{size}: {seconds:.2f} s, {megabytes:.0f} MB")
        rows.append(row)
    print_table(["Shape", "Muxes: added time and memory", "Ten times as many"], rows)
