"""Scores subsets under a rule, by splitting blocks one attribute at a time.

A block whose score no further split can change is settled: its score is banked, and its rows are not visited again.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.contracts.job import Job
from engine.granules.blocks import (
    Cases,
    Integers,
    Partitions,
    Tally,
    count_parts,
    deal_parts,
    new_partitions,
    new_tally,
)
from engine.granules.compiler import inline, kernel, routine
from engine.measures.rules import Floats, Rule, score_mixed, score_pure

ROWS_PER_SLICE = 500_000  # a few milliseconds, after which a kernel returns so that Stop is noticed


class Levels(NamedTuple):
    cases: Cases
    rule: Rule
    stack: Partitions  # of the blocks not yet settled
    tally: Tally
    settled: Floats  # by level
    score: Floats


@inline
def open_cases(stack: Partitions, level: int) -> int:
    blocks = stack.block_count[level]
    return int(stack.ends[level, blocks - 1]) if blocks else 0


@routine
def split(levels: Levels, level: int, attribute: int, keep: bool) -> bool:
    """Scores the next level, and builds it if `keep`. Tells whether the attribute split any open block."""
    cases, rule, stack, tally = levels.cases, levels.rule, levels.stack, levels.tally
    settled, unsettled = levels.settled[level], 0.0
    start = filled = blocks = 0
    splits = False
    for block in range(stack.block_count[level]):
        end = int(stack.ends[level, block])
        parts = count_parts(cases, stack, tally, level, start, end, attribute)
        splits |= parts > 1
        filled_before = filled
        for part in range(parts):
            value = tally.values[part]
            class_, size, entries = int(tally.some_class[value]), tally.size[value], tally.entries[value]
            tally.size[value] = tally.entries[value] = 0
            counts = tally.counts[value]
            if counts[class_] == size:
                counts[class_] = 0
                if entries == 1 or rule.alone[class_] == rule.pure[class_]:
                    settled += score_pure(rule, class_, size)
                    tally.place[value] = -1
                    continue
                unsettled += score_pure(rule, class_, size)
            else:
                unsettled += score_mixed(rule, counts, size)
                for other in range(len(counts)):
                    counts[other] = 0
            if keep:
                tally.place[value] = filled
                filled += entries
                stack.ends[level + 1, blocks] = filled
                blocks += 1
        if filled > filled_before:
            deal_parts(cases, stack, tally, level, start, end, attribute)
        start = end
    stack.block_count[level + 1], levels.settled[level + 1], levels.score[level + 1] = (
        blocks,
        settled,
        settled + unsettled,
    )
    return splits


@kernel
def split_each(levels: Levels, level: int, attributes: Integers, chained: bool, scores: Floats) -> tuple[int, int]:
    """Splits by attributes one on top of another, or each from the same level. Gives how many it did, and the work."""
    done = work = 0
    while done < len(attributes) and work < ROWS_PER_SLICE:
        work += 1 + open_cases(levels.stack, level)
        split(levels, level, attributes[done], chained)
        scores[done] = levels.score[level + 1]
        level += chained
        done += 1
    return done, work


class Scorer:
    """A rule's mean score per row. Subsets that start as the last one did reuse its blocks."""

    def __init__(self, cases: Cases, rule: Rule) -> None:
        stack = new_partitions(cases)
        settled, score = np.zeros((2, len(stack.cases)))
        self.levels = Levels(cases, rule, stack, new_tally(cases, len(rule.pure)), settled, score)
        self.rows = int(cases.weights.sum())
        self._path: Integers = np.empty(0, np.int64)

    def score(self, subset: Sequence[int], job: Job) -> float:
        """Leaves the subset's blocks on level len(subset) + 1."""
        path = np.array([len(self.levels.cases.codes) - 1, *subset], np.int64)
        shared = min(len(path), len(self._path))
        shared = int(np.append(path[:shared] != self._path[:shared], True).argmax())
        self._path = path[:shared]
        self._split(shared, path[shared:], True, job)
        self._path = path
        return float(self.levels.score[len(path)]) / self.rows

    def with_each(self, subset: Sequence[int], candidates: Integers, job: Job) -> Floats:
        """The score with each candidate added, one at a time."""
        self.score(subset, job)
        return self._split(len(self._path), candidates, False, job) / self.rows

    def _split(self, level: int, attributes: Integers, chained: bool, job: Job) -> Floats:
        scores, done = np.empty(len(attributes)), 0
        while done < len(attributes):
            more, work = split_each(self.levels, level + done * chained, attributes[done:], chained, scores[done:])
            done += more
            job.check(work)
        return scores
