"""The least that decisions can cost, however a block is split further.

The fitted cost is concave in the class shares, so splitting never raises it, and leave-one-out is never below it.
The majority model is not concave; min(g(p), g(1/k)) is, and stands in for it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.granules.agreement import Agreement, merge_alike, new_agreement
from engine.granules.blocks import Integers
from engine.granules.compiler import inline, routine
from engine.measures.rules import Floats, least_total, total_each_action
from engine.measures.scorer import Levels


class Floors(NamedTuple):
    agreement: Agreement
    cap: float  # no row is charged more than this
    least: Floats  # for each class, what a row costs at best
    by_count: Floats  # [d]: the floor once the first d sorted attributes are added
    run_depth: Integers  # a stack of the nested runs of cases still open
    run_counts: Integers


def new_floors(levels: Levels, sorted_by: Sequence[int]) -> Floors:
    rule = levels.rule
    classes, room = len(rule.pure), len(sorted_by) + 2
    cap = float((np.array([1, classes - 1]) @ rule.losses).min() / classes) if rule.majority else math.inf
    agreement = new_agreement(levels.cases, sorted_by, classes)
    return Floors(
        agreement,
        cap,
        np.minimum(rule.pure, cap),
        np.zeros(room),
        np.full(room, -1),
        np.zeros((room, classes), np.int64),
    )


@inline
def _excess(levels: Levels, floors: Floors, counts: Integers) -> float:
    """What a run costs beyond what its rows would in blocks of one class."""
    size = present = 0
    at_best = 0.0
    for class_ in range(len(counts)):
        size += counts[class_]
        present += counts[class_] > 0
    if present == 1:
        return 0.0
    for class_ in range(len(counts)):
        if counts[class_]:
            at_best += counts[class_] * floors.least[class_]
    total_each_action(levels.rule, counts)
    return min(least_total(levels.rule), size * floors.cap) - at_best


@routine
def find_floors(levels: Levels, floors: Floors, level: int, usable: int) -> None:
    """Fills `by_count` up to `usable` in one pass, however many attributes that is.

    Runs of cases that agree to some depth nest like a tree. A run is a block at the depths above its parent's, up
    to its own, so it adds its cost at its own depth and takes it back at its parent's.
    """
    by_count, depth, counts = floors.by_count, floors.run_depth, floors.run_counts
    for count in range(usable + 1):
        by_count[count] = 0
    floor, top = levels.settled[level], 0
    for i in range(merge_alike(levels.cases, levels.stack, floors.agreement, level, usable)):
        shared = floors.agreement.with_next[i]
        if shared > depth[top]:
            top += 1
            depth[top] = shared
            for other in range(counts.shape[1]):
                counts[top, other] = 0
        class_, weight = levels.cases.classes[levels.stack.cases[level, i]], levels.stack.weights[level, i]
        counts[top, class_] += weight
        floor += weight * floors.least[class_]
        while depth[top] > shared:
            cost = _excess(levels, floors, counts[top])
            by_count[depth[top]] += cost
            if shared > depth[top - 1]:
                depth[top] = shared
            else:
                top -= 1
                for other in range(counts.shape[1]):
                    counts[top, other] += counts[top + 1, other]
            if top:
                by_count[depth[top]] -= cost
    for count in range(usable, -1, -1):
        floor += by_count[count]
        by_count[count] = floor
