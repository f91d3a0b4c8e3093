"""The first guess at which column is the outcome, and which are mere labels."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.table.table import Cells, Column, Kind, Role, Table

_IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|no|nr|number|num|name|code|key|ref|index)\.?$|^id[\W_]|^(?:#|№|case|row|record|object)$)"
    r"|[a-z]I[Dd]$|编号$|序号$|姓名$"
)
_REMARK = re.compile(r"(?i)(?:^|[\W_])(?:notes?|comments?|remarks?)$|备注$")
ROWS_TO_JUDGE_TEXT = 20


def is_label(column: Column, leads: bool) -> bool:
    codes, values = column.cells.coded
    repeats = np.bincount(codes[codes >= 0])
    named = bool(_IDENTIFIER.search(column.name))
    if column.kind is Kind.CATEGORIES:
        mostly_different = 2 * np.count_nonzero(repeats == 1) > repeats.sum()
        free_text = bool(_REMARK.search(column.name)) and (
            mostly_different or len(values) < 2 or bool((codes < 0).any())
        )
        return free_text or (mostly_different and (named or repeats.sum() >= ROWS_TO_JUDGE_TEXT))
    if not values:
        return bool(_REMARK.search(column.name))
    numbers = column.cells.numbers[codes >= 0]
    if column.cells.are_dates or len(values) < max(2, len(numbers)) or np.any(numbers % 1):
        return False
    return named or (leads and len(numbers) > 2 and bool(np.all(np.diff(numbers) == 1)))


def new_table(names: Sequence[str], arrays: Sequence[NDArray[Any]]) -> Table:
    """A table whose outcome is its last column, passing over labels and empty columns."""
    columns = [Column(name, Cells(array)) for name, array in zip(distinct_names(names), arrays, strict=True)]
    columns = [replace(c, role=Role.LABEL) if is_label(c, leads=i == 0) else c for i, c in enumerate(columns)]
    usable = [i for i, column in enumerate(columns) if column.role is Role.CONDITION and column.cells.coded[1]]
    outcome = usable[-1] if usable else -1
    columns[outcome] = replace(columns[outcome], role=Role.DECISION)
    return Table(tuple(columns), np.arange(len(arrays[0])))


def blank_table(rows: int = 20, attributes: int = 4) -> Table:
    names = [*(f"Test {number}" for number in range(1, attributes + 1)), "Outcome"]
    return new_table(names, [np.full(rows, np.nan) for _ in names])


def distinct_names(names: Iterable[str]) -> list[str]:
    """Gives a name to each blank, and a number to each repeat."""
    taken: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for place, name in enumerate(names, 1):
        candidate = stem = name or f"Column {place}"
        while candidate in taken:
            repeats[stem] = repeats.get(stem, 1) + 1
            candidate = f"{stem} ({repeats[stem]})"
        taken[candidate] = None
    return list(taken)
