"""Programs whose loops may choose their form as they run.

`x` holds steady, periodic and random stretches, so a loop changes copy as it goes.
The loops end in many ways, follow and hold one another, and leave values behind.
"""

from .dice import Writer, function, program

# Each loop runs `{body}` for some `i` below `n`, which may be 0.
LOOPS = [
    "for (i = 0; i != n; ++i) {{ {body} }}",
    "for (i = 0; i < n; i += 3) {{ {body} }}",
    "for (i = n; i--;) {{ {body} }}",
    "for (int j = -5; j < (int)n - 5; ++j) {{ i = j + 5; {body} }}",
    "for (U8 j = n; j; --j) {{ i = j - 1; {body} }}",
    "{{ U8 j = 0; do {{ i = j; {body} }} while (++j != (U8)n); }}",
    "for (const U32 *p = x; p != x + n; ++p) {{ i = p - x; {body} }}",
    "for (i = 0; i < n; i += 1 + (x[i] & 1)) {{ {body} }}",
    "for (i = 0; x[i] != End; ++i) {{ {body} }}",
    "for (i = 0; i != n; ++i) {{ {body} if ((a & 511) == 77) break; }}",
    "for (i = 0; i != n; ++i) {{ if (x[i] == b) return a + i; {body} }}",
    "for (i = 0; i != n; ++i) {{ if (x[i] % 64 == 9) continue; {body} }}",
    "for (U128 j = 0; j != (U128)n * n; j += n) {{ i = j & 255; {body} }}",
    "for (i = 0; i != n; ++i) {{ {body} if (x[i] == End) throw a; }}",
]
TESTS = [
    "x[i] < 128",
    "x[i] & 128",
    "x[i] < 128 && x[i] & 3",
    "x[i] > (b & 255)",
    "x[i] < x[i + 1]",
]
BODIES = [
    "if {t} out[k++ & 255] = x[i];",
    "if {t} ++out[x[i] & 15];",
    "a = {t} ? a + x[i] : (a ^ x[i]) * 31;",
    "if {t} {{ U64 old = a; a = b; b = old + 1; }}",
    "if {t} a += out[k & 255]; else if {u} b ^= a >> 3; else ++k;",
    "if {t} {{ a += 7; if {u} out[i & 255] = a; }}",
    "sum += {t} ? x[i] * 0.5 : 3;",
    "if (x[i] >> 7 && 1000.0 / (x[i] >> 7) > 2.5 * (x[i] & 255)) out[k++ & 255] = i;",
    "if {t} a += 1000 / (x[i] | 1);",
    "if ({t} && maybe) a += *maybe;",
    "switch (x[i] >> 6) {{ case 0: a += 3; break; case 1: b *= 5; break; case 2: ++k; }}",
    "{{ U64 old = a; a = b; b = old; }}",
]


class LoopWriter(Writer):
    HELPERS = """\
constexpr U32 End = 1000, Length = 1500;
[[clang::optnone]] U64 withData(U64 (*work)(const U32 *, U32 *, const U64 *, U64, U64, U64),
                                const World &W, U32 Valid) {
  static U32 x[Length + 2];
  U32 out[256] = {};
  U64 state = W.Inputs[0], a;
  const U32 n = W.Inputs[1] % (Valid >> 8 & 3 ? 40 : Length), filled = n < 256 ? 256 : n;
  for (U32 i = 0, period = 0; i != filled + 1; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    if (i % 300 == 0)
      period = state >> 62;
    x[i] = period ? (i % period ? 5 : 200) : state >> 56;
  }
  x[filled] = End;
  x[n] = Valid >> 10 & 1 ? End : x[n];
  setTraps(true);
  try {
    a = work(x, out, Valid & 1 ? W.Guarded : nullptr, n, W.Inputs[2], W.Inputs[3] % 600);
  } catch (U64 thrown) {
    a = ~thrown;
  }
  setTraps(false);
  for (U32 item : out)
    a = a * 31 + item;
  return a;
}
"""

    def test(self) -> str:
        test = self.pick(TESTS)
        return self.hint(test) if self.random.random() < 0.2 else f"({test})"

    def loop(self) -> str:
        body = self.several(lambda: self.pick(BODIES).format(t=self.test(), u=self.test()), 1, 2)
        loop = self.pick(LOOPS).format(body=body)
        forms = 3 * ["{}"] + [
            "{} n = k < n ? k : n;",
            "for (U32 round = b % 5; round; --round) {{ {} a += i; n -= n / 3; }}",
            "if (a & 1) {{ {} }}",
        ]
        return self.pick(forms).format(loop)

    def write(self, name: str) -> str:
        parameters = "const U32 *x, U32 *out, const U64 *maybe, U64 n, U64 a, U64 b"
        return function(
            f"U64 {name}Work({parameters})",
            "U64 i = 0, k = 0; double sum = 0;",
            self.several(self.loop, 1, 2),
            "return a + b * 3 + i * 5 + k * 7 + bits(sum);",
        ) + program(name, f"return withData({name}Work, W, Valid);")
