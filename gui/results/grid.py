"""A grid block: sortable, and able to point at the rows that it names."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QResizeEvent

from engine.contracts.blocks import Grid, Style
from engine.reports.text import cell_text, places, sort_order
from engine.table.cells import spell
from gui.editor.sheet import Sheet
from gui.editor.view import SheetView

MOST_ROWS_IN_VIEW = 16
PointAt = Callable[[NDArray[np.int64]], None]


class GridSheet(Sheet):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._fields, self._places = grid.fields, [places(field) for field in grid.fields]
        self.height, self.titles = len(grid), [field.name for field in grid.fields]
        self.lines = np.arange(len(grid))
        self._rising_by: int | None = None

    def text(self, row: int, column: int) -> str:
        return spell(self._fields[column].values[self.lines[row]])

    def shown(self, row: int, column: int) -> str:
        field = self._fields[column]
        return cell_text(field.values[self.lines[row]], field.style, self._places[column])

    def is_number(self, column: int) -> bool:
        return self._fields[column].style is not Style.PLAIN

    def sort_by(self, column: int) -> None:
        """Rising, or falling if it already is."""
        rising = self._rising_by != column
        self.lines, self._rising_by = sort_order(self._fields[column], rising), column if rising else None
        mark = " ▲" if rising else " ▼"
        self.reshape(self.height, [field.name + mark * (place == column) for place, field in enumerate(self._fields)])


class GridView(SheetView):
    """As tall as its rows, up to a limit, and spread over the width of the page."""

    def __init__(self, grid: Grid, point_at: PointAt) -> None:
        sheet = GridSheet(grid)
        super().__init__(sheet, grid.title)
        self.horizontalHeader().sectionPressed.disconnect()  # a click sorts, and selects nothing
        self.horizontalHeader().sectionClicked.connect(sheet.sort_by)
        if (named := grid.named_rows) is not None:
            self.doubleClicked.connect(lambda index: point_at(named[sheet.lines[index.row()]]))
        self.command("Copy the whole table", self._copy_all)
        self.fit_columns(most=520)
        self._widths = [self.columnWidth(place) for place in range(len(grid.fields))]
        self._fit_height = partial(self.height_for, min(len(grid), MOST_ROWS_IN_VIEW))
        self.setFixedHeight(self._fit_height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        spare = self.viewport().width() - sum(self._widths)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + max(0, spare) * width // sum(self._widths))
        self.setFixedHeight(self._fit_height() + self.horizontalScrollBar().sizeHint().height() * (spare < 0))

    def _copy_all(self) -> None:
        self.selectAll()
        self.copy(with_titles=True)
