"""A search tree as an indented list."""

import numpy as np

from engine.contracts.blocks import Field, Grid, Style
from engine.contracts.tree import SearchTree


def outline(tree: SearchTree) -> Grid:
    """Each node follows its parent. The first field holds the names, and the fourth their depths."""
    children: list[list[int]] = [[] for _ in tree.nodes]
    for node, parent in enumerate(tree.nodes["parent"].tolist()[1:], 1):
        children[parent].append(node)
    order, waiting = [], [0]
    while waiting:
        order.append(waiting.pop())
        waiting += reversed(children[order[-1]])
    nodes, on_path = tree.nodes[order], set(tree.path(tree.best))
    fields = [
        Field("Test added", [tree.label(node) for node in order]),
        Field("Fate", [tree.fate_name(fate) for fate in nodes["fate"].tolist()]),
        Field("On the best path", ["Yes" if node in on_path else "" for node in order]),
        Field("Depth", nodes["depth"], Style.COUNT),
        Field("Test cost", nodes["test_cost"], Style.AMOUNT),
        Field("Total cost", nodes["total"], Style.AMOUNT),
        Field("Lower bound", nodes["bound"], Style.AMOUNT),
        Field("Best until then", nodes["to_beat"], Style.AMOUNT),
    ]
    if tree.omission:
        fields.append(
            Field("Unrecorded below", np.where(nodes["unrecorded"], nodes["unrecorded"], np.nan), Style.COUNT)
        )
    return Grid(
        tree.title, fields, f"Each line is the set above it, one indent out, plus one test. {tree.omission}".strip()
    )
