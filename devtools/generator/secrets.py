"""Functions that use a secret only through a mask. They run against
test/fuzz/Secrets.h, and carry no hint.

Each has one mask, so that a leak that stock LLVM makes cannot hide another.
"""

from collections.abc import Iterable

from . import masks
from .dice import Dice, function

PARAMETERS = (
    "const Table &t, const U64 *p, U64 *out, U64 a, U64 b, U64 secret, U64 count, bool flag"
)
# Every function here must draw a report.
LEAKY = f"""\
#include "Secrets.h"
U64 jumps({PARAMETERS}) {{ if (secret == 77) opaque(); return a; }}
U64 indexes({PARAMETERS}) {{ return p[secret & 7]; }}
Subject *const Subjects[] = {{jumps, indexes, nullptr}};
"""


class SecretWriter(Dice):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.width = self.pick([*masks.WIDTHS, "U32", "U64", "U64", "U64"])
        self.table = self.pick(["t.Words", "t.Words", "p"])

    def word(self) -> str:
        return f"{self.table}[{self.random.randrange(8)}]"

    def work(self) -> str:
        """Sets `x` to a public value, which a branch could skip or a guard could load."""
        forms = [
            f"{self.word()};",
            f"{self.word()} >> 3;",
            f"{self.word()} * a + b;",
            f"a / (b | 1) + {self.word()};",
            f"a * b; {self.churn('x', 5)}",
            f"{self.word()} * {self.word()}; {self.churn('x', 3)} x = x * {self.word()} + b;",
            f"{self.word()} + r; {self.churn('x', self.random.randint(2, 12))}",
        ]
        return f"U64 x = {self.pick(forms)}"

    def use(self, other: str = "") -> str:
        return masks.use(
            self, self.width, "m", "x", other or self.pick(["r", "r", "b", self.word()])
        )

    def mask(self, public: str) -> str:
        return f"const {self.width} m = {masks.make(self, self.width, 'secret', public)};"

    def masked(self) -> str:
        """Statements that make the mask and use it."""
        mask, work = self.mask(self.pick(["77UL", "77UL", "b"])), self.work()
        loop = "for (U64 i = 0; i != count; ++i)"
        barrier = self.pick(["opaque();", '__asm__("" : "+r"(a));', '__asm__("" ::: "memory");'])
        swap = "U64 x = (out[i] ^ out[i + 8]) & m; out[i] ^= x; out[i + 8] ^= x;"
        forms = 3 * [f"{mask} {work} r = {self.use()};"] + [
            f"{work} {mask} r += {self.use()};",
            f"{barrier} {mask} {work} r += {self.use()};",
            f"{mask} {barrier} {work} r = {self.use()}; {barrier}",
            f"{mask} {work} out[0] = {self.use('out[0]')};",
            f"{mask} {work} out[0] = {self.use()}; x *= b; out[1] = {self.use()};",
            f"{mask} {loop} {{ U64 x = r * p[i] * r; r = {self.use('r')}; }}",
            f"{mask} {loop} {{ {work} out[i] = {self.use('out[i]')}; }}",
            f"{mask} {loop} {{ {swap} }}",
            f"{loop} {{ {self.mask('i')} U64 x = {self.table}[i]; r |= x & m; }}",
            f"{loop} {{ {self.mask('p[i]')} {work} r = {self.use()}; secret >>= 1; }}",
            f"{mask} {work} r = flag ? {self.use()} : b;",
            f"{mask} {work} r = a < b ? r * b : {self.use()};",
            f"{mask} if (flag) {{ {work} r += {self.use()}; }}",
            f"{mask} U64 x = flag ? {self.word()} * a : b / (a | 1); r = {self.use()};",
            f"{mask} {loop} {{ {work} r = p[i] & 1 ? {self.use()} : r + 1; }}",
            f"{loop} {{ b += p[i]; {self.mask('r')} r += 1 + (m & 2); }} r += b;",
            f"U64 best = 0; {loop} {{ {mask} if (p[i] > p[best]) best = i; r += best & m; }}",
            f"{mask} {work} if (flag) {{ r = {self.use()}; opaque(); }} else {{ opaque(); r *= x; }}",
        ]
        return self.pick(forms)

    def write(self, name: str) -> str:
        return function(f"U64 {name}({PARAMETERS})", "U64 r = a;", self.masked(), "return r;")


def generate(seeds: Iterable[int]) -> str:
    """One source file with a function for each seed."""
    names = {seed: f"masked{seed}" for seed in seeds}
    functions = [SecretWriter(seed).write(name) for seed, name in names.items()]
    table = f"Subject *const Subjects[] = {{{', '.join(names.values())}, nullptr}};\n"
    return "\n".join(['#include "Secrets.h"', masks.HELPERS, *functions, table])
