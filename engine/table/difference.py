"""What undo keeps: only as much of one table as another lacks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.table.cells import MISSING
from engine.table.edits import overwritten
from engine.table.table import Cells, Column, Table

_NO_CELLS = Cells(np.empty(0))


@dataclass(frozen=True)
class _ColumnDifference:
    settings: Column  # without its cells
    rows: NDArray[np.int64]
    values: NDArray[Any]


class Difference:
    """Rebuilds `target` from `source`, while holding on to neither."""

    def __init__(self, source: Table, target: Table) -> None:
        self._row_ids = target.row_ids
        self._order = np.array([column.id for column in target.columns])
        self._changed: dict[int, _ColumnDifference] = {}
        before, cells_of = {column.id: column for column in source.columns}, self._aligned(source)
        for column in target.columns:
            old = before.get(column.id)
            if old is not column:
                cells, wanted = cells_of(old), column.cells.array
                rows = np.empty(0, np.int64) if cells is column.cells else _unequal(cells.array, wanted)
                self._changed[column.id] = _ColumnDifference(replace(column, cells=_NO_CELLS), rows, wanted[rows])

    def apply(self, source: Table) -> Table:
        before, cells_of = {column.id: column for column in source.columns}, self._aligned(source)

        def rebuilt(column_id: int) -> Column:
            if not (change := self._changed.get(column_id)):
                return before[column_id]
            cells = cells_of(before.get(column_id))
            if len(change.rows):
                cells = overwritten(cells.array, change.rows, change.values)
            return replace(change.settings, cells=cells)

        return Table(tuple(map(rebuilt, self._order.tolist())), self._row_ids)

    def _aligned(self, source: Table) -> Callable[[Column | None], Cells]:
        """Lays a source column out on the target's rows, empty where it has none."""
        places = (
            None if source.row_ids is self._row_ids else pd.Index(source.row_ids).get_indexer(pd.Index(self._row_ids))
        )

        def cells_of(column: Column | None) -> Cells:
            if column is None:
                return Cells(np.full(len(self._row_ids), MISSING))
            return column.cells if places is None else Cells(np.append(column.cells.array, MISSING)[places])

        return cells_of


def _unequal(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.int64]:
    rows = np.flatnonzero(first != second)
    return rows[~(pd.isna(first[rows]) & pd.isna(second[rows]))]
