"""The ways in which people make a mask of a comparison, and use one."""

from .dice import Dice

WIDTHS = {"U8": 8, "U16": 16, "U32": 32, "U64": 64}
SIGNED = {"U8": "signed char", "U16": "short", "U32": "int", "U64": "long"}
HELPERS = """\
template <class T> T maskByChoice(bool c) { return c ? (T)~(T)0 : (T)0; }
template <class T> T maskByInverse(bool c) { return !c ? (T)0 : (T)-1; }
template <class T> T maskByReturn(bool c) { if (c) return (T)~(T)0; return 0; }
template <class T> T maskByVariable(bool c) { T m = 0; if (c) m = (T)~m; return m; }
template <class T> T maskOfEqual(U64 a, U64 b) { return a == b ? (T)~(T)0 : (T)0; }
template <class T> T maskOfLess(U64 a, U64 b) { if (a < b) return (T)-1; else return 0; }
template <class T> T negated(T bit) { return (T)(0 - bit); }
template <class T> void putMask(T *out, bool c) { *out = (T)(0 - (T)c); }
template <class T> void putChoice(T &out, bool c) { if (c) out = (T)-1; else out = 0; }
template <class T> T maskByPointer(bool c) { T m; putMask(&m, c); return m; }
template <class T> T maskByReference(bool c) { T m; putChoice(m, c); return m; }
template <class T> T blend(T m, T a, T b) { return (T)((m & a) | (~m & b)); }
inline U64 bitByChoice(bool c) { return c ? 1 : 0; }
inline U64 isZero(U64 x) { return 1 ^ ((x | (0 - x)) >> 63); }
inline U64 isLess(U64 a, U64 b) { return (a ^ ((a ^ b) | ((a - b) ^ b))) >> 63; }
inline void putEqual(U64 *out, U64 a, U64 b) { *out = isZero(a ^ b); }
inline U64 bitByPointer(U64 a, U64 b) { U64 e; putEqual(&e, a, b); return e; }
"""


def _test(dice: Dice, a: str, b: str) -> str:
    forms = ["{0} == {1}", "{0} != {1}", "{0} < {1}", "{0} >= {1}", "(long){0} < (long){1}"]
    forms += ["({0} & 4) != 0", "(U8){0} == (U8){1}", "!{0}"]
    return dice.pick(forms).format(a, b)


def bit(dice: Dice, a: str, b: str) -> str:
    """A U64 that is 0 or 1, by how the U64s `a` and `b` compare."""
    forms = 5 * ["(U64)({2})"] + ["bitByChoice({2})", "bitByPointer({0}, {1})"]
    forms += ["isZero({0} ^ {1})", "isLess({0}, {1})", "(((U64)(U32)({0} ^ {1}) - 1) >> 63)"]
    forms += ["({0} >> 3 & 1)", "({0} >> 63)"]
    return dice.pick(forms).format(a, b, _test(dice, a, b))


def make(dice: Dice, width: str, a: str, b: str) -> str:
    """A value of the type `width` whose bits are all set or all clear."""
    of_bit = ["-{e}", "0 - {e}", "~{e} + 1", "{e} - 1", "~({e} - 1)", "~({T})0 + {e}"]
    of_bit += ["{e} * ({T})~({T})0", "({e} ^ 1) - 1", "negated<{T}>({e})", "-(int){e}"]
    of_bit += ["({S})({e} << {top}) >> {top}", "({e} << {top} << 1) - {e}"]
    smears = ["({S})({a} - {b}) >> {top}", "(long)({a} | (0 - {a})) >> 63"]
    smears += ["(long)(~{a} & ({a} - 1)) >> 63", "(int)((U8)({a} ^ {b}) - 1) >> 8"]
    helpers = ["Choice", "Inverse", "Return", "Variable", "Pointer", "Reference"]
    calls = [f"maskBy{helper}<{{T}}>({{c}})" for helper in helpers]
    calls += ["maskOfEqual<{T}>({a}, {b})", "maskOfLess<{T}>({a}, {b})"]
    spelling = dice.pick(of_bit + smears + calls).format(
        a=a,
        b=b,
        c=_test(dice, a, b),
        e=f"({width}){bit(dice, a, b)}",
        T=width,
        S=SIGNED[width],
        top=WIDTHS[width] - 1,
    )
    return f"({width})({spelling})"


def use(dice: Dice, width: str, mask: str, one: str, other: str) -> str:
    """A U64 in which `mask` decides whether `one` counts."""
    forms = ["{x} & {m}", "{x} & ~{m}", "{x} | {m}", "{y} + ({x} & {m})", "{y} - ({m} & {x})"]
    forms += ["({x} & {m}) | ({y} & ~{m})", "{y} ^ (({x} ^ {y}) & {m})", "{y} ^ ({x} & {m})"]
    forms += ["({x} & {m}) + ({y} & ~{m})", "{y} + (({x} - {y}) & {m})", "(U64){x} * ({m} & 1)"]
    forms += ["({x} | ~{m}) & ({y} | {m})", "blend<{T}>({m}, {x}, {y})", "({x} ^ {m}) - {m}"]
    # Arithmetic is on U64s, so that nothing overflows as an int.
    x, y = (
        f"({width}){value}" if width in ("U32", "U64") else f"(U64){value}"
        for value in (one, other)
    )
    return f"(U64)({width})({dice.pick(forms).format(m=mask, x=x, y=y, T=width)})"
