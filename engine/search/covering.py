"""Covers a set of rows with short conjunctions of conditions: Grzymała-Busse's LEM2, and its ordered kin DOMLEM."""

from typing import NamedTuple

import numpy as np

from engine.contracts.job import Job
from engine.granules.bits import Words
from engine.granules.blocks import Integers
from engine.granules.compiler import kernel, routine
from engine.granules.instructions import count_bits


class _Room(NamedTuple):
    rule: Integers
    rows: Words  # that the rule matches
    words: Integers  # the places where `rows` is not empty
    useful: Integers  # the conditions that may still help


def cover(
    conditions: Words, everyone: Words, goal: Words, allowed: Words, by_purity: bool, job: Job
) -> list[list[int]]:
    """Rules that together match every row of `goal`, and none outside `allowed`. Each set is of rows, as bits.

    A rule grows by the condition that keeps the most rows still to cover (or, `by_purity`, the largest share of
    them), then the fewest rows in all. Then needless conditions, and needless rules, are dropped.
    """
    rules: list[list[int]] = []
    matches: list[Words] = []
    left, forbidden = goal, everyone & ~allowed
    rule, useful = np.empty((2, len(conditions) + 1), np.int64)
    room = _Room(rule, everyone.copy(), np.empty(len(everyone), np.int64), useful)
    while left.any():
        length, work = _next_rule(conditions, everyone, left, forbidden, by_purity, room)
        job.check(work)
        assert length >= 0, "no condition sets the goal apart"
        rules.append(rule[:length].tolist())
        matches.append(room.rows.copy())
        left = left & ~room.rows
    earlier = np.bitwise_or.accumulate([np.zeros_like(goal), *matches[:-1]])
    later, needed = np.zeros_like(goal), []
    for place in reversed(range(len(rules))):
        if (goal & ~(earlier[place] | later)).any():
            needed.append(rules[place])
            later |= matches[place]
    return needed[::-1]


@kernel
def _next_rule(
    conditions: Words, everyone: Words, left: Words, forbidden: Words, by_purity: bool, room: _Room
) -> tuple[int, int]:
    """Leaves the rule and its rows in `room`. Gives its length, and the work done."""
    length, work, useful = 0, 0, len(conditions)
    for place in range(useful):
        room.useful[place] = place
    while _overreaches(conditions, everyone, forbidden, room, length, -1):
        words = 0
        for word in range(len(everyone)):
            room.words[words] = word
            words += room.rows[word] != 0
        work += useful * words
        room.rule[length], useful = _best_condition(conditions, left, forbidden, by_purity, room, useful, words)
        if not useful:
            return -1, work
        length += 1
    place = 0
    while place < length:
        if _overreaches(conditions, everyone, forbidden, room, length, place):
            place += 1
        else:
            length -= 1
            for later in range(place, length):
                room.rule[later] = room.rule[later + 1]
    _overreaches(conditions, everyone, forbidden, room, length, -1)
    return length, work


@routine
def _overreaches(conditions: Words, everyone: Words, forbidden: Words, room: _Room, length: int, without: int) -> bool:
    """Matches the rule, less the condition at `without`, and tells whether that takes in a forbidden row."""
    wrong = False
    for word in range(len(everyone)):
        room.rows[word] = everyone[word]
    for place in range(length):
        if place != without:
            condition = conditions[room.rule[place]]
            for word in range(len(everyone)):
                room.rows[word] &= condition[word]
    for word in range(len(everyone)):
        wrong |= room.rows[word] & forbidden[word] != 0
    return wrong


@routine
def _best_condition(
    conditions: Words, left: Words, forbidden: Words, by_purity: bool, room: _Room, useful: int, words: int
) -> tuple[int, int]:
    """And how many are still useful: they keep some row still to cover, and shut out some forbidden one."""
    best, best_first, best_second, helpful = -1, -1.0, 0, 0
    for place in range(useful):
        candidate, kept, size, shut_out = room.useful[place], 0, 0, np.uint64(0)
        condition = conditions[candidate]
        for word in room.words[:words]:
            narrowed = condition[word] & room.rows[word]
            kept += count_bits(narrowed & left[word])
            size += count_bits(narrowed)
            shut_out |= (room.rows[word] ^ narrowed) & forbidden[word]
        if kept and shut_out:
            room.useful[helpful] = candidate
            helpful += 1
            first, second = (kept / size, kept) if by_purity else (float(kept), -size)
            if first > best_first or (first == best_first and second > best_second):
                best, best_first, best_second = candidate, first, second
    return best, helpful
