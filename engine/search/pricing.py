"""What compiled searches share: prices along a path, and whether a branch can still win."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.granules.blocks import Integers
from engine.granules.compiler import routine
from engine.measures.rules import Floats
from engine.measures.ties import margin
from engine.table.prices import Tariff

ROUNDING = 100  # margins by which a bound, summed in another order, may overshoot


class Till(NamedTuple):
    own: Floats  # by position in the search's order
    group: Integers
    shared: Floats
    uses: Integers  # of each group, on the current path


def new_till(tariff: Tariff, order: Sequence[int], held: Sequence[int]) -> Till:
    uses = np.bincount(tariff.group[list(held)], minlength=len(tariff.shared))
    return Till(tariff.own[list(order)], tariff.group[list(order)], tariff.shared, uses)


@routine
def price(till: Till, position: int) -> float:
    group = till.group[position]
    return float(till.own[position] + (0.0 if till.uses[group] else till.shared[group]))


@routine
def may_win(bound: float, best: float, wins_ties: bool) -> bool:
    return bound <= best + ROUNDING * margin(best) if wins_ties else bound < best - margin(best)
