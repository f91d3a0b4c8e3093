"""The discernibility matrix, kept down to its smallest entries.

Each pair of rows that must stay apart gives a clause: the attributes on which they differ. A set of attributes keeps
the positive region exactly when it meets every clause, and a clause that holds another says nothing more.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.granules.bits import Words, packed
from engine.granules.blocks import Integers, block_numbers, example_rows
from engine.granules.compiler import inline, kernel
from engine.table.coding import Codes

WORK_PER_SLICE = 5_000_000
MOST_CLAUSE_WORDS = 16_000_000


class _Rows(NamedTuple):
    planes: Words  # row × word × bit of the code: one bit for each attribute
    known: Words
    positive: NDArray[np.bool_]
    next_class: Integers  # rows come class by class


@inline
def _holds(larger: Words, smaller: Words) -> bool:
    for word in range(len(larger)):  # noqa: SIM110 - kernels have no generators
        if smaller[word] & ~larger[word]:
            return False
    return True


@kernel
def _scan(rows: _Rows, x: int, y: int, clauses: Words, count: int, differing: Words) -> tuple[int, int, int]:
    """Takes pairs from (x, y) on, for a slice of work or until `clauses` is full. Gives the next pair and the count."""
    work, words = 0, len(differing)
    while x < len(rows.positive) and work < WORK_PER_SLICE and count < len(clauses):
        y = max(y, rows.next_class[x])
        if y == len(rows.positive):
            x, y = x + 1, 0
            continue
        y += 1
        work += 1
        if not (rows.positive[x] or rows.positive[y - 1]):
            continue
        for word in range(words):
            differs = np.uint64(0)
            for plane in range(rows.planes.shape[2]):
                differs |= rows.planes[x, word, plane] ^ rows.planes[y - 1, word, plane]
            differing[word] = differs & rows.known[x, word] & rows.known[y - 1, word]
        place = 0
        while place < count and not _holds(differing, clauses[place]):
            place += 1
        work += place
        if place < count:  # a clause that has served once is likely to again, so it moves forward
            if place:
                for word in range(words):
                    clauses[place, word], clauses[place // 2, word] = clauses[place // 2, word], clauses[place, word]
            continue
        kept = 0
        for place in range(count):
            if not _holds(clauses[place], differing):
                for word in range(words):
                    clauses[kept, word] = clauses[place, word]
                kept += 1
        for word in range(words):
            clauses[kept, word] = differing[word]
        count = kept + 1
    return x, y, count


class ClauseScan:
    """`run` raises Stopped when its job ends; running it again goes on from there."""

    def __init__(
        self, codes: Codes, known: NDArray[np.bool_], classes: Codes, positive: NDArray[np.bool_], core: Sequence[int]
    ) -> None:
        """A cell that is not `known` differs from nothing."""
        distinct = example_rows(block_numbers([classes, *codes], len(classes)))
        values, sorted_classes = codes[:, distinct].T, classes[distinct]
        planes = [packed((values >> plane & 1).astype(bool)) for plane in range(max(1, int(codes.max()).bit_length()))]
        next_class = np.searchsorted(sorted_classes, sorted_classes, "right")
        self._rows = _Rows(np.stack(planes, axis=2), packed(known[:, distinct].T), positive[distinct], next_class)
        self._clauses = packed(np.array(core, np.int64)[:, None] == np.arange(len(codes)))
        self._x, self._y, self._count = 0, 0, len(core)

    @property
    def clauses(self) -> Words:
        return self._clauses[: self._count]

    @property
    def finished(self) -> bool:
        return self._x == len(self._rows.positive)

    def run(self, job: Job) -> None:
        while not self.finished:
            job.check(WORK_PER_SLICE / 5 * (self._x > 0))
            job.progress("Comparing pairs of rows", 1 - (1 - self._x / len(self._rows.positive)) ** 2)
            if self._count == len(self._clauses):
                if self._clauses.size > MOST_CLAUSE_WORDS:
                    raise InputError(
                        "The table's rows differ in too many ways for an exact search. Use a greedy method."
                    )
                self._clauses = np.vstack(
                    [self._clauses, np.empty((64 + self._count, self._clauses.shape[1]), np.uint64)]
                )
            differing = np.empty(self._clauses.shape[1], np.uint64)
            self._x, self._y, self._count = _scan(self._rows, self._x, self._y, self._clauses, self._count, differing)
