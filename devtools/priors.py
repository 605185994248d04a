"""Fits the numbers of lib/Cost/Priors.def to the corpus. docs/priors.md gives the method."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from . import samples
from .common import ROOT, Failure, print_table
from .programs import PARTS
from .samples import Sample

TABLE = ROOT / "lib" / "Cost" / "Priors.def"
# A row's first line, with its features, and then the line that is fitted.
ROW = re.compile(r"^(\{\{(.*?)\}, .*\n) .*", re.MULTILINE)
BINS = 5
# Below this, most of a site's misses are those of the predictor's warming up.
MIN_EXECUTIONS = 10_000
# Each program has a weight of 1, of which one site gets no more than this.
MAX_SITE_WEIGHT = 0.1


class Site(NamedTuple):
    program: str
    features: frozenset[str]
    weight: float
    prob: float
    miss: float
    # The share of the rarer outcome.
    minority: float


def weigh(program: str, found: Iterable[Sample]) -> list[Site]:
    """The sites whose form is open to choice, with inlined and unrolled copies added up."""
    copies: dict[tuple[str, frozenset[str]], list[Sample]] = defaultdict(list)
    for sample in found:
        if sample.executions >= MIN_EXECUTIONS and not sample.blocker and not sample.is_joined:
            place = sample.function if sample.place.endswith(":0") else sample.place
            copies[place, frozenset(sample.features)].append(sample)
    total = sum(sqrt(sum(s.executions for s in group)) for group in copies.values())
    sites = []
    for (_, features), group in copies.items():
        counts = [s.executions for s in group]
        weight = min(MAX_SITE_WEIGHT, sqrt(sum(counts)) / total)
        prob = fmean([s.prob for s in group], counts)
        miss = fmean([s.miss for s in group], counts)
        minority = fmean([min(s.prob, 1 - s.prob) for s in group], counts)
        sites.append(Site(program, features, weight, prob, miss, minority))
    return sites


def mean(sites: Sequence[Site], field: str) -> float:
    return fmean([getattr(s, field) for s in sites], [s.weight for s in sites])


def bins(sites: Sequence[Site]) -> list[float]:
    """The mean miss rate of each equal share of the weight. A site may lie in several."""
    size = sum(s.weight for s in sites) / BINS
    means, start = [0.0] * BINS, 0.0
    for site in sorted(sites, key=lambda s: s.miss):
        end = start + site.weight / size
        for n in range(BINS):
            means[n] += site.miss * max(0, min(end, n + 1) - max(start, n))
        start = end
    return means


def classify(rows: Sequence[frozenset[str]], sites: Iterable[Site]) -> list[list[Site]]:
    members: list[list[Site]] = [[] for _ in rows]
    for site in sites:
        members[next(n for n, row in enumerate(rows) if row <= site.features)].append(site)
    return members


def left_out_error(rows: Sequence[frozenset[str]], sites: Sequence[Site], program: str) -> float:
    """The mean squared error on one program, of a table that is fitted to the others."""
    others = [s for s in sites if s.program != program]
    own = classify(rows, (s for s in sites if s.program == program))
    errors, weights = [], []
    for tested, fitted in zip(own, classify(rows, others), strict=True):
        guess = mean(fitted or others, "miss")
        errors += [(s.miss - guess) ** 2 for s in tested]
        weights += [s.weight for s in tested]
    return fmean(errors, weights)


def read_rows(table: str) -> list[frozenset[str]]:
    return [frozenset(re.findall(r"\w+", row[2])) for row in ROW.finditer(table)]


def fit(table: str, sites: Sequence[Site]) -> str:
    """Returns the text of the table with new numbers."""
    members = iter(classify(read_rows(table), sites))

    def fill(row: re.Match[str]) -> str:
        own = next(members)
        if not own:
            raise Failure(f"no site of the corpus reaches the row {{{row[2]}}}")
        miss = mean(own, "miss")
        randomness = miss / max(miss, mean(own, "minority"), 1e-9)
        misses = ", ".join(f"{rate:.3f}" for rate in bins(own))
        support = f"{len(own)} sites, {len({s.program for s in own})} programs"
        return f"{row[1]} {mean(own, 'prob'):.2f}, {randomness:.2f}, {{{misses}}}}}, // {support}"

    return ROW.sub(fill, table)


def validate(table: str, sites: Sequence[Site]) -> None:
    errors = {
        name: [left_out_error(rows, sites, name) for rows in [[frozenset[str]()], read_rows(table)]]
        for name in dict.fromkeys(s.program for s in sites)
    }
    errors["all"] = [fmean(column) for column in zip(*errors.values(), strict=True)]
    print_table(
        ["Program left out", "RMS error of one rate for all", "Of the table"],
        [[name, *(f"{sqrt(error):.3f}" for error in both)] for name, both in errors.items()],
    )


def main() -> None:
    sites = [site for name in PARTS["fitted"] for site in weigh(name, samples.read(name))]
    table = TABLE.read_text()
    TABLE.write_text(fit(table, sites))
    validate(table, sites)
