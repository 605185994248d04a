"""Small programs in which one rewrite is tempting, and a store or a load that may
alias forbids it. Large programs seldom line these up."""

from . import masks
from .dice import Writer, subject


class ShapeWriter(Writer):
    def test(self) -> str:
        return self.hint(self.pick(["which", "which", "!which", "x < y", "y & 1"]))

    def dear(self) -> str:
        x, y = self.random.sample(["x", "y", "Net.Words[3]", "Net.Words[4]"], 2)
        return f"(({x} * {y} + ({x} >> 3) - ({y} << 5)) ^ {x} * {self.random.randrange(71, 99, 2)})"

    def store_then_load(self) -> str:
        """The store would join the later mux's branch, past the load."""
        test = self.test()
        return (
            f"{{ *p = {test} ? {self.pick(['9', 'y'])} : x; U32 seen = *q;"
            f" r += ({test} ? x : y {self.pick('^+-')} seen) * seen; }}"
        )

    def load_then_store(self) -> str:
        """The load would sink into the mux's branch, past the store."""
        between = self.pick(["*q = y;", "*bytes = y;", "note(y);", "*q = y; Net.Words[0] = x;"])
        return f"{{ U32 old = *p; {between} r += {self.test()} ? old * x : y; }}"

    def narrowed_write_back(self) -> str:
        """It looks like a conditional store, but changes the upper bytes."""
        low = self.pick(["*p & 0xff", "(U16)*p", "(signed char)*p", "(short)*p", "*(U8 *)p"])
        return f"{{ U32 low = {low}; *p = {self.test()} ? {self.pick('xy')} : low; }}"

    def distant_use(self) -> str:
        """A value lies unused for long, and its memory changes meanwhile."""
        start = self.pick(["U32 old = *p;", "U32 old = x * y; *p = old;"])
        store = self.pick(["*q = mixed;", "*bytes = mixed;", "*q += 1;"])
        return (
            f"{{ {start} U32 mixed = old + x; {self.churn('mixed', 18)} {store}"
            f" r += mixed > 1000 ? mixed + old : 7; }}"
        )

    def guard_store(self, guard: int) -> str:
        """May change a guard that follows."""
        return self.pick(
            [f"bytes[{guard}] = x;", f"bytes[{guard}] = 1;", f"bytes[y & 3] = {guard};"]
        )

    def masks_around_store(self) -> str:
        """Steady guards would be tested together, before the store."""
        lines = [
            f"Net.Words[{n}] += {self.dear()} & -(U32)Net.Bits[{n}];"
            for n in range(self.random.randint(2, 3))
        ]
        at = self.random.randrange(1, len(lines))
        return " ".join([*lines[:at], self.guard_store(at), *lines[at:]])

    def enables_around_store(self) -> str:
        """Steady branches would be skipped together, before the store."""
        lines = [
            f"if (Net.Bits[{n}]) Net.Words[{n % 3}] = {self.pick(['x', 'y', 'Net.Words[4]'])};"
            for n in range(self.random.randint(4, 6))
        ]
        at = self.random.randint(1, 3)
        return " ".join([*lines[:at], self.guard_store(at), *lines[at:]])

    def crossed_stores(self) -> str:
        """Merging the arms' stores would swap two that may alias."""
        inner = f"if {self.test()} {{ *p = x; *q = y; }} else {{ *q = x + 1; *p = y * x; }}"
        return self.pick([inner, f"if {self.hint('x & 2')} {{ {inner} }} else *p = 3;"])

    def mask(self) -> str:
        width = self.pick(masks.WIDTHS)
        made = masks.make(self, width, "(U64)x", "(U64)y")
        used = masks.use(self, width, "m", self.dear(), "*p")
        return f"{{ {width} m = {made}; {self.pick(['*p =', '*q +=', 'r +='])} {used}; }}"

    def shape(self) -> str:
        return self.one_of(
            (2, self.store_then_load),
            (1, self.load_then_store),
            (2, self.narrowed_write_back),
            (1, self.distant_use),
            (3, self.masks_around_store),
            (3, self.enables_around_store),
            (1, self.crossed_stores),
            (2, self.mask),
        )

    def write(self, name: str) -> str:
        return subject(
            name,
            "U32 *p, U32 *q, U8 *bytes, Netlist &Net, bool which, U32 x, U32 y",
            "W.P, W.Q, Valid & 1 ? W.Bytes : Net.Bits, Net, Valid & 2, W.Inputs[0], W.Inputs[1]",
            "U64 r = 0;",
            self.several(self.shape, 1, 2),
            "return r;",
        )
