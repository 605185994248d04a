"""Small programs that invite one of the better flat forms, often with something
that forbids it: a field that is not there, an array that changes, a total that
is a signalling NaN, or calls that differ."""

from .dice import ROLLED, Writer, subject


class FormWriter(Writer):
    HELPERS = """\
struct Block { U64 Words[12]; };
Node Inner[2] = {{1, {2, 3, 4}, 5, 6}, {1, {7, 8, 9}, 10, 11}};
[[gnu::noinline]] U64 poke(U32 *at, U32 value) noexcept { return note(*at += value); }
[[gnu::noinline]] U64 peek(U32 *at, U32 value) noexcept { return note(*at ^ value); }
// The word before this one faults.
inline U32 *startOfPage(U32 *p) { return (U32 *)((U64)p & -4096); }
inline bool isSignalling(double x) { return __builtin_bit_cast(U64, x) << 1 >> 52 == 0xffe && x != x; }
"""

    def test(self) -> str:
        return self.hint(self.pick(["x < y", "x & 1", "y & 2", "Valid & 64", "a > x"]))

    def fields(self) -> str:
        """A field between two that were read, or one beyond them."""
        use = self.pick(["a += {} ? {} : 3;", "if {} a ^= {} * 3;", "a = {} ? {} + x : a;"])
        forms = [
            "a += n->Kind + n->Keys[2];" + use.format(self.test(), "n->Keys[1]"),
            "a += n->Kind + n->Keys[2];" + use.format(self.hint("n->Kind"), "n->Children"),
            "a += edge[1] + edge[3];" + use.format(self.hint("Valid & 8"), "edge[0]"),
            "{ a += items->A + items->F; bool live = release(x);"
            + use.format(self.hint("live"), "items->C")
            + "return a; }",
        ]
        return self.pick(forms)

    def walk(self) -> str:
        """A loop that reads some fields of each node before it gets there."""
        loop = f"{ROLLED} for (U32 i = 0;; ++i)"
        inner, live = self.hint("m->Kind"), self.hint("live")
        forms = [
            f"Node *m = {first}; a += m->Kind {here}; {loop} {{ a += {inner} ? m->Children : x;"
            f" if (i == count) break; m = {then}; a += m->Kind {there}; }}"
            for first, here, then, there in [
                ("n", "", "Inner + (a & 1)", "+ m->Weight"),
                ("Inner + (a & 1)", "+ m->Weight", "nodes[a & 1]", ""),
            ]
        ]
        forms.append(
            f"bool live = true; Record *r = items; a += r->A + r->F; {loop} {{"
            f" a += {live} ? r->C : x; if (!live || i == count) return a;"
            " r = items + (a & 3); a += r->A + r->F; live = release(a); }"
        )
        forms += [
            f"{loop} {{ Node *m = nodes[a & 1]; a += m->Kind + m->Keys[2];"
            f" a += *({test} ? &m->{one} : &m->Keys[0]); if (i == count) break; }}"
            for test, one in [(inner, "Children"), (self.test(), "Keys[1]")]
        ]
        return f"{{ {self.pick(forms)} }}"

    def search(self) -> str:
        """The best element so far, of an array that the loop may write."""
        index = self.pick(["int", "U32", "U64", "long"])
        at = self.pick(
            3 * ["p[{}]"]
            + ["p[{} ^ 1]", "p[{} ^ (y & 3)]", "p[3 - {}]", "items[{}].C", "reals[{}]"]
        )
        better = self.hint(f"{at.format('i')} {self.pick(['<', '>', '>='])} {at.format('best')}")
        update = self.pick(4 * ["best = i;"] + ["best = i - 1;", "{ best = i; a += i; }"])
        other = self.pick(4 * [""] + ["q[i] += x;", "*bytes = i;", "poke(q + 1, y);", "*q = ~*q;"])
        start, test = self.random.choice(
            4 * [("x & 1", better)] + [("Valid & 8 ? 0 : 8", f"((Valid & 8) && {better})")]
        )
        return (
            f"{{ {index} best = {start}; {self.pick(['', ROLLED])}"
            f" for ({index} i = 1; i <= ({index})count; ++i)"
            f" {{ if {test} {update} {other} }} a += best; }}"
        )

    def total(self) -> str:
        """A running total, whose sign of zero and kind of NaN count."""
        start = self.pick(["0.0", "-0.0", "1.5", "z * 2", "z", '__builtin_nans("")', "odd"])
        steps = ["t += {0};", "t -= {0};", "t *= {0};", "t /= {0};", "t = {0} - t;", "t = {0} + t;"]
        steps += ["t += {0} * z;", "t -= {0} * 2;", "t += {0} * -0.5;", "{{ t += {0}; t *= z; }}"]
        steps += ["if (y >> i & 1) t += {0};", "t = (y >> i & 1 ? t : 2) + {0};"]
        test = self.hint(self.pick(["x >> i & 1", "!(x >> i & 1)", "reals[i] > z"]))
        step = self.pick(steps).format("reals[i]")
        return (
            f"{{ double t = {start}; for (U32 i = 0; i <= count; ++i) if {test} {{ {step} }}"
            " a += bits(t) + isSignalling(t); }"
        )

    def call(self, callee: str) -> str:
        place, value = self.pick(["p", "q", "p + 2"]), self.pick(["x", "y", "x * y", "7", "*q"])
        block = self.pick(["*items", "items[2]", "items[x & 3]"])
        side, either = self.pick("01"), self.pick(["poke", "peek"])
        return callee.format(place=place, value=value, block=block, side=side, either=either)

    def calls(self) -> str:
        """Arms that make the same calls or copies, or nearly."""
        callees = ["poke({place}, {value});", "a += poke({place}, {value}) >> {side};"]
        callees += ["a ^= {either}({place}, {value});", "note({value});", "items[1] = {block};"]
        callees += ["blocks[2] = blocks[{side}];", "__builtin_memset(bytes, {value}, 3);"]
        around = 6 * [""] + ["*p = y;", "a += *q;", "q[1] ^= x;", "a += x / (y | 1);"]
        around += ["if (x & 8) note(y);", "*(volatile U32 *)q = x;"]
        usual = self.random.choices(callees, k=self.random.choice([1, 1, 2]))

        def arm() -> str:
            made = self.random.choice(8 * [usual] + [usual[1:], self.random.sample(callees, 1)])
            calls = " ".join(f"{self.call(callee)} {self.pick(around)}" for callee in made)
            return f"{{ {self.pick(around)} {calls} }}"

        forms = 2 * [f"if {self.test()} {arm()} else {arm()}"]
        forms += [f"if {self.test()} {arm()} else if {self.test()} {arm()} else {arm()}"]
        forms += [f"if {self.test()} {{ if {self.test()} {arm()} else {arm()} }}"]
        forms += [
            f"switch (x & 3) {{ case 0: {arm()} break; case 2: {arm()} break; default: {arm()} }}"
        ]
        return self.pick(forms)

    def strides(self) -> str:
        first, second = self.hint("bytes[at] < 0x40"), self.hint("bytes[at] < 0xc0")
        return (
            f"for (U64 at = 0; at <= count; at += {first} ? 1 : {second} ? 2 : 3) a = a * 3 + at;"
        )

    def write(self, name: str) -> str:
        shape = self.one_of(
            (2, self.fields),
            (3, self.walk),
            (4, self.search),
            (4, self.total),
            (5, self.calls),
            (1, self.strides),
        )
        setup = [
            "static Block blocks[3]; for (U32 i = 0; i != 36; ++i) blocks[i / 12].Words[i % 12] = i;",
            "const double reals[] = {W.Reals[0], W.Reals[1], -W.Reals[0], (double)(short)W.Inputs[3]};",
            "Node *const nodes[] = {W.Tree, Inner};",
        ]
        return subject(
            name,
            "U32 *p, U32 *q, U8 *bytes, U32 *edge, Record *items, Block *blocks, Node *n,"
            " Node *const *nodes, const double *reals, double z, double odd, U32 Valid,"
            " U32 count, U32 x, U32 y, U64 a",
            "W.P, W.Q, W.Bytes, Valid & 8 ? W.P : startOfPage(W.P) - 1, W.Items, blocks, W.Tree,"
            ' nodes, reals, W.Reals[1], __builtin_nans(""), Valid,'
            " 1 + (Valid >> 8) % 3, W.Inputs[0], W.Inputs[1], W.Inputs[2]",
            shape,
            "return a + blocks[2].Words[11];",
            setup=setup,
        )
