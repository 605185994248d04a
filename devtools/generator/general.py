"""Large programs that mix every ordinary kind of mux, access and effect.

A `fact` is a piece of source text, such as "Valid & 1". The writer tracks which
facts hold, and emits an operation that could trap only where its fact does.
"""

from . import masks
from .dice import Writer, program

Facts = frozenset[str]

VARIABLES = ["a", "b", "c", "d"]
FIELDS = "ABCDEFG"
LIVE, UNSEALED, WRITABLE = "live", "unsealed", "Valid & 4"
# What may be read only under a fact. {} is any value.
GUARDED_READS = {
    "Valid & 1": ["*guarded"],
    "Valid & 2": ["**chain"],
    "Valid & 8": ["((*vector ^ v) + v)[1]"],
    "Valid & 16": ["*segment"],
    LIVE: [f"Ref.{field}" for field in FIELDS],
    "divisor != 0": ["{} / divisor", "{} % divisor"],
    "(int)divisor > 0": ["(int){} / (int)divisor"],
    "count < 32": ["(U32){} << count"],
    "(int)count < 99": ["(int)count + 1000"],
}
FACTS = [*GUARDED_READS, LIVE, LIVE, UNSEALED, WRITABLE]
PROLOGUE = """\
U64 a = W.Inputs[0], b = W.Inputs[1];
  U32 c = W.Inputs[2], d = W.Inputs[3];
  const U32 divisor = a >> 32, count = b % 3 ? b % 64 : b;
  double x = W.Reals[0], y = W.Reals[1];
  U32 *p = W.P, *q = W.Q, *member = W.Member, *locked = W.Locked, *sealable = W.Sealable;
  U8 *bytes = W.Bytes;
  Record *s = W.S, *t = W.T;
  auto guarded = W.Guarded; auto chain = W.Chain; auto vector = W.Vector;
  auto segment = W.Segment; auto device = W.Device;
  Quad v = {c, d, 1, 2};
  U128 wide = a;
  bool live = true, unsealed = true;"""
RESULT = "a + 3 * b + 5 * c + 7 * d + bits(x) + 9 * bits(y) + v[0] + v[3] + (wide >> 60)"


class GeneralWriter(Writer):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.flags = 0

    def place(self, facts: Facts) -> str:
        """Memory that may be written."""
        index, field = self.random.randrange(3), self.pick(FIELDS)
        places = [f"p[{index}]", f"q[{index}]", f"bytes[{index}]", "p[0]", "q[0]"]
        places += [f"s->{field}", f"t->{field}", f"p[{self.pick(VARIABLES)} & 3]", "*member"]
        allowed = {WRITABLE: "*locked", UNSEALED: "*sealable", LIVE: f"Ref.{field}"}
        return self.pick(places + 4 * [allowed[f] for f in allowed if f in facts])

    def leaf(self, facts: Facts) -> str:
        risky = [read for f in sorted(facts) for read in GUARDED_READS.get(f, [])]
        if risky and self.random.random() < 0.6:
            return f"(U64)({self.pick(risky).format(self.pick(VARIABLES))})"
        plain = [*VARIABLES, "*locked", self.pick(["0", "1", "255", "~0UL"])]
        return f"(U64){self.pick(plain + 3 * [self.place(facts)])}"

    def value(self, facts: Facts, depth: int = 2) -> str:
        def sub(known: Facts = facts) -> str:
            return self.value(known, depth - 1)

        def choice() -> str:
            test, known = self.condition(facts, depth - 1)
            return f"({test} ? {sub(known)} : {sub()})"

        def mask() -> str:
            bit = f"(U64)!!{self.condition(facts, 0)[0]}"
            return self.pick([f"({sub()} & -{bit})", f"({sub()} | ({bit} - 1))"])

        def idiom() -> str:
            width = self.pick(masks.WIDTHS)
            made = masks.make(self, width, f"(U64){self.pick(VARIABLES)}", self.leaf(facts))
            return masks.use(self, width, made, sub(), self.leaf(facts))

        if depth <= 0:
            return self.leaf(facts)
        return self.one_of(
            (8, lambda: self.leaf(facts)),
            (8, lambda: f"({sub()} {self.pick('+-*^&|')} {sub()})"),
            (2, lambda: f"({sub()} >> {self.random.randrange(40)})"),
            (2, lambda: f"(U64)({self.pick(['U8', 'short', 'U32'])}){sub()}"),
            (8, choice),
            (2, mask),
            (1, idiom),
        )

    def condition(self, facts: Facts, depth: int = 1) -> tuple[str, Facts]:
        """A test, and the facts that hold where it is true."""
        roll = self.random.random()
        if depth > 0 and roll < 0.3:
            left, known = self.condition(facts, depth - 1)
            if roll < 0.2:
                right, known = self.condition(known, depth - 1)
                return self.hint(f"{left} && {right}"), known
            return self.hint(f"{left} || {self.condition(facts, depth - 1)[0]}"), facts
        if roll < 0.55:
            fact = self.pick(FACTS)
            return self.hint(fact), facts | {fact}
        if roll < 0.72 and self.flags:
            return f"({self.pick(['', '!'])}flag{self.random.randrange(self.flags)})", facts
        relation = self.pick(["<", "<=", ">", "==", "!="])
        if roll < 0.78:
            return self.hint(f"x {relation} {self.pick(['y', '0.0'])}"), facts
        left, right = self.value(facts, depth), self.leaf(facts)
        return self.hint(self.pick([f"{left} {relation} {right}", f"{left} & 1"])), facts

    def simple(self, facts: Facts) -> str:
        """A statement that holds no other."""
        test, known = self.condition(facts, 0)
        place, variable = self.place(facts), self.pick(VARIABLES)
        held = self.pick(["p[0]", "q[1]", "s->A", "t->C", "bytes[1]"])
        between = self.pick(["", f"{place} = {variable};", f"d += {place};"])
        return self.one_of(
            (6, lambda: f"{variable} {self.pick(['=', '+=', '^='])} {self.value(facts)};"),
            (6, lambda: f"{place} {self.pick(['=', '+='])} {self.value(facts)};"),
            (2, lambda: f"{held} = {test} ? {self.value(known, 1)} : {held};"),
            (2, lambda: f"{{ auto old = {held}; {between} {held} = {test} ? {variable} : old; }}"),
            (1, lambda: f"x = {test} ? {self.pick(['-y', 'x * y', 'y', '-0.0'])} : x;"),
            (1, lambda: f"y = {test} ? x {self.pick('+-/')} y : (float)y;"),
            (1, lambda: f"v = {test} ? v + (U32){variable} : v >> 1;"),
            (1, lambda: f"wide = {test} ? wide * {self.leaf(known)} : ~wide;"),
            (1, lambda: self.pick(["*s = *t;", "__builtin_memset(p, 7, 12);"])),
        )

    def signal(self) -> str:
        bit, word = self.random.randrange(12), self.random.randrange(5)
        return self.pick(2 * [f"Net.Bits[{bit}]"] + [f"Net.Words[{word}]"])

    def gate(self, depth: int = 3) -> str:
        if depth == 0:
            return self.pick([self.signal(), self.signal(), self.pick("cd")])
        left, right = (self.gate(self.random.randrange(depth)) for _ in range(2))
        forms = ["{0} & {1}", "{0} | {1}", "{0} & -(U32){2}", "{0} * {1} + {2}"]
        forms += ["{2} ? {0} : {1}", "({0} > {1}) | {2}", "~{0} & {1} >> 1"]
        return f"(U32)({self.pick(forms).format(left, right, self.signal())})"

    def wire(self) -> str:
        """A statement as Verilator writes them."""
        target, enable = self.signal(), self.signal()
        forms = ["{0} = {2};", "{0} = {1} ? {2} : {0};", "c += {2};", "bytes[d & 3] = {2};"]
        forms += 3 * ["if ({1}) {0} = {2};"] + ["if ({1}) {{ {0} = {2}; d ^= c; }} else c += {0};"]
        return self.pick(forms).format(target, enable, self.gate())

    def effect(self, facts: Facts) -> str:
        """A statement that nothing may move past, or run on the wrong path."""
        variable = self.pick(VARIABLES)
        test = self.condition(facts, 0)[0]
        options = [
            f"note({variable});",
            f"{{ U32 seen = *device; {variable} = {test} ? seen : {variable}; }}",
            f"__atomic_fetch_add(p, {variable}, __ATOMIC_RELAXED);",
            f"if ({test}) return {variable};",
        ]
        # These calls would make the facts false.
        if LIVE not in facts:
            options += 3 * [f"live = release({variable});"]
            options.append(
                "if (live) { U64 old = Ref.A * 3; live = release(b);"
                f" {variable} += {test} ? old : 0; }}"
            )
        if UNSEALED not in facts:
            options.append(
                f"if (unsealed) {{ *sealable = c; unsealed = seal({variable});"
                " if (unsealed) *sealable = d; }"
            )
        return self.pick(options)

    def block(self, facts: Facts, depth: int, most: int = 2) -> str:
        count = self.random.randint(1, most)
        return "{ " + " ".join(self.statement(facts, depth) for _ in range(count)) + " }"

    def statement(self, facts: Facts, depth: int) -> str:
        def branch() -> str:
            test, known = self.condition(facts)
            other = self.pick(["", f" else {self.block(facts, depth - 1)}"])
            return f"if ({test}) {self.block(known, depth - 1)}{other}"

        def same_stores() -> str:
            places = [self.place(facts) for _ in range(2)]
            arms = []
            for _ in range(2):
                self.random.shuffle(places)
                arms.append(" ".join(f"{p} = {self.leaf(facts)};" for p in places))
            return f"if {self.wrapped(facts)} {{ {arms[0]} }} else {{ {arms[1]} }}"

        def switch() -> str:
            cases = [
                f"case {n}: {self.block(facts, depth - 1, 1)}" + self.pick([" break;"] * 3 + [""])
                for n in self.random.sample(range(5), 3)
            ]
            cases.append(self.pick(["", f"default: {self.block(facts, 0, 1)}"]))
            return f"switch ({self.pick(VARIABLES)} % 5) {{ {' '.join(cases)} }}"

        def loop() -> str:
            leave = self.pick(
                ["", "", f"if {self.wrapped(facts)} {self.pick(['break', 'continue'])};"]
            )
            body = f"{self.block(facts, depth - 1)} {leave} {self.block(facts, 0, 1)}"
            return f"for (U32 i = Valid >> 8 & 3; i; --i) {{ {body} }}"

        plain = [(8, lambda: self.simple(facts)), (1 + depth // 3 * 2, lambda: self.effect(facts))]
        nested = [(7, branch), (1, same_stores), (1, switch), (1, loop)]
        return self.one_of(*plain, *(nested if depth > 0 else []))

    def wrapped(self, facts: Facts) -> str:
        return f"({self.condition(facts)[0]})"

    def write(self, name: str) -> str:
        lines = []
        for _ in range(self.random.randint(4, 7)):
            if self.flags < 2:
                lines.append(f"const bool flag{self.flags} = {self.wrapped(frozenset())};")
                self.flags += 1
            lines.append(self.statement(frozenset(), 3))
        if self.random.random() < 0.3:
            lines[3:] = [self.wire() for _ in range(self.random.randint(8, 24))]
            lines.insert(self.random.randrange(3, len(lines)), self.effect(frozenset()))
        return program(name, PROLOGUE, *lines, f"return {RESULT};")
