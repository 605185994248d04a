"""Programs whose storage changes type.

The cells `m` and `n` may be one. A cell is read only as the type of its latest
object, so a store of another type to either cell makes the other unreadable.
"""

from .dice import Writer, subject

CELLS = ["m", "n"]
# Most have one size, and several have one type in the IR too.
TYPES = 2 * ["U64", "long long", "double"] + ["U32", "float", "Job", "Ticket"]
# The type that each cell surely holds.
Held = dict[str, str]


class RetypedWriter(Writer):
    HELPERS = """\
#include <new>
struct Job { U64 Id; Job(U64 v) : Id(v) {} operator U64() const { return Id; } };
struct Ticket { long long Id; Ticket(U64 v) : Id(v) {} operator U64() const { return Id; } };
template <class T> T &at(void *cell) { return *__builtin_launder((T *)cell); }
// An allocator that threads its list through the cells that it is given back.
struct Pool {
  struct Link { Link *Next; } *Spare = nullptr;
  void give(void *cell) { Spare = new (cell) Link{Spare}; }
  void *take() { Link *first = Spare; Spare = first->Next; return first; }
};
"""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.held: Held = dict.fromkeys(CELLS, self.pick(["U64", "long long", "double"]))

    def test(self) -> str:
        return self.hint(self.pick(["Valid & 1", "Valid & 2", "Valid & 4", "a < b", "b & 1"]))

    def load(self) -> str:
        if not self.held:
            return "b"
        cell = self.pick(self.held)
        text = f"at<{self.held[cell]}>({cell})"
        return f"bits({text})" if self.held[cell] in ("double", "float") else f"(U64){text}"

    def store(self, cell: str = "", kind: str = "") -> str:
        cell, kind = cell or self.pick(CELLS), kind or self.pick(TYPES)
        value = self.pick(["a", "b", "a + b", "a * b", "42UL"])
        forms = 4 * ["new ({0}) {1}({2});"]
        if kind not in ("U32", "float"):
            forms.append("{{ Pool pool; pool.give({0}); new (pool.take()) {1}({2}); }}")
        if self.held.get(cell) == kind:
            forms += 3 * ["at<{1}>({0}) = {2};"]
        self.held = {c: t for c, t in self.held.items() if t == kind} | {cell: kind}
        return self.pick(forms).format(cell, kind, value)

    def late_use(self) -> str:
        """A value that is read before the change, and needed only after it."""
        start = f"U64 old = {self.load()}; {self.store()}"
        ends = [f"a += {self.test()} ? old : b;", f"if {self.test()} return old;"]
        ends += [f"b = {self.test()} ? old * a + 1 : b;"]
        ends += [f"{self.churn('a', 18)} a = a > 3 ? a ^ old : a * old;"]
        return f"{{ {start} {self.pick(ends)} }}"

    def early_store(self) -> str:
        """A store of a mux, which could wait for a later mux on the same test."""
        test, cell = self.test(), self.pick(CELLS)
        self.held = {cell: "U64"}
        first = f"new ({cell}) U64({test} ? 9 : a);"
        return f"{first} {self.store()} b += {test} ? a : {self.load()} * b;"

    def held_value(self) -> str:
        """A write-back, which is needed because the cell has changed since."""
        if not self.held:
            return self.store()
        cell = self.pick(self.held)
        kind = self.held[cell]
        between = self.store()
        self.held = {cell: kind}
        again = f"new ({cell}) {kind}({self.test()} ? ({kind})a : old);"
        return f"{{ {kind} old = at<{kind}>({cell}); {between} {again} }}"

    def arm(self, depth: int) -> str:
        if depth and self.random.random() < 0.6:
            return self.arms(depth - 1)
        cells = self.random.sample(CELLS, self.random.choice([1, 2, 2, 2]))
        kinds = self.random.choice([TYPES, ["U64", "U64", "long long"], ["U64", "long long"]])
        return " ".join(self.store(cell, self.pick(kinds)) for cell in cells)

    def arms(self, depth: int = 1) -> str:
        """Arms that store to the same cells, in their own orders and types."""
        before = self.held
        first = self.arm(depth)
        after, self.held = self.held, before
        second = self.arm(depth)
        self.held = {c: t for c, t in self.held.items() if after.get(c) == t}
        return f"if {self.test()} {{ {first} }} else {{ {second} }}"

    def statement(self) -> str:
        return self.one_of(
            (5, self.late_use),
            (5, self.arms),
            (1, self.early_store),
            (1, self.held_value),
            (1, lambda: f"a ^= {self.test()} ? {self.load()} : b;"),
        )

    def write(self, name: str) -> str:
        return subject(
            name,
            "void *m, void *n, U32 Valid, U64 a, U64 b",
            "W.Cells[0], W.Cells[1], Valid, W.Inputs[0], W.Inputs[1]",
            self.several(self.statement, 1, 2),
            f"return a + 3 * b + {self.load()};",
        )
