"""Measures of the boundary region. Each is a sum, class by class, over the blocks X that hold several classes.

With p = |X_c|/|X|, and a_c the accuracy |lower approximation| / |upper approximation| of class c:

dependency            the share of rows in one-class blocks
entropy               −(1/n) Σ |X_c|·log2 p
gini                  Σ |X|·p·(1−p)
combination-entropy   Σ_X (w(|X|) − Σ_c w(|X_c|)) / w(n), with w(s) = s·s·(s−1)/2
decision-entropy      Σ_c log2(2 − a_c) · (class c's part of the entropy)
johnson               the pairs of rows in one block with different classes
variable-precision    the share of rows in blocks whose largest class has at least `precision`
abae                  Σ_c (1 − a_c·(2 − a_c)) Σ_X |X|·(1 − min(p, 1−p)/max(p, 1−p))
abae-enhanced         the same, with 2·(1−p)/(2−p) as the last factor
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.contracts.blocks import Style
from engine.contracts.job import Job
from engine.granules.blocks import Integers, count_parts, merge_rows
from engine.granules.compiler import inline, kernel
from engine.measures import rules
from engine.measures.gauge import Gauge, Goal, Reading
from engine.measures.rules import Floats, plain_rule
from engine.measures.scorer import ROWS_PER_SLICE, Levels, Scorer, open_cases
from engine.measures.ties import TOLERANCE
from engine.table.coding import CodedTable

ENTROPY, GINI, COMBINATION, PAIRS, IMPRECISE, ABAE, ABAE_ENHANCED = range(7)


@inline
def _term(kind: int, count: float, size: float, is_precise: bool) -> float:
    """What one class adds in one mixed block."""
    rest = size - count
    if kind == ENTROPY:
        return -count * math.log2(count / size)
    if kind == GINI:
        return count * rest / size
    if kind == COMBINATION:
        return count * (size * (size - 1) - count * (count - 1)) / 2
    if kind == PAIRS:
        return count * rest / 2
    if kind == IMPRECISE:
        return 0.0 if is_precise else count
    if kind == ABAE:
        return size * (1 - min(count, rest) / max(count, rest))
    return size * 2 * rest / (size + rest)


@kernel
def _sum_mixed(levels: Levels, level: int, attributes: Integers, kind: int, precision: float, sums: Floats) -> int:
    """Adds up `Sums` with each attribute in turn, for a slice of work. Gives how many it did."""
    cases, stack, tally = levels.cases, levels.stack, levels.tally
    done = 0
    while done < len(attributes) and done * open_cases(stack, level) < ROWS_PER_SLICE:
        start = 0
        for block in range(stack.block_count[level]):
            end = int(stack.ends[level, block])
            for part in range(count_parts(cases, stack, tally, level, start, end, attributes[done])):
                value = tally.values[part]
                counts, size = tally.counts[value], tally.size[value]
                tally.size[value] = tally.entries[value] = 0
                if counts[tally.some_class[value]] == size:
                    counts[tally.some_class[value]] = 0
                    continue
                is_precise = False
                for class_ in range(len(counts) if kind == IMPRECISE else 0):
                    is_precise |= counts[class_] >= size * (precision - TOLERANCE)
                for class_ in range(len(counts)):
                    if counts[class_]:
                        sums[done, 0, class_] += counts[class_]
                        sums[done, 1, class_] += size
                        sums[done, 2, class_] += _term(kind, float(counts[class_]), float(size), is_precise)
                        counts[class_] = 0
            start = end
        done += 1
    return done


class Sums(NamedTuple):
    """Each is candidates × classes."""

    lower: Floats  # the size of the class's lower approximation
    boundary: Floats
    terms: Floats
    rows: int

    @property
    def accuracy(self) -> Floats:
        return np.divide(self.lower, self.lower + self.boundary, out=np.ones_like(self.lower), where=self.boundary > 0)


Formula = Callable[[Sums], Floats]


def _total(sums: Sums) -> Floats:
    return np.asarray(sums.terms.sum(axis=1))


def _positive(sums: Sums) -> Floats:
    return np.asarray(sums.lower.sum(axis=1))


def _precise(sums: Sums) -> Floats:
    return sums.rows - _total(sums)


def _decision_entropy(sums: Sums) -> Floats:
    return np.asarray((np.log2(2 - sums.accuracy) * sums.terms).sum(axis=1))


def _boundary_entropy(sums: Sums) -> Floats:
    return np.asarray(((1 - sums.accuracy) ** 2 * sums.terms).sum(axis=1))


@dataclass(frozen=True)
class BoundaryMeasure:
    kind: int
    readings: Callable[[int], Sequence[tuple[Reading, Formula]]]  # for a number of rows


def _dependency(n: int) -> Reading:
    return Reading("Dependency", higher_is_better=True, divisor=n)


def _abae(name: str, n: int) -> Sequence[tuple[Reading, Formula]]:
    """It is not monotone, and can be zero where nothing is told apart, so the positive region must be kept too."""
    return [(Reading(name, goal=Goal.EQUAL), _boundary_entropy), (replace(_dependency(n), ranks=False), _positive)]


BOUNDARY_MEASURES = {
    "dependency": BoundaryMeasure(
        ENTROPY, lambda n: [(_dependency(n), _positive), (Reading("Entropy", divisor=n, goal=Goal.NONE), _total)]
    ),
    "entropy": BoundaryMeasure(ENTROPY, lambda n: [(Reading("Conditional entropy", divisor=n), _total)]),
    "gini": BoundaryMeasure(GINI, lambda n: [(Reading("Gini impurity"), _total)]),
    "combination-entropy": BoundaryMeasure(
        COMBINATION, lambda n: [(Reading("Combination entropy", divisor=max(1, n * n * (n - 1) / 2)), _total)]
    ),
    "decision-entropy": BoundaryMeasure(
        ENTROPY, lambda n: [(Reading("Decision entropy", divisor=n), _decision_entropy)]
    ),
    "johnson": BoundaryMeasure(PAIRS, lambda n: [(Reading("Pairs not told apart", style=Style.COUNT), _total)]),
    "variable-precision": BoundaryMeasure(
        IMPRECISE, lambda n: [(Reading("Share in precise blocks", True, n), _precise)]
    ),
    "abae": BoundaryMeasure(ABAE, lambda n: _abae("Boundary entropy", n)),
    "abae-enhanced": BoundaryMeasure(ABAE_ENHANCED, lambda n: _abae("Enhanced boundary entropy", n)),
}


class BoundaryGauge(Gauge):
    def __init__(self, table: CodedTable, measure: str, precision: float = 1.0) -> None:
        super().__init__([coding.column for coding in table.codings])
        self.table, self._precision, self._sizes = table, precision, table.outcome.sizes
        self._kind = BOUNDARY_MEASURES[measure].kind
        self.readings, self._formulas = zip(*BOUNDARY_MEASURES[measure].readings(len(table.outcome.rows)), strict=True)
        cases = merge_rows(table.codes, table.outcome.codes, range(len(table.codes)))
        self._blocks = Scorer(cases, plain_rule(rules.ONE_CLASS, len(self._sizes), pure=1.0))

    def sums(self, subset: Sequence[int], candidates: Sequence[int] | None, job: Job) -> Sums:
        self._blocks.score(subset, job)
        levels, level = self._blocks.levels, len(subset) + 1
        added = np.array([len(self.names)] if candidates is None else candidates, np.int64)
        sums, done = np.zeros((len(added), 3, len(self._sizes))), 0
        while done < len(added):
            more = _sum_mixed(levels, level, added[done:], self._kind, self._precision, sums[done:])
            done += more
            job.check(more * open_cases(levels.stack, level))
        return Sums(self._sizes - sums[:, 0], sums[:, 1], sums[:, 2], self._blocks.rows)

    def measure(self, subset: Sequence[int], candidates: Sequence[int] | None, job: Job) -> Floats:
        sums = self.sums(subset, candidates, job)
        return np.column_stack([formula(sums) for formula in self._formulas])
