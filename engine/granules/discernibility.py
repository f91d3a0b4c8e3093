"""The discernibility matrix, kept down to its smallest entries.

Each pair of rows that must stay apart gives a clause: the attributes on which they differ. A set of attributes keeps
the positive region exactly when it meets every clause, and a clause that holds another says nothing more.

So a pair is news only if it agrees on some attribute of every clause known. That is sifted for one row against a tile
of rows at once, as bits, and nearly always ends after a few clauses.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contracts.cores import cores_for, on_cores
from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.granules.bits import Words, bit, lowest_bit, packed
from engine.granules.blocks import Integers
from engine.granules.compiler import inline, kernel
from engine.table.coding import Codes

WORDS = 8
TILE = 64 * WORDS
WORK_PER_SLICE = 1_000_000
MOST_TILES_AT_ONCE = 16
NEWS_PER_SLICE = 64
MOST_CLAUSE_WORDS = 16_000_000
MOST_VALUES = 1_000_000


class _Rows(NamedTuple):
    """They come class by class."""

    slots: NDArray[np.uint32]  # row × attribute: each value of each attribute has one; 0 is for cells not known
    first_slot: Integers  # of each attribute
    positive: NDArray[np.bool_]
    next_class: Integers


@inline
def _holds(larger: Words, smaller: Words) -> bool:
    for word in range(len(larger)):  # noqa: SIM110 - kernels have no generators
        if smaller[word] & ~larger[word]:
            return False
    return True


@inline
def _fill_tile(rows: _Rows, first: int, agreeing: Words) -> None:
    """For each slot, the tile's rows that agree with it; and last, its positive rows. `agreeing` comes empty."""
    for y in range(first, min(first + TILE, len(rows.slots))):
        word = (y - first) >> 6
        agreeing[0, word] |= bit(y)
        if rows.positive[y]:
            agreeing[-1, word] |= bit(y)
        for attribute in range(rows.slots.shape[1]):
            if rows.slots[y, attribute]:
                agreeing[rows.slots[y, attribute], word] |= bit(y)
            else:
                for slot in range(rows.first_slot[attribute], rows.first_slot[attribute + 1]):
                    agreeing[slot, word] |= bit(y)


@kernel
def _sift(
    rows: _Rows, clauses: Words, first: int, x: int, agreeing: Words, scratch: Words, news: Words
) -> tuple[int, int, int]:
    """Holds rows from x on against a tile, for a slice of work. Gives the next row, the clauses found and the work."""
    _fill_tile(rows, first, agreeing)
    left, some, end = scratch[0], scratch[1], min(first + TILE, len(rows.slots))
    found = work = 0
    while rows.next_class[x] < end and work < WORK_PER_SLICE and found < NEWS_PER_SLICE:
        slots, any_left, place = rows.slots[x], np.uint64(1), 0
        for word in range(WORDS):
            left[word] = agreeing[0 if rows.positive[x] else len(agreeing) - 1, word]
        for y in range(first, rows.next_class[x]):
            left[(y - first) >> 6] &= ~bit(y)
        while place < len(clauses) and any_left:
            for word in range(WORDS):
                some[word] = 0
            for part in range(clauses.shape[1]):
                members = clauses[place, part]
                while members:
                    slot = slots[np.uint64(64 * part + lowest_bit(members))]
                    members &= members - np.uint64(1)
                    work += 1
                    for word in range(WORDS):
                        some[word] |= agreeing[slot, word]
            any_left = np.uint64(0)
            for word in range(WORDS):
                left[word] &= some[word]
                any_left |= left[word]
            place += 1
        for word in range(WORDS):
            while left[word]:
                theirs = rows.slots[first + 64 * word + lowest_bit(left[word])]
                left[word] &= left[word] - np.uint64(1)
                for attribute in range(len(slots)):
                    differs = (slots[attribute] != theirs[attribute]) & (min(slots[attribute], theirs[attribute]) > 0)
                    news[found, attribute >> 6] |= bit(attribute) * np.uint64(differs)
                found += 1
        x += 1
    return x, found, work


@kernel
def _drop_larger(clauses: Words, known: int) -> int:
    """Of the clauses past `known`, keeps those that hold no other, drops all that hold them, and counts the rest."""
    for new in range(known, len(clauses)):
        place = 0
        while place < known and not _holds(clauses[new], clauses[place]):
            place += 1
        if place == known:
            kept = 0
            for place in range(known):
                if not _holds(clauses[place], clauses[new]):
                    for word in range(clauses.shape[1]):
                        clauses[kept, word] = clauses[place, word]
                    kept += 1
            for word in range(clauses.shape[1]):
                clauses[kept, word] = clauses[new, word]
            known = kept + 1
    return known


def _smallest_first(clauses: Words) -> Words:
    return clauses[np.argsort(np.bitwise_count(clauses).sum(axis=1), kind="stable")]


class ClauseScan:
    """`run` raises Stopped when its job ends; running it again goes on from there."""

    def __init__(
        self, codes: Codes, known: NDArray[np.bool_], classes: Codes, positive: NDArray[np.bool_], core: Sequence[int]
    ) -> None:
        """A cell that is not `known` differs from nothing."""
        order = np.argsort(classes, kind="stable")
        first_slot = np.append(0, codes.max(axis=1).astype(np.int64) + 1).cumsum() + 1
        if first_slot[-1] > MOST_VALUES:
            raise InputError(f"An exact search takes up to {MOST_VALUES:,} different values. Cut the numeric columns.")
        slots = ((codes + first_slot[:-1, None].astype(np.uint32)) * known).T[order]
        next_class = np.searchsorted(classes[order], classes[order], "right")
        self._rows = _Rows(np.ascontiguousarray(slots), first_slot, positive[order], next_class)
        self.clauses = packed(np.array(core, np.int64)[:, None] == np.arange(len(codes)))
        self._next_row = dict.fromkeys(range(0, len(classes), TILE), 0)  # for each tile not finished
        self._tiles, self._work = len(self._next_row), 0

    def run(self, job: Job) -> None:
        while self._next_row:
            job.progress("Comparing pairs of rows", (1 - len(self._next_row) / self._tiles) ** 2)
            # At first nearly every pair is news, and tiles side by side would all learn the same.
            tiles = [*self._next_row][: min(MOST_TILES_AT_ONCE, 1 + 4 * self._work // WORK_PER_SLICE)]
            rows, news, work = zip(*on_cores(self._sift_tile, tiles, cores_for(self._work)), strict=True)
            for tile, x in zip(tiles, rows, strict=True):
                self._next_row[tile] = x
                if self._rows.next_class[x] >= min(tile + TILE, len(self._rows.slots)):
                    del self._next_row[tile]
            self._work += sum(work)
            self._learn(np.vstack(news))
            if self._next_row:
                job.check(sum(work))

    def _sift_tile(self, tile: int) -> tuple[int, Words, int]:
        agreeing, scratch = np.zeros((self._rows.first_slot[-1] + 1, WORDS), np.uint64), np.empty((2, WORDS), np.uint64)
        news = np.zeros((NEWS_PER_SLICE + TILE, self.clauses.shape[1]), np.uint64)
        x, found, work = _sift(self._rows, self.clauses, tile, self._next_row[tile], agreeing, scratch, news)
        return x, news[:found], work

    def _learn(self, news: Words) -> None:
        if len(news):
            clauses = np.vstack([self.clauses, _smallest_first(news)])
            self.clauses = _smallest_first(clauses[: _drop_larger(clauses, len(self.clauses))])
        if self.clauses.size > MOST_CLAUSE_WORDS:
            raise InputError("The table's rows differ in too many ways for an exact search. Use a greedy method.")
