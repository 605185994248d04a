"""Programs that run with the invalid and divide-by-zero exceptions unmasked.

A condition protects each operation that could raise one. `v` and `w` may be zero
or infinite, `m` is finite, `z` may be a quiet NaN, and `*p` is finite and not
zero, but is there only if `have`.
"""

from .dice import ROLLED, Writer, function, program

# A condition, and what is safe under it. T is the type of the variables.
PROTECTED = [
    ("v > 0", ["m / v", "1 / v", "m / v + 1", "__builtin_elementwise_sqrt(v)"]),
    ("v != 0", ["m / v", "(m + 1) / v", "v * (T)__builtin_inf()"]),
    ("v >= 0", ["__builtin_elementwise_sqrt(v)", "v + (T)__builtin_inf()"]),
    ("v != w", ["v - w", "m / (v - w)"]),
    ("__builtin_isfinite(v)", ["v - w", "v * m", "v - v", "v + w"]),
    ("v > -1e9 && v < 1e9", ["(T)(int)v", "(T)(long)v", "v * 0"]),
    ("k != 0", ["m / k", "v * k", "v / k"]),
    ("have", ["v * *p", "m / *p", "v / *p", "*p * w + m", "(T)(int)(1 / *p)"]),
    ("have && v > 0", ["*p / v", "v * *p"]),
    ("z == z", ["(T)(z < m)", "(z > v ? m : w)"]),
]


class TrapWriter(Writer):
    HELPERS = """\
template <class T, class Work>
[[clang::optnone]] U64 withTraps(Work *work, const World &W, U32 Valid) {
  const T z = W.Reals[0], v = z == z ? z : -__builtin_inf(), factor = 2.5;
  const T w = W.Reals[1] == W.Reals[1] ? W.Reals[1] : 1e20, m = (short)W.Inputs[0];
  T out[4] = {};
  const bool have = Valid & 1;
  setTraps(true);
  U64 a = work(out, v, w, m, z, have ? &factor : nullptr, have, W.Inputs[1], Valid >> 1);
  setTraps(false);
  for (T result : out)
    a = a * 31 + bits(result);
  return a;
}
"""

    def statement(self) -> str:
        condition, operations = self.random.choice(PROTECTED)
        forms = ["*out = {c} ? {x} : {y};", "*out = {c} ? {x} : {y};", "if {c} *out = {x};"]
        forms += ["{{ T r = {y}; if {c} r = {x}; a += bits(r); }}", "a += {c} && {x} > m;"]
        forms += ["*out = !{c} ? {y} : {x};", "if (a & 1) *out = {c} ? {x} : {y};"]
        forms += ["for (U32 i = 0; i != (k & 3); ++i) out[i] = {c} && (a >> i & 1) ? {x} : {y};"]
        loop = "{{ T r = 1; for (U32 i = 0; i != (k & 3); ++i) if (a >> i & 1) if {c} r %s= {x};"
        forms += [f"{loop % self.pick('+-*')} *out = r; }}}}"]
        search = "for (U64 i = 0; i != (k & 3) + 1; ++i) best = out[i] > out[best] ? i : best;"
        forms += [f"{{{{ U64 best = 0; out[a & 3] = z; {ROLLED} {search} a += best; }}}}"]
        return self.pick(forms).format(
            c=self.hint(condition), x=self.pick(operations), y=self.pick(["0", "m", "w", "1"])
        )

    def write(self, name: str) -> str:
        real = self.pick(["double", "double", "float"])
        parameters = "T *out, T v, T w, T m, T z, const T *p, bool have, U32 k, U64 a"
        head = f"[[gnu::noinline]] U64 {name}Work({parameters.replace('T ', f'{real} ')})"
        statements = self.several(self.statement, 1, self.random.choice([1, 1, 2]))
        return function(head, f"using T = {real};", statements, "return a;") + program(
            name, f"return withTraps<{real}>({name}Work, W, Valid);"
        )
