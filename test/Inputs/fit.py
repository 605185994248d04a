"""Checks the corpus's split, and the fit of the priors on samples whose answer is known."""

from devtools import priors, programs
from devtools.common import Failure
from devtools.samples import Sample


def sample(place, features, miss, executions=1_000_000, **rest):
    usual = Sample("f", place, features, False, False, "", executions, 0.5, miss, 0, 0, False)
    return usual._replace(**rest)


# Adding a program must not move one that was fitted into the part set aside.
print("set aside:", *sorted(programs.SET_ASIDE))
assert not programs.SET_ASIDE & programs.SEEN
assert priors.read_rows(priors.TABLE.read_text())[-1] == set()

table = """\
{{Order, Element}, "orders", false,
 old},
{{}, "is anything else", false,
 old},
"""
ignored = [
    sample("cold:1", ["Flag"], 0.5, executions=9),
    sample("call:1", ["Flag"], 0.5, blocker="an arm has a call"),
    sample("both:1", ["Flag"], 0.5, is_joined=True),
]
rates = [0, 0.1, 0.2, 0.3, 0.4]
sites = priors.weigh("a", [sample(f"a:{r + 1}", ["Order", "Element", "Byte"], r) for r in rates])
# One site counts no more for being hot, or for having many copies.
sites += priors.weigh("b", [sample("b:1", ["Order"], 0.5, 10**12)] * 50)
sites += priors.weigh("c", [sample("c:1", ["Flag"], 0), *ignored])
print(priors.fit(table, sites))

# Fitted to the others, the last row has only c's rate of 0.
print(f"left out: {priors.left_out_error(priors.read_rows(table), sites, 'b'):.3f}")
try:
    priors.fit(table, sites[5:])
except Failure as failure:
    print(failure)
