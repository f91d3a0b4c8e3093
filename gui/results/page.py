"""One section of a report, as a scrolling page."""

from PySide6.QtWidgets import QScrollArea, QWidget

from engine.contracts.blocks import Bars, Block, Chart, Grid, Note, Section
from gui.results.charts import ChartView
from gui.results.figure import Figure, SavePicture
from gui.results.grid import GridView, PointAt
from gui.widgets import MessageBar, column, holder


def section_page(section: Section, save_picture: SavePicture, point_at: PointAt) -> QWidget:
    notes_first = sorted(section.blocks, key=lambda block: not isinstance(block, Note))
    layout = column(*(_widget(block, len(section.blocks), save_picture, point_at) for block in notes_first), None)
    layout.setContentsMargins(0, 10, 4, 0)
    page = QScrollArea(widgetResizable=True)
    page.setWidget(holder(layout, "page"))
    return page


def _widget(block: Block, section_size: int, save_picture: SavePicture, point_at: PointAt) -> QWidget:
    if isinstance(block, Note):
        bar = MessageBar()
        bar.say(block.text, "warning" if block.warning else "note")
        return bar
    if isinstance(block, Chart):
        view, grid = ChartView(), block.data
        view.draw(block)
        view.setFixedHeight(
            84 + (30 if len(grid) < 8 else 22) * len(grid)
            if isinstance(block, Bars)
            else 320
            if section_size == 1
            else 200
        )
        figure = Figure(view, save_picture)
    else:
        assert isinstance(block, Grid)
        figure, grid = Figure(GridView(block, point_at)), block
    figure.describe(grid.title, grid.footnote + " Double-click a line to see its rows." * (grid.named_rows is not None))
    return figure
