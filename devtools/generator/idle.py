"""Programs that evaluate a netlist many times, while little changes between calls.

Logic mostly reads the signals before those that it writes, so that it settles and
is skipped. The driver then writes inputs, intermediates, outputs and pointers.
"""

from .dice import Writer, function, program

SIGNALS = [f"m->{name}[{n}]" for n in range(8) for name in ("Bits", "Words", "Halves", "Longs")]
INPUTS = 6


class IdleWriter(Writer):
    HELPERS = """\
extern "C" void *mmap(void *, U64, int, int, int, long);
extern "C" int mprotect(void *, U64, int);
extern "C" int fesetround(int);

template <class T, U64 N> struct Array {
  T Items[N];
  T &operator[](U64 Index) { return Items[Index]; }
};
struct Part { U32 Words[4]; Part *Next; };
struct Signals {
  U8 Bits[8];
  U16 Halves[8];
  U32 Words[8];
  U64 Longs[8];
  Array<U32, 4> Small;
  Array<U8, 24> Odd;
  U32 Sums[4];
};
struct Model : Signals {
  Array<U32, 256> Large;
  Part Own, *P, *Q;
  // `Optional` is unmapped unless `IsMapped`, and `Edge` ends where it starts.
  Part *Optional;
  U32 *Edge, *Alias;
  U8 IsMapped, Below4;
  U64 Zero;
};
U32 Globals[4], Table[8];
static const U32 Constants[8] = {3, 1, 4, 1, 5, 9, 2, 6};
using Eval = U64(Model *m, Part *p, const Node *n, U32 a);

[[clang::optnone]] static U64 drive(Eval *Run, const World &W, U64 State) {
  static char *const Pages = (char *)mmap(nullptr, 8192, 3, 0x22, -1, 0);
  static Model Models[2];
  static Part Parts[3];
  auto Roll = [&](U64 Sides) {
    State = State * 6364136223846793005 + 1442695040888963407;
    return (State >> 33) % Sides;
  };
  auto Value = [&] { return Roll(3) ? Roll(3) : Roll(1 << 30); };
  mprotect(Pages + 4096, 4096, 3);
  Part *const Optional = (Part *)(Pages + 4096);
  U32 *const Edge = (U32 *)Optional - 4;
  for (U32 i = 0; i != 8; ++i)
    Globals[i % 4] = Table[i] = Edge[i % 4] = Optional->Words[i % 4] = Value();
  Optional->Next = Parts + 2;
  for (U32 i = 0; i != 3; ++i)
    Parts[i] = {{i}, &Parts[(i + 1) % 3]};
  for (Model &M : Models) {
    M = {{}, {}, {{}, Parts}, Parts, Parts + 1, Optional, Edge, Table + 7, 1, 0};
    for (U32 i = 0; i != 8; ++i)
      M.Bits[i] = Roll(2), M.Halves[i] = Value(), M.Words[i] = Value(), M.Longs[i] = Value();
  }
  Model *m = Models;
  Part *p = Parts + 2;
  U32 a = 0;
  U64 Sum = 0;
  const bool Clears = Roll(2), Rewires = Roll(4) == 0;
  for (U32 Step = 0; Step != 32; ++Step) {
    Part *const Some[] = {Parts, Parts + 1, Parts + 2, &m->Own};
    for (U32 Left = Step % 8 < 5 ? Roll(3) : 0; Left; --Left)
      switch (Roll(Rewires ? 24 : 18)) {
      case 0: case 1: case 2: m->Bits[Roll(8)] ^= 1; break;
      case 3: m->Halves[Roll(8)] = Value(); break;
      case 4: m->Words[Roll(8)] = Value(); break;
      case 5: m->Longs[Roll(8)] = Value(); break;
      case 6: case 7: ((U8 *)(Signals *)m)[Roll(sizeof(Signals))] ^= 1 << Roll(8); break;
      case 8: m->Small[Roll(4)] = Value(); break;
      case 9: m->Large[Roll(3)] = Value(); break;
      case 10: Some[Roll(4)]->Words[Roll(4)] = Value(); break;
      case 11: Globals[Roll(4)] = Value(), Table[Roll(8)] = Value(); break;
      case 12: Edge[Roll(4)] = Value(), m->Below4 = Roll(4); break;
      case 13: a = Value(); break;
      case 14: m = Models + Roll(2); break;
      case 15: if (m->IsMapped) Optional->Words[Roll(4)] = Value(); break;
      case 16:
        Models[0].IsMapped = Models[1].IsMapped = !m->IsMapped;
        mprotect(Optional, 4096, m->IsMapped ? 3 : 0);
        break;
      case 17: fesetround(Roll(4) << 10); break;
      case 18: m->P = Some[Roll(4)]; break;
      case 19: m->Q = Some[Roll(4)]; break;
      case 20: p = Some[Roll(4)]; break;
      case 21: Parts[Roll(3)].Next = Parts + Roll(3); break;
      default: m->Alias = Roll(2) ? m->Words + Roll(8) : Globals + Roll(4);
      }
    for (U32 i = 0; Clears && i != 4; ++i)
      m->Sums[i] = 0;
    Sum = Sum * 31 + Run(m, p, W.Tree, a);
    U64 Image[sizeof(Signals) / 8];
    __builtin_memcpy(Image, (Signals *)m, sizeof Image);
    for (U64 Word : Image)
      Sum = (Sum ^ Sum >> 29) * 31 + Word;
    for (U32 i = 0; i != 4; ++i)
      Sum = Sum * 31 + Globals[i] + Edge[i] * 3 + m->Large.Items[i] * 5 + Table[7] +
            Some[0]->Words[i] * 7 + Some[1]->Words[i] * 9 + Some[2]->Words[i] * 11 +
            m->Own.Words[i] * 13 + (m->IsMapped ? Optional->Words[i] : 0);
  }
  fesetround(0);
  return Sum;
}

[[clang::optnone]] static void disturb(Model *m, U32 Value) {
  m->Words[Value % 8] = Value / 8 % 2;
}

/// Returns whether \\p Count is zero.
[[clang::optnone]] static bool swapParts(Model *m, U32 Count) {
  Part *const Old = m->P;
  m->P = m->Q, m->Q = Old;
  return !Count;
}
"""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        # The signal that is being computed.
        self.level = INPUTS
        self.values = ["a"]
        # A program that used everything would seldom get past the runtime's checks.
        self.places = self.random.sample(
            [
                "m->Small[{e} & 3]", "m->Odd[{e} % 24]", "m->Large[{e} & 255]", "m->Large[{k}]",
                "m->Words[{e} & 7]", "m->P->Words[{k}]", "m->Q->Words[{e} & 3]", "p->Words[{k}]",
                "m->P->Next->Words[{k}]", "m->Own.Words[{k}]", "*m->Alias", "Globals[{k}]",
                "Table[{e} & 7]", "local[{e} & 3]", "m->Edge[{k}]", "((U8 *)m->Edge)[m->Below4]",
                "({e} & 1 ? m->P : m->Q)->Words[{k}]", "({e} & 1 ? m->Words[1] : m->Words[6])",
                "*kept", "cursor->Words[{k}]", "((U8 *)m->Words)[{k} * 7]",
            ],
            self.random.randint(1, 5),
        )  # fmt: skip

    def signal(self) -> str:
        feeds_back = self.random.random() < 0.03
        return self.pick(SIGNALS if feeds_back else SIGNALS[: self.level])

    def place(self) -> str:
        return self.pick(self.places).format(e=self.signal(), k=self.random.randrange(4))

    def leaf(self) -> str:
        rare = ["(m->IsMapped ? m->Optional->Words[{k}] : 0)", "(n->Kind ? n->Weight : n->Keys[1])"]
        rare += ["Constants[{e} & 7]", "m->Sums[{k}]", "(U64)((float)(U32){e} / 3 * 0x1p24f)"]
        rare += ["!__builtin_memcmp(m->Words, m->Small.Items, 4 + ({e} & 7))"]
        return self.one_of(
            (12, self.signal),
            (4, self.place),
            (2, lambda: self.pick(self.values)),
            (1, lambda: self.pick(rare).format(e=self.signal(), k=self.random.randrange(4))),
        )

    def value(self) -> str:
        forms = ["{0}", "{0} + {1}", "{0} ^ {1}", "{0} & {1}", "{0} * 5 + ({1} >> 1)", "{0} < {1}"]
        forms += ["{2} & 1 ? {0} : {1}", "{1} ? {0} / {1} : 0"]
        return f"({self.pick(forms).format(*(f'(U64){self.leaf()}' for _ in range(3)))})"

    def test(self) -> str:
        return self.pick(["{0} & 1", "{0}", "!{0}", "{0} == {1}"]).format(self.leaf(), self.leaf())

    def target(self) -> str:
        return self.one_of(
            (3, lambda: self.pick(SIGNALS[self.level : self.level + 2])), (1, self.place)
        )

    def block(self, depth: int) -> str:
        return f"{{ {self.several(lambda: self.statement(depth + 1), 1, 2)} }}"

    def switch(self, depth: int) -> str:
        cases = (
            f"{label}: {self.statement(depth + 1)} {self.pick(['break;', 'break;', ''])}"
            for label in self.random.sample(["case 0", "case 1", "case 2", "default"], 3)
        )
        return f"switch ({self.leaf()} & 3) {{ {' '.join(cases)} }}"

    def loop(self, depth: int) -> str:
        forms = ["m->Odd[i] = {v} + i;", "m->Sums[i & 3] += {v};", "if ({t}) break; {s}", "{s}"]
        forms += ["local[i & 3] ^= {v};", "cursor->Words[1] = {v}; cursor = m->Q;"]
        forms += ["cursor->Words[2] = {v}; disturb(m, i); cursor = m->P->Next;"]
        body = self.pick(forms).format(v=self.value(), t=self.test(), s=self.statement(depth + 2))
        return f"for (U32 i = 0, e = {self.leaf()} & 7; i != e; ++i) {{ {body} }}"

    def heavy(self) -> str:
        """A loop that is worth replaying when the driver clears its result."""
        term = self.pick([self.leaf(), "m->IsMapped ? m->Optional->Words[x & 3] : 0"])
        return (
            f"{{ U32 x = {self.value()}; for (U32 i = 24 + (x & 7); i; --i) {{"
            f" {self.churn('x', 2)} x += {term}; }}"
            f" m->Sums[{self.random.randrange(4)}] {self.pick(['=', '|='])} x; }}"
        )

    def oddity(self) -> str:
        forms = ["disturb(m, {v});", "note({v});", "if (m->IsMapped) m->Optional->Words[1] = {v};"]
        forms += ["__builtin_memmove(&m->Odd, m->Words, {e} & 15);", "m->Small = {{}};"]
        forms += ["__builtin_memset(&m->Odd, {v}, 4 + ({e} & 15));", "if ({t}) return r;"]
        forms += ["if ({t}) m->P = m->Q;", "kept = &m->P->Words[{e} & 3]; note(*kept);"]
        forms += ["if ({t}) {{ cursor = m->P; note(1); }} else {{ cursor = m->Q->Next; }}"]
        forms += ["if ({t}) note(local[{e} & 3]);", "kept = &local[{e} & 3];"]
        forms += ["__atomic_store_n(&m->Words[7], {v}, __ATOMIC_RELEASE);"]
        return self.pick(forms).format(v=self.value(), e=self.signal(), t=self.test())

    def hazard(self) -> str:
        """Code that is wrong in another order, or with a stale pointer."""
        forms = ["U64 old = {x}; {x} = {v}; {y} = old + {e};"]
        forms += ["U64 old = {x} >> 1; {x} = {v}; {y} = old + {e};"]
        forms += ["U64 old = (&{x})[m->Zero]; {x} = {v}; {y} = old + {e};"]
        forms += ["U64 t = 3; if ({t}) {x} = {v}, t = 8; {y} = t;"]
        rare = ["if (m->IsMapped) m->Optional->Next->Words[1] = {v};"]
        rare += ["((U8 *)m->Edge)[m->Below4] = {v};"]
        rare.append(
            "({e} & 1 ? m->Q : m->P) = {t} ? p : &m->Own; m->P->Words[0] = {v};"
            " {y} = m->Own.Words[0] + p->Words[0]; m->P = m->Own.Next;"
        )
        rare.append(
            "U32 own[4]; for (U32 i = 0; i != 2 + (a & 2); ++i) {{ if (swapParts(m, i))"
            " own[0] = own[1] = own[2] = own[3] = 1; m->P->Words[1] = own[m->Below4 & 3] += 2; }}"
        )
        body = self.pick(3 * forms + rare).format(
            x=self.target(), y=self.target(), v=self.value(), e=self.signal(), t=self.test()
        )
        return f"{{ {body} }}"

    def statement(self, depth: int) -> str:
        nested = max(2 - depth, 0)
        return self.one_of(
            (12, lambda: f"{self.target()} = {self.value()};"),
            (2, lambda: f"{self.target()} {self.pick(['|=', '&=', '|=', '+='])} {self.value()};"),
            (1, lambda: f"r = r * 3 + {self.value()};"),
            (2, self.oddity),
            (2, self.hazard),
            (2 * nested, lambda: f"if {self.hint(self.test())} {self.block(depth)}"),
            (nested, lambda: f"if ({self.test()}) {self.block(depth)} else {self.block(depth)}"),
            (nested // 2, lambda: self.switch(depth)),
            (nested // 2, lambda: self.loop(depth)),
            (nested // 2, self.heavy),
        )

    def write(self, name: str) -> str:
        lines = ["U64 r = 0; U32 local[4] = {a, 1, 2, 3}, *kept = m->Sums; Part *cursor = p;"]
        while self.level < len(SIGNALS):
            if self.random.random() < 0.2:
                lines.append(f"const U64 v{self.level} = {self.value()};")
                self.values.append(f"v{self.level}")
            lines.append(self.statement(0))
            self.level += self.random.randint(1, 3)
        head = f"[[gnu::noinline]] U64 {name}Eval(Model *m, Part *p, const Node *n, U32 a)"
        driver = program(name, f"return drive({name}Eval, W, Valid);")
        return function(head, *lines, "return r;") + driver
