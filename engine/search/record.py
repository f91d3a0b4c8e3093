"""Records a search tree in bounded memory: the first nodes of each depth, and a count of the rest."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contracts.tree import NODE, Fate
from engine.granules.blocks import Integers
from engine.granules.compiler import inline

MOST_NODES = 40_000
MOST_AT_ONE_DEPTH = 2_500
DEPTHS_ALWAYS_KEPT = 4  # the top of the tree is recorded even when deeper nodes have filled the rest


class Record(NamedTuple):
    nodes: NDArray[np.void]
    size: Integers  # one number
    at_depth: Integers
    fates: Integers


def new_record(depths: int, test_cost: float, total: float) -> Record:
    """Holds the root."""
    nodes = np.empty(MOST_NODES + DEPTHS_ALWAYS_KEPT * MOST_AT_ONE_DEPTH, NODE)
    nodes[0] = (-1, -1, 0, Fate.EXPANDED, test_cost, total, test_cost, total, 0)
    return Record(
        nodes, np.ones(1, np.int64), np.zeros(depths, np.int64), np.bincount([Fate.EXPANDED], minlength=len(Fate))
    )


@inline
def write_node(
    record: Record,
    parent: int,
    attribute: int,
    depth: int,
    fate: int,
    tests: float,
    total: float,
    bound: float,
    best: float,
) -> int:
    """Gives the new node or, if there is no room for it, its nearest recorded ancestor."""
    record.fates[fate] += 1
    index = int(record.size[0])
    has_room = record.at_depth[depth] < MOST_AT_ONE_DEPTH and (index < MOST_NODES or depth <= DEPTHS_ALWAYS_KEPT)
    if not has_room or record.nodes[parent]["depth"] != depth - 1:
        record.nodes[parent]["unrecorded"] += 1
        return parent
    node = record.nodes[index]
    node["parent"], node["attribute"], node["depth"], node["fate"] = parent, attribute, depth, fate
    node["test_cost"], node["total"], node["bound"], node["to_beat"], node["unrecorded"] = tests, total, bound, best, 0
    record.size[0] += 1
    record.at_depth[depth] += 1
    return index


def mark_improved(record: Record, node: int, depth: int) -> None:
    record.fates[Fate.EXPANDED] -= 1
    record.fates[Fate.IMPROVED] += 1
    if record.nodes["depth"][node] == depth:
        record.nodes["fate"][node] = Fate.IMPROVED


def fate_counts(record: Record, best_was: Fate) -> list[int]:
    """With the best set moved to a fate of its own."""
    counts: list[int] = record.fates.tolist()
    counts[best_was], counts[Fate.BEST] = max(0, counts[best_was] - 1), 1
    return counts


def with_best_path(
    record: Record, path: Sequence[int], costs: Callable[[Sequence[int]], tuple[float, float]]
) -> NDArray[np.void]:
    """A copy of the nodes, with the best set marked. What the record lacks of its path is added from `costs`."""
    nodes, node = record.nodes[: record.size[0]].copy(), 0
    for depth, attribute in enumerate(path, 1):
        found = np.flatnonzero((nodes["parent"] == node) & (nodes["attribute"] == attribute))
        if not len(found):
            tests, total = costs(path[:depth])
            nodes = np.append(
                nodes, np.array((node, attribute, depth, Fate.EXPANDED, tests, total, tests, math.nan, 0), NODE)
            )
        node = int(found[0]) if len(found) else len(nodes) - 1
    nodes["fate"][node] = Fate.BEST
    return nodes
