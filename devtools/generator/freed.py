"""Programs that free an object while they hold a reference to it.

A program is an origin for the reference `r`, a context for the work, and the work.
The work reads `r` only where `live` is true. `kept` says beforehand whether a
free that depends on `key` will spare the object.
"""

from .dice import PARAMETERS, Writer, function, program

STATE = "const Netlist &Net, U64 key, bool kept, U32 Valid, U64 a"
ARGUMENTS = "Net, key, kept, Valid, a"
PROLOGUE = "const U64 key = W.Inputs[0]; const bool kept = isKept(key); U64 a = W.Inputs[1];"
# How `r` comes about, and how the program itself may free it.
FREE, DELETE = "__builtin_free({});", "delete {};"
MALLOC = "(Record *)__builtin_malloc(sizeof(Record))"
STRDUP = f'(Record *)__builtin_strdup("{31 * "x"}")'
ORIGINS = [
    ("Record &r = Ref;", FREE),
    ("Record &r = Ref;", DELETE),
    ("Record &r = W.Items[Valid >> 4 & 3];", ""),
    ("List list{W.Items}; Record &r = list[Valid >> 4 & 3];", ""),
    ("Record &r = List{W.Items}.front();", ""),
    ("Record &r = Valid & 16 ? Ref : *W.Items;", ""),
    ("Record &r = either(Valid & 16, Ref, lookUp(a));", ""),
    ("Record &r = lookUp(a);", ""),
    ("Record &r = asReference(W.Items);", ""),
    ("Record &r = *new Record; adopt(&r);", DELETE),
    (f"Record &r = *{MALLOC}; adopt(&r);", FREE),
    (f"auto *p = {MALLOC}; if (!p) return 0; adopt(p); Record &r = *p;", FREE),
    (f"auto *p = {STRDUP}; if (!p) return 0; adopt(p); Record &r = *p;", FREE),
]


class FreedWriter(Writer):
    HELPERS = """\
struct List {
  Record *Items;
  Record &operator[](U64 at) const { return Items[at]; }
  Record &front() const { return *Items; }
};
inline Record &asReference(Record *p) { return *p; }
inline Record &either(bool first, Record &a, Record &b) { return first ? a : b; }
inline U64 firstOf(const Record &r) { return r.A; }
inline U64 same(const U64 &field) { return field; }
inline bool poll(U64 key) { bool live = release(key); note(key); return live; }
[[gnu::noinline]] inline bool pollThrough(U64 key) { return poll(key); }
U8 Fallback = 5;
"""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.origin, self.own_free = self.random.choice(ORIGINS)
        # Expressions that refer to the object, or to another that goes with it.
        self.objects = ["r"]
        # LLVM knows no alignment of an allocation, so it reads only bytes of one early.
        self.fields = "AFFGG" if "adopt" in self.origin else "AABCDEF"

    def read(self) -> str:
        forms = 6 * ["{0}.{1}"] + ["firstOf({0})", "same({0}.B)", "({0}.{1} & 0xff)"]
        return "(U64)" + self.pick(forms).format(self.pick(self.objects), self.pick(self.fields))

    def free(self) -> str:
        forms = 2 * ["live = release(key);", "release(key); live = kept;"] + ["live = poll(key);"]
        forms += ["live = pollThrough(key);", "if (!kept) release(key); live = kept;"]
        forms += ["live = release(key); if (Valid & 32) note(a);"]
        if self.own_free:
            forms += 3 * [f"if (!kept) {self.own_free.format('&r')} live = kept;"]
        return self.pick(forms)

    def guard(self, *others: str) -> str:
        other = self.pick(others or ["", "", "", "Valid & 1", "a > 9"])
        forms = ["live && {}", "{} && live"] if other else ["live"]
        return self.hint(self.pick(forms).format(other))

    def use(self, guard: str) -> str:
        forms = ["a = {g} ? {x} : a;", "a += {g} ? {x} : 0;", "if ({g}) a += {x};"]
        forms += ["a ^= {g} && {x} > 3;", "if ({g} && {x} > 3) note({x});"]
        forms += ["a = {g} ? (Valid & 2 ? {x} : {y}) : 4;", "a *= {g} ? {x} + {y} : 3;"]
        forms += ["if ({g}) a = {x} < a ? {x} : a;", "if ({g}) r.C = a;"]
        forms += ["{{ const U64 other = 5; a += *({g} ? &r.A : &other); }}"]
        forms += 2 * ["a += *({g} ? &r.F : &Fallback);"]
        return self.pick(forms).format(g=guard, x=self.read(), y=self.read())

    def loop(self, body: str) -> str:
        return f"for (U32 i = 0, n = (Valid >> 8) % 13; i != n; ++i) {{ {body} }}"

    def later_use(self) -> str:
        return self.one_of(
            (3, lambda: self.use(self.guard())),
            (2, lambda: self.loop(self.use(self.guard("!Net.Bits[i]", "Valid >> i & 1", "")))),
        )

    def work(self) -> str:
        def straight() -> str:
            return f"{self.free()} {self.several(self.later_use, 1, 2)}"

        def freed_in_loop() -> str:
            steps = [self.use(self.guard()), "live = release(key + 2 * i);"]
            self.random.shuffle(steps)
            return self.loop(" ".join(steps))

        def read_before() -> str:
            return (
                f"U64 old = {self.read()} * 3; {self.free()} a += {self.hint('a & 1')} ? old : 0;"
            )

        def in_lambda() -> str:
            capture = self.pick(["&", "&, Valid"])
            use = f"auto use = [{capture}](bool live) {{ {self.later_use()} }};"
            return f"{use} {self.free()} use(live);"

        first = self.pick(["", "", f"a += {self.read()};", "r.B = a;"])
        rest = self.one_of((6, straight), (2, freed_in_loop), (1, read_before), (1, in_lambda))
        return f"bool live = true; {first} {rest} return a;"

    def write(self, name: str) -> str:
        def called(helper: str, call: str) -> str:
            return helper + program(name, PROLOGUE, self.origin, f"return {call};")

        def direct() -> str:
            return program(name, PROLOGUE, self.origin, self.work())

        def helper() -> str:
            how = self.pick(
                ["static", "static", "[[gnu::always_inline]] inline", "[[gnu::noinline]]"]
            )
            text = function(f"{how} U64 {name}Help(Record &r, {STATE})", self.work())
            return called(text, f"{name}Help(r, {ARGUMENTS})")

        def selected() -> str:
            self.objects = ["(Valid & 64 ? r : s)", "(Valid & 64 ? s : r)", "s"]
            # Only release() frees both.
            self.own_free = ""
            how = self.pick(["static", "[[gnu::noinline]]"])
            text = function(f"{how} U64 {name}Help(Record &r, Record &s, {STATE})", self.work())
            return called(text, f"{name}Help(r, W.Items[1], {ARGUMENTS})")

        def member() -> str:
            how = self.pick(["inline", "inline", "[[gnu::noinline]]"])
            head = f"template <> {how} U64 Record::run<struct {name}Tag>({STATE})"
            text = f"struct {name}Tag;\n" + function(head, "Record &r = *this;", self.work())
            return called(text, f"r.run<{name}Tag>({ARGUMENTS})")

        def closure() -> str:
            how = self.pick(["", "", "__attribute__((noinline))"])
            return called("", f"[&]() {how} -> U64 {{ {self.work()} }}()")

        def nested() -> str:
            inner = function(f"static U64 {name}Inner(Record &r, {STATE})", self.work())
            lines = [PROLOGUE, self.origin, f"return {name}Inner(r, {ARGUMENTS});"]
            outer = function(f"static U64 {name}Outer({PARAMETERS})", *lines)
            return inner + outer + program(name, f"return {name}Outer(W, Valid, Ref, Net) + 1;")

        return self.one_of(
            (4, direct), (4, helper), (2, selected), (2, member), (2, closure), (1, nested)
        )
