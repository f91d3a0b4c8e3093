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

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.contracts.blocks import Style
from engine.contracts.job import Job
from engine.granules.cases import merge_rows
from engine.measures.gauge import Gauge, Goal, Reading
from engine.measures.mixed import (
    ABAE,
    ABAE_ENHANCED,
    COMBINATION,
    ENTROPY,
    GINI,
    PAIRS,
    ROWS,
    SIZES,
    TERMS,
    MixedBlocks,
)
from engine.measures.rules import Floats
from engine.table.coding import CodedTable


class Sums(NamedTuple):
    """Each is candidates × classes."""

    lower: Floats  # the size of the class's lower approximation
    boundary: Floats
    terms: Floats

    @property
    def accuracy(self) -> Floats:
        return np.divide(self.lower, self.lower + self.boundary, out=np.ones_like(self.lower), where=self.boundary > 0)


Formula = Callable[[Sums], Floats]


def _total(sums: Sums) -> Floats:
    return np.asarray(sums.terms.sum(axis=1))


def _positive(sums: Sums) -> Floats:
    return np.asarray(sums.lower.sum(axis=1))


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
        ENTROPY, lambda n: [(Reading("Share in precise blocks", True, n), _positive)]
    ),
    "abae": BoundaryMeasure(ABAE, lambda n: _abae("Boundary entropy", n)),
    "abae-enhanced": BoundaryMeasure(ABAE_ENHANCED, lambda n: _abae("Enhanced boundary entropy", n)),
}


class BoundaryGauge(Gauge):
    def __init__(self, table: CodedTable, measure: str, precision: float = 1.0) -> None:
        super().__init__([coding.column for coding in table.codings])
        self.table, self._sizes, described = table, table.outcome.sizes, BOUNDARY_MEASURES[measure]
        self.readings, self._formulas = zip(*described.readings(len(table.outcome.rows)), strict=True)
        cases = merge_rows(table.codes, table.outcome.codes)
        self._mixed = MixedBlocks(cases, len(self._sizes), described.kind, precision)

    def measure(self, subset: Sequence[int], candidates: Sequence[int] | None, job: Job) -> Floats:
        found = self._mixed.sums(subset, job) if candidates is None else self._mixed.with_each(subset, candidates, job)
        sums = Sums(self._sizes - found[:, ROWS], found[:, SIZES], found[:, TERMS])
        return np.array([formula(sums) for formula in self._formulas]).T
