"""Draws chart blocks."""

import html
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QWheelEvent

from engine.contracts.blocks import Bars, Chart, Curves, Lines, Style
from engine.contracts.colours import series_colour
from engine.reports.text import cell_text, figures_text, places
from gui.theme import COLOURS
from gui.widgets import plain_tip

LONGEST_NAME = 150  # pixels
KEYS_ACROSS = 3


class ChartView(pg.GraphicsLayoutWidget):  # type: ignore[misc]  # pyqtgraph has no types
    picked = Signal(int)  # a marked point

    def __init__(self, wide: bool = False) -> None:
        super().__init__()
        self._name_room = 260 if wide else LONGEST_NAME
        self.setBackground(COLOURS.paper)
        self.setAntialiasing(True)
        self.ci.setContentsMargins(0, 0, 8, 0)
        self.ci.setSpacing(0)
        self.legend = self.addLabel("", 0, 0, color=COLOURS.ink, justify="right")
        self.plot = self.addPlot(1, 0, enableMenu=False)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setPen(COLOURS.edge)
            self.plot.getAxis(side).setTextPen(COLOURS.muted)
            self.plot.getAxis(side).enableAutoSIPrefix(False)
            self.plot.getAxis(side).setStyle(maxTickLevel=0, tickLength=3)

    def draw(self, chart: Chart) -> None:
        self.setAccessibleName(chart.title)
        self.plot.clear()
        self.show_key([field.name for field in chart.data.fields[1:]])
        if isinstance(chart, Bars):
            self._draw_bars(chart)
        elif isinstance(chart, Curves):
            self._draw_curves(chart)
        elif isinstance(chart, Lines):
            self._draw_lines(chart)

    def show_key(self, names: Sequence[str]) -> None:
        shown = (html.escape(self._short(name)) for name in names)
        keys = [f'<span style="color: {series_colour(place)}">■</span> {name}' for place, name in enumerate(shown)]
        lines = ("&nbsp;&nbsp;&nbsp; ".join(keys[at : at + KEYS_ACROSS]) for at in range(0, len(keys), KEYS_ACROSS))
        self.legend.setText("<br>".join(lines) if len(names) > 1 else "")

    def paint_on(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.render(painter, QRectF(self.rect()), self.rect())

    def sizeHint(self) -> QSize:
        return QSize(300, 160)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that the page scrolls

    def _short(self, name: str) -> str:
        return str(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self._name_room))

    def _draw_bars(self, chart: Bars) -> None:
        names, *parts = chart.data.fields
        rows, ends = np.arange(len(chart.data)), np.zeros(len(chart.data))
        height = 0.62 if chart.stacked else 0.76 / len(parts)
        for place, part in enumerate(parts):
            widths = np.nan_to_num(np.asarray(part.values, float))
            starts, y = (ends, rows) if chart.stacked else (0 * ends, rows + (place - (len(parts) - 1) / 2) * height)
            self.plot.addItem(
                pg.BarGraphItem(
                    x0=starts, width=widths, y=y, height=height, brush=series_colour(place), pen=pg.mkPen(None)
                )
            )
            ends = np.maximum(ends, starts + widths)
        for place, end in enumerate(ends if chart.stacked else ()):
            total = pg.TextItem(cell_text(end, parts[0].style, max(map(places, parts))), COLOURS.ink, anchor=(0, 0.5))
            total.setPos(end, place)
            self.plot.addItem(total)
        ticks = [self._short(name) for name in names.values]
        self.plot.getAxis("left").setTicks([list(enumerate(ticks))])
        self.plot.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, ticks)) + 14)
        self.plot.invertY(True)
        self.plot.setLabel("bottom", html.escape(chart.axis))
        self.plot.setRange(xRange=(0, ends.max() * 1.16 or 1), yRange=(-0.5, len(rows) - 0.5), padding=0)

    def _mark_points(self, chart: Lines, x: NDArray[np.float64], y: NDArray[np.float64]) -> None:
        against, line = chart.data.fields[:2]

        def tip(data: int, **_: float) -> str:
            return plain_tip(figures_text([against, line], data))

        self.points = pg.ScatterPlotItem(
            x,
            y,
            data=np.arange(len(x)),
            size=10,
            brush=series_colour(0),
            pen=COLOURS.paper,
            hoverable=True,
            hoverSize=14,
            tip=tip,
        )
        self.points.sigClicked.connect(lambda _, spots: self.picked.emit(spots[0].index()))
        self.points.setZValue(1)
        self.plot.addItem(self.points)
        if against.style is Style.COUNT:
            self.plot.getAxis("bottom").setTickSpacing(levels=[(1 + len(x) // 15, 0)])

    def _draw_curves(self, chart: Curves) -> None:
        swept, *curves = chart.data.fields
        for place, curve in enumerate(curves):
            x, y, colour = np.asarray(swept.values, float), np.asarray(curve.values, float), series_colour(place)
            marks = {"symbol": "o", "symbolSize": 7, "symbolBrush": colour, "symbolPen": colour}
            self.plot.plot(x[np.isfinite(y)], y[np.isfinite(y)], pen=pg.mkPen(colour, width=2), antialias=True, **marks)
        self.plot.setLabels(bottom=html.escape(swept.name), left=html.escape(chart.axis))
        self.plot.getAxis("bottom").setTicks([[(value, f"{value:g}") for value in swept.values]])

    def _draw_lines(self, chart: Lines) -> None:
        against, *lines = chart.data.fields
        x = np.asarray(against.values, float)
        for place, line in enumerate(lines):
            pen = pg.mkPen(series_colour(place), width=2)
            curve = pg.PlotDataItem(
                x, np.asarray(line.values, float), pen=pen, antialias=True, stepMode="right" if chart.steps else None
            )
            if chart.points and place == 0:
                self._mark_points(chart, x, np.asarray(line.values, float))
            self.plot.addItem(curve)
        for place, (at, words) in enumerate(chart.marks):
            style = {
                "position": 0.92 - 0.2 * place,
                "color": COLOURS.ink,
                "fill": COLOURS.paper + "D0",
                "anchors": [(0, 0.5), (1, 0.5)],
            }
            self.plot.addItem(
                pg.InfiniteLine(
                    at, pen=pg.mkPen(COLOURS.muted, style=Qt.PenStyle.DashLine), label=words, labelOpts=style
                )
            )
        self.plot.setLabel("bottom", html.escape(against.name))
        self.plot.setLabel("left", html.escape(chart.axis))
        top = max(float(np.nanmax(np.asarray(line.values, float), initial=0)) for line in lines)
        self.plot.setRange(
            xRange=(0, max([x.max(), *(at for at, _ in chart.marks)]) or 1), yRange=(0, top or 1), padding=0.05
        )
