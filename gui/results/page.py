"""One section of a report, as a scrolling page."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from engine.contracts.blocks import Bars, Block, Chart, Grid, Note, Section, Style
from engine.reports.text import cell_text, places
from engine.table.cells import spell
from gui.editor.sheet import Sheet
from gui.editor.view import SheetView
from gui.results.charts import ChartView
from gui.results.figure import Figure, SavePicture
from gui.widgets import MessageBar, column, holder

MOST_ROWS_IN_VIEW = 14


class GridSheet(Sheet):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._fields, self._places = grid.fields, [places(field) for field in grid.fields]
        self.height, self.titles = len(grid), [field.name for field in grid.fields]

    def text(self, row: int, column: int) -> str:
        return spell(self._fields[column].values[row])

    def shown(self, row: int, column: int) -> str:
        field = self._fields[column]
        return cell_text(field.values[row], field.style, self._places[column])

    def is_number(self, column: int) -> bool:
        return self._fields[column].style is not Style.PLAIN


class GridView(SheetView):
    """As tall as its rows, up to a limit, and spread over the width of the page."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(GridSheet(grid), grid.title)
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


def section_page(section: Section, save_picture: SavePicture) -> QWidget:
    notes_first = sorted(section.blocks, key=lambda block: not isinstance(block, Note))
    layout = column(*(_widget(block, save_picture) for block in notes_first), None)
    layout.setContentsMargins(0, 10, 4, 0)
    page = QScrollArea(widgetResizable=True)
    page.setWidget(holder(layout, "page"))
    return page


def _widget(block: Block, save_picture: SavePicture) -> QWidget:
    if isinstance(block, Note):
        bar = MessageBar()
        bar.say(block.text, "warning" if block.warning else "note")
        return bar
    if isinstance(block, Chart):
        view, grid = ChartView(), block.data
        view.draw(block)
        view.setFixedHeight(84 + 30 * len(grid) if isinstance(block, Bars) else 320)
        figure = Figure(view, save_picture)
    else:
        assert isinstance(block, Grid)
        figure, grid = Figure(GridView(block)), block
    figure.describe(grid.title, grid.footnote)
    return figure
