"""Writes paragraphs and grids down one worksheet."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter

from engine.contracts.blocks import Field, Grid, Style
from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.reports.text import cell_text, places
from engine.table.cells import is_missing

LONGEST_TEXT = 32_767
WIDEST_COLUMN = 70
POINTS_PER_LINE = 1.4  # times the font's size
INK = "1F2A37"
TITLE = Font(name="Calibri", size=16, bold=True, color=INK)
LEAD = Font(name="Calibri", size=13, color=INK)
BODY = Font(name="Calibri", size=11, color=INK)
HEADING = Font(name="Calibri", size=12, bold=True, color=INK)
ASIDE = Font(name="Calibri", size=10, italic=True, color="5B6777")
WARNING = Font(name="Calibri", size=11, color="8A5200")
_BOLD = Font(name="Calibri", size=11, bold=True)
_HEADER = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
_HEADER_FILL = PatternFill("solid", fgColor="2F4B6E")
_RULE = Border(bottom=Side("thin", color="D9DEE5"))
_SCORES = "[=0]0;[<0.001]0.000E+00;#,##0.0000"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
ROWS_RULED = 2_000  # beyond this a grid's cells go unstyled, which is several times faster


def clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def _length(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def column_widths(grid: Grid) -> list[float]:
    def width(field: Field) -> float:
        decimal_places = places(field)
        longest = max((_length(cell_text(v, field.style, decimal_places)) for v in field.values[:500]), default=0)
        return min(WIDEST_COLUMN, max(8, longest, _length(field.name) + 2) * 1.1 + 3)

    return [width(field) for field in grid.fields]


def _number_format(field: Field) -> str:
    amounts = "#,##0." + "0" * places(field)
    return {Style.COUNT: "#,##0", Style.AMOUNT: amounts, Style.SHARE: "0.0%", Style.SCORE: _SCORES}.get(
        field.style, "General"
    )


class SheetWriter:
    """Rows are streamed, so widths and frozen panes must be known before the first is written."""

    def __init__(self, book: Workbook, title: str, widths: Sequence[float], job: Job) -> None:
        self.sheet: Any = book.create_sheet(title)
        self.row = 1  # the next to be written
        self.widths, self._job = widths, job
        for place, width in enumerate(widths, 1):
            self.sheet.column_dimensions[get_column_letter(place)].width = width
        self.sheet.page_setup.orientation = "landscape"
        self.sheet.page_setup.fitToHeight = 0
        self.sheet.sheet_properties.pageSetUpPr.fitToPage = True

    def skip(self, rows: int = 1) -> None:
        for _ in range(rows):
            self._append([])

    def paragraph(self, text: str, font: Font) -> None:
        """Across all the columns. Excel does not fit a merged row to its text, so the height is estimated."""
        cell, size = self._cell(text), font.size or 11
        cell.font, cell.alignment = font, Alignment(wrap_text=True, vertical="top")
        lines = math.ceil(_length(text) * size / 11 / sum(self.widths))
        self.sheet.merged_cells.add(f"A{self.row}:{get_column_letter(max(2, len(self.widths)))}{self.row}")
        self.sheet.row_dimensions[self.row].height = min(409, lines * size * POINTS_PER_LINE + 3)
        self._append([cell])

    def grid(self, grid: Grid, indents: Sequence[int] | None = None) -> None:
        sides = [
            Alignment(
                horizontal="left" if f.style is Style.PLAIN else "right", vertical="top", wrap_text=True, indent=1
            )
            for f in grid.fields
        ]
        header = [self._cell(field.name) for field in grid.fields]
        for cell, side in zip(header, sides, strict=True):
            cell.font, cell.fill, cell.alignment = _HEADER, _HEADER_FILL, side
        self._append(header)
        formats, ruled = [_number_format(field) for field in grid.fields], len(grid) <= ROWS_RULED
        with_bold = [column for column, field in enumerate(grid.fields) if field.bold]
        for place, values in enumerate(zip(*(field.values for field in grid.fields), strict=True)):
            if place % 500 == 0:
                self._job.progress(f"Writing “{self.sheet.title}”", place / len(grid))
            cells = [self._cell(value, number_format) for value, number_format in zip(values, formats, strict=True)]
            if ruled:
                for cell, side in zip(cells, sides, strict=True):
                    cell.border, cell.alignment = _RULE, side
                self._fit_row(values)
            for column in (column for column in with_bold if place in grid.fields[column].bold):
                cells[column].font = _BOLD
            if indents is not None:
                cells[0].alignment = Alignment(horizontal="left", indent=min(indents[place], 250))
            self._append(cells)

    def _fit_row(self, values: Sequence[Any]) -> None:
        lengths = [_length(v) / (w - 3) for v, w in zip(values, self.widths, strict=False) if isinstance(v, str)]
        if (lines := math.ceil(max(lengths, default=1))) > 1:
            self.sheet.row_dimensions[self.row].height = min(409, lines * 11 * POINTS_PER_LINE)

    def _cell(self, value: Any, number_format: str = "General") -> Cell:
        if isinstance(value, str):
            if len(value) > LONGEST_TEXT:
                raise InputError(
                    f"A cell holds {len(value):,} characters, and Excel takes {LONGEST_TEXT:,}: “{value[:30]}…”"
                )
            cell: Cell = WriteOnlyCell(self.sheet, clean(value) or None)
            if value:
                cell.data_type = "s"  # or text that starts with = would be a formula
            return cell
        cell = WriteOnlyCell(self.sheet, None if is_missing(value) else value)
        if isinstance(value, datetime):
            cell.number_format = "yyyy-mm-dd hh:mm:ss" if value.hour or value.minute or value.second else "yyyy-mm-dd"
        elif number_format != "General":
            cell.number_format = number_format
        return cell

    def _append(self, cells: Sequence[Cell]) -> None:
        self.sheet.append(cells)
        self.row += 1
