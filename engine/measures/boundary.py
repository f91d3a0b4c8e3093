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
from numpy.typing import NDArray

from engine.contracts.blocks import Style
from engine.contracts.cores import cores_for, on_cores, slices
from engine.contracts.job import Job
from engine.granules.blocks import Integers
from engine.granules.cases import Fields, case_of, class_of, is_first, merge_rows, value_of, weight_of
from engine.granules.compiler import inline, kernel
from engine.measures import rules
from engine.measures.gauge import Gauge, Goal, Reading
from engine.measures.rules import Floats, plain_rule
from engine.measures.scorer import Scorer
from engine.measures.ties import TOLERANCE
from engine.table.coding import CodedTable

ENTROPY, GINI, COMBINATION, PAIRS, IMPRECISE, ABAE, ABAE_ENHANCED = range(7)
_LOGS = np.log2(np.maximum(np.arange(1024), 1))  # for more rows, a difference of logarithms would lose a tie
CELLS_PER_SLICE = 16_000_000
VALUES_AT_ONCE = 8192  # their counts stay in the cache


@inline
def _term(kind: int, rows: int, block_rows: int, is_precise: bool) -> float:
    """What one class adds in one mixed block."""
    count, size = float(rows), float(block_rows)
    rest = size - count
    if kind == ENTROPY:
        return count * (_LOGS[block_rows] - _LOGS[rows] if block_rows < len(_LOGS) else -math.log2(count / size))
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


class _Tally(NamedTuple):
    """One block's rows by class and by the value of every candidate. All zero between blocks."""

    counts: NDArray[np.int32]  # a row for each class that the block holds
    first: Integers  # each candidate's first column
    classes: Integers
    row_of_class: Integers


@kernel
def _sum_mixed(
    keys: Integers, fields: Fields, entries: Integers, kind: int, precision: float, tally: _Tally, sums: Floats
) -> None:
    """Adds up `Sums` for every field at once, in one pass over the blocks."""
    counts, classes, start = tally.counts, tally.classes, 0
    while start < len(entries) - 1:
        end, present = start, 0
        while end == start or not is_first(entries[end]):
            entry = entries[end]
            if tally.row_of_class[class_of(entry)] < 0:
                tally.row_of_class[class_of(entry)], classes[present] = present, class_of(entry)
                present += 1
            key, row, weight = keys[case_of(entry)], counts[tally.row_of_class[class_of(entry)]], weight_of(entry)
            for which in range(len(fields)):
                row[np.uint64(tally.first[which] + value_of(key, fields[which]))] += weight
            end += 1
        for which in range(len(fields)):
            field = fields[which]
            few_values = field["size"] <= end - start  # or else only the values that occur are looked at
            for i in range(field["size"] if few_values else end - start):
                value = i if few_values else value_of(keys[case_of(entries[start + i])], field)
                slot, size, largest = np.uint64(tally.first[which] + value), 0, 0
                for place in range(present):
                    size += counts[place, slot]
                    largest = max(largest, counts[place, slot])
                for place in range(present * (largest < size)):
                    count = counts[place, slot]
                    if count:
                        class_ = np.uint64(classes[place])
                        sums[which, 0, class_] += count
                        sums[which, 1, class_] += size
                        sums[which, 2, class_] += _term(kind, count, size, largest >= size * (precision - TOLERANCE))
                for place in range(present):
                    counts[place, slot] = 0
        for place in range(present):
            tally.row_of_class[classes[place]] = -1
        start = end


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
        cases = merge_rows(table.codes, table.outcome.codes)
        self._blocks = Scorer(cases, plain_rule(rules.ONE_CLASS, len(self._sizes), pure=1.0))

    def sums(self, subset: Sequence[int], candidates: Sequence[int] | None, job: Job) -> Sums:
        cases, entries, classes = self._blocks.levels.cases, self._blocks.open_entries(subset, job), len(self._sizes)
        fields = cases.fields[-1:] if candidates is None else cases.fields.take(candidates)
        sums = np.zeros((len(fields), 3, classes))

        def add_up(part: slice) -> None:
            job.check()
            ends = fields["size"][part].cumsum(dtype=np.int64)
            counts, rows = np.zeros((classes, ends[-1]), np.int32), np.full((2, classes), -1)
            tally = _Tally(counts, ends - fields["size"][part], *rows)
            _sum_mixed(cases.keys, fields[part], entries, self._kind, self._precision, tally, sums[part])

        if len(entries) > 1:
            work = len(entries) * len(fields)
            most = min(CELLS_PER_SLICE // len(entries), VALUES_AT_ONCE // int(fields["size"].max(initial=1)))
            on_cores(add_up, slices(len(fields), most, cores_for(work)), cores_for(work))
            job.check(work)
        return Sums(self._sizes - sums[:, 0], sums[:, 1], sums[:, 2], self._blocks.rows)

    def measure(self, subset: Sequence[int], candidates: Sequence[int] | None, job: Job) -> Floats:
        sums = self.sums(subset, candidates, job)
        return np.column_stack([formula(sums) for formula in self._formulas])
