"""Covers a set of rows with short conjunctions of conditions: Grzymała-Busse's LEM2, and its ordered kin DOMLEM."""

import numpy as np

from engine.contracts.job import Job
from engine.granules.bits import Words
from engine.granules.blocks import Integers


def _sizes(sets: Words) -> Integers:
    return np.asarray(np.bitwise_count(sets).sum(axis=-1, dtype=np.int64))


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

    def matched(rule: list[int]) -> Words:
        return np.asarray(np.bitwise_and.reduce(conditions[rule], axis=0, initial=~np.uint64(0)) & everyone)

    while left.any():
        rule, rows, useful = [], everyone, np.arange(len(conditions))
        while (wrong := rows & forbidden).any():
            words = np.flatnonzero(rows)
            narrowed = conditions[useful[:, None], words] & rows[words]
            job.check(narrowed.size)
            kept, sizes = _sizes(narrowed & left[words]), _sizes(narrowed)
            helps = (kept > 0) & (wrong[words] & ~narrowed).any(axis=1)
            useful, kept, sizes = useful[helps], kept[helps], sizes[helps]
            rule.append(int(useful[np.lexsort((-kept, -kept / sizes) if by_purity else (sizes, -kept))[0]]))
            rows = rows & conditions[rule[-1]]
        for condition in list(rule):
            if not (matched([c for c in rule if c != condition]) & forbidden).any():
                rule.remove(condition)
        rules.append(rule)
        matches.append(matched(rule))
        left = left & ~matches[-1]
    earlier = np.bitwise_or.accumulate([np.zeros_like(goal), *matches[:-1]])
    later, needed = np.zeros_like(goal), []
    for place in reversed(range(len(rules))):
        if (goal & ~(earlier[place] | later)).any():
            needed.append(rules[place])
            later |= matches[place]
    return needed[::-1]
