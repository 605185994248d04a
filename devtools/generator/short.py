"""Programs on a tree whose leaves are allocated without the inner nodes' fields.

A member function or a reference makes clang claim the whole node. The fields that
a leaf lacks are used only behind a test, and only through the plain pointer.
"""

from .dice import Writer, subject


class ShortWriter(Writer):
    HELPERS = """\
inline bool hasChildren(const Node &n) { return n.Kind != 0; }
inline U32 firstKey(const Node &n) { return n.Keys[0]; }
"""

    def statement(self) -> str:
        tests = 3 * ["!n->isLeaf()"] + ["hasChildren(*n)", "n->getKind() != 0", "n->Kind", "inner"]
        forms = ["a += {t} ? {x} : 0;", "a = {t} ? {x} : a;", "if {t} a ^= {x} * 3;"]
        forms += ["a += {t} && {x} > a;", "if {t} {x} = a;", "a += {t} ? {x} : n->Keys[2];"]
        forms += ["for (U32 i = Valid >> 8 & 7; i; --i) if ({t} && (Valid >> i & 1)) a += {x};"]
        field = self.pick(["n->Children", "n->Weight"])
        call = ["", "", "a += n->key(a % 3);", "a += firstKey(*n);", "a += n->getKind();"]
        return (
            f"{self.pick(call)} {self.pick(forms).format(t=self.hint(self.pick(tests)), x=field)}"
        )

    def write(self, name: str) -> str:
        return subject(
            name,
            "Node *n, bool inner, U32 Valid, U64 a",
            "W.Tree, W.Tree->Kind, Valid, W.Inputs[0]",
            self.several(self.statement, 1, 2),
            "return a;",
        )
