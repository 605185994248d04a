"""Functions whose muxes read the fields of one parameter. Each is written twice:
with a pointer and with a reference."""

from .dice import Writer, function

SPELLINGS = {"pointer": ("*", "s->"), "reference": ("&", "s.")}
# Marks where the parameter is used.
OBJECT = "@"
# Enough statements for a function to count as front-end bound.
LARGE = 400


class SpellingWriter(Writer):
    HELPERS = f"""\
#include "muxopt/hints.h"
struct S {{ int a[{LARGE}], b[{LARGE}], c[{LARGE}];
  long wide[{LARGE}]; char narrow[{LARGE}]; int *link; }};
int opaque(int) noexcept;
"""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        # No test or field comes twice, or LLVM might join muxes in one spelling only.
        self.tests = ["{0}", "!{0}", "e", "x == y", "{0} == 7", "{0} < {1}", "x > 100"]
        self.tests += ["{0} & 4", "end < stop", "flag", f"!{OBJECT}link", "{0} >= x"]
        self.random.shuffle(self.tests)
        self.indices = self.random.sample(range(LARGE), 32)
        # The mux is neither nested nor in a loop.
        self.is_plain = True

    def field(self) -> str:
        return f"{OBJECT}{self.pick([*3 * 'abc', 'wide', 'narrow'])}[{self.indices.pop()}]"

    def condition(self) -> str:
        return f"({self.tests.pop().format(self.field(), self.field())})"

    def test(self) -> str:
        return self.hint(self.condition())

    def value(self) -> str:
        forms = 3 * ["{0}"] + ["0", "x", "y", "{0} + 1", "{0} ^ x", "{0} + {1}", "{0} * x + {1}"]
        forms += ["({0} >> 3 & {1}) * x + y", "x * y"]
        return self.pick(forms).format(self.field(), self.field())

    def nested(self) -> str:
        self.is_plain = False
        inner = f"{self.test()} ? {self.value()} : {self.value()}"
        return f"{self.test()} ? {self.value()} : {inner}"

    def mux(self) -> str:
        return self.one_of(
            (3, lambda: f"{self.test()} ? {self.value()} : {self.value()}"),
            (1, lambda: f"{self.test()} && ({self.value()}) > y"),
            (1, self.nested),
        )

    def loop(self) -> str:
        """Its store keeps LLVM from hoisting loads, which only a reference allows."""
        self.is_plain = False
        return f"do {{ x = *list; {self.statement()} *(char *)list = 0; }} while (*++list);"

    def statement(self) -> str:
        return self.one_of(
            (3, lambda: f"r += {self.mux()};"),
            (3, lambda: f"{self.field()} = {self.mux()};"),
            (2, lambda: f"if {self.test()} r ^= {self.value()};"),
            (1, lambda: f"if {self.test()} {self.field()} = {self.value()};"),
            (1, lambda: f"r += opaque({self.mux()});"),
        )

    def write(self, name: str) -> str:
        """The functions `NAME_pointer` and `NAME_reference`."""
        wires = " ".join(f"@b[{n}] = @a[{n}] ? @c[{n}] : 0;" for n in range(LARGE))
        body = self.one_of(
            (60, self.statement),
            (20, lambda: f"{self.statement()} r += opaque(r);"),
            (10, lambda: f"r += opaque(x); {self.statement()}"),
            (20, self.loop),
            (1, lambda: f"{self.statement()} {wires}"),
        )
        return "".join(
            function(
                f'extern "C" int {name}_{spelling}'
                f"(S {declarator}s, int *e, int *end, int *stop, int *list, int x, int y, bool flag)",
                "int r = y;",
                body.replace(OBJECT, access),
                "return r;",
            )
            for spelling, (declarator, access) in SPELLINGS.items()
        )
