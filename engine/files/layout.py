"""Finds the table on a sheet: its header, and the rows and columns that hold something."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.files.sheets import Sheet
from engine.table.cells import parse, parse_column, spell
from engine.table.roles import new_table
from engine.table.table import Table

ROWS_TO_JUDGE = 30


@dataclass(frozen=True, eq=False)
class Layout:
    header: list[str]
    body: NDArray[Any]
    decimal_mark: str

    def column(self, place: int) -> NDArray[Any]:
        return parse_column(self.body[:, place], self.decimal_mark)


def name_in(cell: object) -> str:
    """A cell that names something keeps its spelling, even if it looks like a number."""
    return " ".join(cell.split()) if isinstance(cell, str) else spell(parse(cell))


def find_layout(sheet: Sheet) -> Layout:
    """The header is the first row that is more than a title."""
    filled = sheet.cells != ""
    rows = np.flatnonzero(filled.any(axis=1))
    if not len(rows):
        raise InputError("It holds no table.")
    widths = filled[rows[:ROWS_TO_JUDGE]].sum(axis=1)
    first = int(np.argmax(widths > np.median(widths) / 2 if np.median(widths) > 2 else widths >= min(2, widths.max())))
    rows = rows[first:]
    columns = np.flatnonzero(filled[rows].any(axis=0))
    if sheet.is_text:
        _check_overflow(filled, rows, columns)
    cells = sheet.cells[np.ix_(rows, columns)]
    return Layout([name_in(cell) for cell in cells[0]], cells[1:], sheet.decimal_mark)


def _check_overflow(filled: NDArray[np.bool_], rows: NDArray[np.int64], columns: NDArray[np.int64]) -> None:
    """A few lines that run past the header hold an unquoted separator, which has shifted their values."""
    named = np.flatnonzero(filled[rows[0]])[-1] + 1
    over = rows[filled[rows, named:].any(axis=1)]
    if 0 < len(over) < len(rows) / 2:
        raise InputError(
            f"Line {over[0] + 1} has more values than the header has names. Quote values that hold the separator."
        )


def table_of(sheet: Sheet, job: Job) -> Table:
    layout = find_layout(sheet)
    if len(layout.header) < 2:
        raise InputError(
            "It has only one column. A table needs attributes and an outcome, separated by commas, semicolons or tabs."
        )
    arrays = []
    for place in range(len(layout.header)):
        job.progress("Reading the columns", place / len(layout.header))
        arrays.append(layout.column(place))
    if _header_is_data(layout, arrays):
        headless = Layout(
            [""] * len(arrays), np.vstack([np.array(layout.header, object), layout.body]), layout.decimal_mark
        )
        return new_table(headless.header, [headless.column(place) for place in range(len(arrays))])
    return new_table(layout.header, arrays)


def _header_is_data(layout: Layout, arrays: list[NDArray[Any]]) -> bool:
    """True if no numeric column is headed by a word, and most other names recur in their own columns."""
    recurring = []
    for name, array in zip(layout.header, arrays, strict=True):
        cell = parse(name, layout.decimal_mark)
        if array.dtype == float and isinstance(cell, str) and not np.isnan(array).all():
            return False
        is_measurement = isinstance(cell, float) and cell % 1 > 0
        recurring.append(is_measurement or bool((array == cell).any()))
    counts_columns = (
        all(name in ("", str(i), str(i + 1)) for i, name in enumerate(layout.header[:-1])) and len(arrays) > 3
    )
    return not counts_columns and sum(recurring) > len(recurring) / 2
