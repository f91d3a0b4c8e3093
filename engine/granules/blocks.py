"""Blocks: the sets of rows that are equal on some attributes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.granules.compiler import inline
from engine.table.coding import Codes

Integers = NDArray[np.int64]


def block_numbers(columns: Iterable[Codes], rows: int) -> Integers:
    """Each row's block. Blocks are numbered in the dictionary order of their values."""
    keys, span = np.zeros(rows, np.int64), 1
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if span * size >= 2**63:
            distinct, keys = np.unique(keys, return_inverse=True)
            span = len(distinct)
            if span == rows:
                return keys
        keys, span = keys * size + column, span * size
    return np.unique(keys, return_inverse=True)[1]


def example_rows(blocks: Integers) -> Integers:
    """One row from each block."""
    examples = np.empty(int(blocks.max()) + 1, np.int64)
    examples[blocks] = np.arange(len(blocks))
    return examples


def class_counts(blocks: Integers, classes: Codes, class_count: int, block_count: int) -> Integers:
    """Blocks × classes."""
    return np.bincount(blocks * class_count + classes, minlength=block_count * class_count).reshape(-1, class_count)


def rows_alike(known: Codes, classes: Codes, class_count: int, new: Codes) -> Integers:
    """For each new case, the known rows in its block, by class. Both are attributes × rows."""
    blocks = block_numbers(np.hstack([known, new]), len(classes) + new.shape[1])
    return class_counts(blocks[: len(classes)], classes, class_count, int(blocks.max()) + 1)[blocks[len(classes) :]]


class Cases(NamedTuple):
    """The table with equal rows merged into weights."""

    codes: Codes  # attributes × cases, and a last, constant attribute that stands for the empty set
    classes: Codes
    weights: Codes


def merge_rows(codes: Codes, classes: Codes, sort_by: Sequence[int]) -> Cases:
    """`sort_by` lists every attribute; the cases come in that dictionary order."""
    numbers = block_numbers([*(codes[attribute] for attribute in sort_by), classes], len(classes))
    return take_cases(codes, classes, example_rows(numbers), np.bincount(numbers).astype(np.uint32))


def take_cases(codes: Codes, classes: Codes, rows: Integers, weights: Codes) -> Cases:
    taken = np.zeros((len(codes) + 1, len(rows)), np.uint32)
    np.take(codes, rows, axis=1, out=taken[:-1], mode="clip")  # the default mode would copy it all once more
    return Cases(taken, classes[rows], weights)


class Partitions(NamedTuple):
    """A stack of ever finer partitions. Each level lists its cases block by block, in their original order."""

    cases: Codes
    weights: Codes
    ends: Codes
    block_count: Integers


def new_partitions(cases: Cases) -> Partitions:
    """Level 0 is one block. The levels above take memory only as far as they are filled."""
    shape = (len(cases.codes) + 2, len(cases.weights))
    stack = Partitions(
        np.empty(shape, np.uint32), np.empty(shape, np.uint32), np.empty(shape, np.uint32), np.zeros(shape[0], np.int64)
    )
    stack.cases[0], stack.weights[0], stack.ends[0, 0], stack.block_count[0] = (
        np.arange(shape[1]),
        cases.weights,
        shape[1],
        1,
    )
    return stack


class Tally(NamedTuple):
    """One block's parts under one attribute, by value. All zero between blocks."""

    values: Codes  # those that occur
    counts: Integers  # value × class
    size: Integers
    entries: Integers
    some_class: Codes
    place: Integers  # where the part goes on the next level; -1 leaves it out


def new_tally(cases: Cases, class_count: int) -> Tally:
    room = int(cases.codes.max()) + 2
    size, entries, place = np.zeros((3, room), np.int64)
    return Tally(
        np.zeros(room, np.uint32),
        np.zeros((room, class_count), np.int64),
        size,
        entries,
        np.zeros(room, np.uint32),
        place,
    )


@inline
def count_parts(cases: Cases, stack: Partitions, tally: Tally, level: int, start: int, end: int, attribute: int) -> int:
    column, members, weights = cases.codes[attribute], stack.cases[level, start:end], stack.weights[level, start:end]
    parts = 0
    for i in range(len(members)):
        value, class_ = column[members[i]], cases.classes[members[i]]
        tally.values[parts] = value
        parts += tally.entries[value] == 0
        tally.entries[value] += 1
        tally.size[value] += weights[i]
        tally.counts[value, class_] += weights[i]
        tally.some_class[value] = class_
    return parts


@inline
def deal_parts(cases: Cases, stack: Partitions, tally: Tally, level: int, start: int, end: int, attribute: int) -> None:
    column, members, weights = cases.codes[attribute], stack.cases[level, start:end], stack.weights[level, start:end]
    for i in range(len(members)):
        value = column[members[i]]
        place = tally.place[value]
        if place >= 0:
            stack.cases[level + 1, place] = members[i]
            stack.weights[level + 1, place] = weights[i]
            tally.place[value] = place + 1
