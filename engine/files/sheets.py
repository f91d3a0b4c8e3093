"""Reads workbooks, delimited text and the clipboard into plain grids of unparsed cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.table.table import MOST_ROWS, check_size

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TEXTS = (".csv", ".tsv", ".txt")
MOST_BYTES = 1_000_000_000
SEPARATORS = "\t;,|"  # ties go to the first: a comma is the likeliest to be a mere decimal mark
LINES_TO_JUDGE = 200


@dataclass(frozen=True, eq=False)
class Sheet:
    cells: NDArray[Any]  # objects; an empty cell is ""
    decimal_mark: str = "."
    is_text: bool = False


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong with a file into a message that starts with its name."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror or error}.") from error
    except PasswordError as error:
        raise InputError(f"{path.name}: It is protected by a password. Save a copy without one.") from error
    except CalamineError as error:
        raise InputError(f"{path.name}: It is damaged, or is not a workbook ({error}).") from error
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def sheet_names(path: Path) -> list[str]:
    """The visible worksheets; a text file has one sheet with no name."""
    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(f"It is {size / 1e6:,.0f} MB; the limit is {MOST_BYTES / 1e6:,.0f} MB.")
    if not size:
        raise InputError("The file is empty.")
    if path.suffix.lower() not in WORKBOOKS:
        return [""]
    with CalamineWorkbook.from_path(path) as book:
        sheets = book.sheets_metadata
    return [s.name for s in sheets if s.typ == SheetTypeEnum.WorkSheet and s.visible == SheetVisibleEnum.Visible]


def read_sheet(path: Path, name: str, job: Job) -> Sheet:
    if path.suffix.lower() not in WORKBOOKS:
        return _delimited(_decoded(path.read_bytes()))
    with CalamineWorkbook.from_path(path) as book:
        if name not in book.sheet_names:
            raise InputError(f"It has no sheet “{name}”. It has {', '.join(book.sheet_names)}.")
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_size(sheet.height - 1, sheet.width)
    rows = []
    for row in sheet.iter_rows() if sheet.height else ():
        rows.append(
            [str(cell).upper() if cell is True or cell is False else cell for cell in row]
        )  # or TRUE would equal 1
        if len(rows) % 2000 == 0:
            job.progress(f"Reading {path.name}", len(rows) / (sheet.total_height + 1))
    return Sheet(np.array(rows, dtype=object, ndmin=2))


def _decoded(data: bytes) -> str:
    try:
        return data.decode(chardet.detect(data)["encoding"] or "")
    except (UnicodeDecodeError, LookupError):
        raise InputError("It is not text in any encoding we know. Save it as “CSV UTF-8” or as a workbook.") from None


def _delimited(text: str) -> Sheet:
    first_line, _, rest = text.partition("\n")
    separators = SEPARATORS
    if first_line.lower().startswith("sep=") and len(first_line.rstrip("\r")) == 5:  # Excel's own hint
        separators, text = first_line[4], rest
    try:
        widths = {
            mark: [len(row) for row in islice(_reader(text[:2_000_000], mark), LINES_TO_JUDGE)] for mark in separators
        }
        separator = max(separators, key=lambda mark: _regularity(widths[mark]))
        width = max([1, *widths[separator]])
        check_size(0, width)
        frame = pd.read_csv(
            io.StringIO(text), sep=separator, header=None, names=range(width), dtype=object, na_filter=False,
            skipinitialspace=True, skip_blank_lines=False, nrows=min(MOST_ROWS, 10**8 // width) + 2, index_col=False,
        )  # fmt: skip
    except (pd.errors.ParserError, csv.Error) as error:
        reason = str(error).rpartition("C error: ")[2].strip()
        raise InputError(f"Its lines do not form a table. Look for a stray separator or quote ({reason}).") from error
    check_size(len(frame) - 1, width)
    return Sheet(frame.to_numpy(), "," if separator == ";" else ".", is_text=True)


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator)


def _regularity(widths: list[int]) -> int:
    """How many lines split into the commonest number of fields."""
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def from_clipboard(text: str) -> list[list[str]]:
    """A rectangle of cells, as spreadsheets copy it."""
    try:
        rows = list(_reader(text, "\t"))
    except csv.Error as error:
        raise InputError(f"The clipboard does not hold a table ({error}).") from error
    width = max([1, *map(len, rows)])
    return [row + [""] * (width - len(row)) for row in rows]


def to_clipboard(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()
