"""The compiled depth-first walk over subsets, which can pause after any node.

A node's children each add one attribute that comes later in `order`, so every subset is met at most once.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contracts.tree import Fate
from engine.granules.blocks import Integers
from engine.granules.compiler import inline, kernel, routine
from engine.measures.floors import Floors, find_floors
from engine.measures.rules import Floats
from engine.measures.scorer import Levels, open_cases, split
from engine.measures.ties import margin
from engine.search.pricing import Till, may_win, price
from engine.search.record import Record, write_node

TAKEN = math.inf
OVER_BUDGET = 1e300  # a bound that is tried last and never wins

# One for each node on the way from the root to the current one.
FRAME = np.dtype(
    [
        ("position", np.int64),  # in `order`, of the attribute that this node added
        ("next", np.int64),  # the first child not yet taken; -1 until the children have bounds
        ("in_order", np.int64),  # take children as they come, not the lowest bound first
        ("node", np.int64),  # in the record, or the nearest ancestor that is
        ("test_cost", np.float64),
        ("bound", np.float64),
    ]
)


class Walk(NamedTuple):
    order: Integers
    till: Till
    budget: float
    rows: int
    required: int  # how many attributes the root holds
    bounded: bool  # if not, a branch is cut only for its test cost
    frames: NDArray[np.void]
    bounds: Floats  # depth × position


@inline
def _may_win(walk: Walk, bound: float, size: int, best: float, best_size: int) -> bool:
    """A tie can still win on size or columns, except in the unbounded walk, which cuts as its paper does."""
    return may_win(bound, best, walk.bounded and size <= best_size)


@routine
def _bound_children(levels: Levels, floors: Floors, walk: Walk, depth: int, best: float, best_size: int) -> int:
    """A child costs at least its tests, plus the floor with every later attribute for free. Gives the work done."""
    frame, bounds, count = walk.frames[depth], walk.bounds[depth], len(walk.order)
    level, first, usable = walk.required + depth + 1, frame["position"] + 1, 0
    floor = max(frame["bound"] - frame["test_cost"], levels.settled[level] / walk.rows) if walk.bounded else 0.0
    for position in range(count - 1, first - 1, -1):
        tests = frame["test_cost"] + price(walk.till, position)
        bounds[position] = OVER_BUDGET if tests > walk.budget else tests + floor
        if _may_win(walk, bounds[position], level, best, best_size):
            usable = count - position
    frame["next"] = first
    if not (walk.bounded and usable):
        return int(count - first)
    work = open_cases(levels.stack, level)
    find_floors(levels, floors, level, usable)
    for position in range(count - usable, count):
        tighter = frame["test_cost"] + price(walk.till, position) + floors.by_count[count - position] / walk.rows
        bounds[position] = max(bounds[position], tighter)
    return int(work + count - first)


@inline
def _next_child(walk: Walk, depth: int) -> int:
    frame, bounds, count = walk.frames[depth], walk.bounds[depth], len(walk.order)
    while frame["next"] < count and bounds[frame["next"]] == TAKEN:
        frame["next"] += 1
    chosen = int(frame["next"])
    if not frame["in_order"]:
        for position in range(chosen + 1, count):
            if bounds[position] < bounds[chosen]:
                chosen = position
    return chosen


@kernel
def advance(
    levels: Levels, floors: Floors, walk: Walk, record: Record, depth: int, best: float, best_size: int, allowance: int
) -> tuple[int, int, float]:
    """Walks on until the allowance of work is spent, the walk ends at depth -1, or the current node may be a new best.

    Gives the depth reached, the work done, and that node's total or else infinity.
    """
    work, count = 0, len(walk.order)
    while depth >= 0 and work < allowance:
        frame, level = walk.frames[depth], walk.required + depth + 1  # the level is also a child's size
        if frame["next"] < 0:
            work += _bound_children(levels, floors, walk, depth, best, best_size)
        position = _next_child(walk, depth)
        if position == count:
            if depth:
                walk.till.uses[walk.till.group[frame["position"]]] -= 1
            depth -= 1
            continue
        bound, attribute = walk.bounds[depth, position], walk.order[position]
        tests = frame["test_cost"] + price(walk.till, position)
        walk.bounds[depth, position] = TAKEN
        work += 1
        if not _may_win(walk, bound, level, best, best_size):
            too_dear = bound == OVER_BUDGET or not _may_win(walk, tests, level, best, best_size)
            fate = Fate.CUT_OUTRIGHT.value if too_dear else Fate.CUT_BY_BOUND.value
            write_node(
                record, frame["node"], attribute, depth + 1, fate, tests, math.nan, tests if too_dear else bound, best
            )
            frame["in_order"] = True  # every sibling left is worse still, so their order no longer matters
            continue
        work += open_cases(levels.stack, level)
        splits = split(levels, level, attribute, position + 1 < count)
        total = tests + levels.score[level + 1] / walk.rows
        depth += 1
        child = walk.frames[depth]
        child["position"], child["test_cost"], child["bound"], child["in_order"] = (
            position,
            tests,
            bound,
            not walk.bounded,
        )
        child["node"] = write_node(
            record, frame["node"], attribute, depth, Fate.EXPANDED.value, tests, total, bound, best
        )
        # An attribute that splits nothing here is a waste in every larger set too.
        child["next"] = count if walk.bounded and not splits else -1
        walk.till.uses[walk.till.group[position]] += 1
        if total < best - margin(best) or (total <= best + margin(best) and level <= best_size):
            return depth, work, total
    return depth, work, math.inf
