"""How near each row is to a row of another class."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.contracts.job import Job
from engine.granules.blocks import Integers
from engine.granules.compiler import inline, kernel
from engine.table.coding import Codes, Rows
from engine.table.table import Column, Kind

Floats = NDArray[np.float64]
WORK_PER_SLICE = 20_000_000
FAR = 1e9  # where words lie, clear of every scaled number


def positions(column: Column, rows: Rows, by_range: bool) -> Floats:
    """Numbers in units of their range or their standard deviation; words at least 1 from all else; NaN if missing."""
    places = column.cells.coded[0][rows]
    placed = np.where(places < 0, np.nan, FAR + places)
    numbers = column.cells.numbers[rows]
    if column.kind is Kind.NUMBERS and (known := ~np.isnan(numbers)).any():
        shifted = numbers[known] - numbers[known].min()
        placed[known] = shifted / (shifted.max() if by_range else shifted.std(ddof=1)) if shifted.any() else 0
    return placed


@inline
def _gap(first: float, second: float, squared: bool) -> float:
    """At most 1; and 0 if either is missing."""
    gap = abs(first - second)
    gap = gap if gap < 1 else (1.0 if gap >= 1 else 0.0)
    return gap * gap if squared else gap


@kernel
def _find_nearest(
    chosen: Floats, added: Floats, class_span: Integers, squared: bool, first: int, sums: Floats, nearest: Floats
) -> int:
    """Lowers `nearest` from row `first` on, for a slice of work. Rows come class by class. Gives the next row."""
    count, work, x = len(sums), 0, first
    while x < count and work < WORK_PER_SLICE:
        best, reach = nearest[x], nearest[x, 0]
        for start, end in ((0, class_span[x, 0]), (class_span[x, 1], count)):
            others = sums[start:end]
            for y in range(len(others)):
                others[y] = 0
            for attribute in range(len(chosen)):
                own, theirs = chosen[attribute, x], chosen[attribute, start:end]
                for y in range(len(others)):
                    others[y] += _gap(own, theirs[y], squared)
            work += len(others) * (1 + len(chosen))
            for y in range(len(others)):
                if others[y] < reach:
                    mine, theirs, so_far, lowered = added[x], added[start + y], others[y], False
                    for which in range(len(best)):
                        distance = so_far + _gap(mine[which], theirs[which], squared)
                        lowered |= distance < best[which]
                        best[which] = distance if distance < best[which] else best[which]
                    if lowered:
                        reach = 0.0
                        for which in range(len(best)):
                            reach = max(reach, best[which])
                    work += len(best)
        x += 1
    return x


class Distances:
    """Sums of gaps, or of their squares, followed only as far as `horizon`."""

    def __init__(self, placed: Floats, classes: Codes, squared: bool, horizon: float) -> None:
        self._placed, self._classes, self._squared, self._horizon = placed, classes, squared, horizon
        self._by_class = np.argsort(classes, kind="stable")
        # Adding attributes only pushes rows apart, so a row with no other class in sight need not be visited again.
        self._in_sight: list[tuple[frozenset[int], Integers]] = []

    def nearest(self, subset: Sequence[int], candidates: Sequence[int] | None, job: Job) -> Floats:
        """Rows × candidates, each added in turn; one column if there are none."""
        known = (rows for attributes, rows in self._in_sight if attributes.issubset(subset))
        rows = min(known, key=len, default=self._by_class)
        classes, chosen = self._classes[rows], self._placed[np.ix_(np.array(subset, np.int64), rows)]
        added = np.full((len(rows), 1 + len(candidates or ())), math.nan)  # the first adds nothing
        added[:, 1:] = self._placed[np.ix_(np.array(candidates or (), np.int64), rows)].T
        spans = np.stack([np.searchsorted(classes, classes, side) for side in ("left", "right")], axis=1)  # type: ignore[call-overload]
        found, sums, done = np.full(added.shape, self._horizon), np.empty(len(rows)), 0
        while done < len(rows):
            done = _find_nearest(np.ascontiguousarray(chosen), added, spans, self._squared, done, sums, found)
            job.check(WORK_PER_SLICE / 20 if done < len(rows) else len(rows))
        if candidates is not None:
            self._in_sight.append((frozenset(subset), rows[found[:, 0] < self._horizon]))
        nearest = np.full((len(self._classes), found.shape[1]), self._horizon)
        nearest[rows] = found
        return nearest if candidates is None else nearest[:, 1:]
