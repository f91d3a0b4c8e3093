"""Turns a layout's columns into cells, settling the decimal mark and the order of dates from the whole file."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.contracts.job import Job
from engine.files.choices import DAY_FIRST, MONTH_FIRST, Choices, Doubt
from engine.files.dates import dates_in
from engine.files.layout import Layout
from engine.table.cells import (
    MISSING,
    dressed_numbers,
    marks_from,
    number_candidates,
    parse_column,
    parse_distinct,
    tidy,
)
from engine.table.roles import distinct_names

VALUES_TO_JUDGE = 200
COLUMNS_TO_JUDGE = 500
FORMULA_START = re.compile(r"'*[=+\-@].")  # a CSV file guards such text with an apostrophe
_LONGEST_WHOLE = 2.0**53


class ValueReader:
    def __init__(self, layout: Layout, choices: Choices, separator: str | None) -> None:
        self._layout, self._choices, self._separator = layout, choices, separator
        self._names = distinct_names(layout.header)
        self._shown = self._marks_shown()
        self._mark = choices.decimal_mark or (min(self._shown) if len(self._shown) == 1 else layout.decimal_mark)
        self._marks = choices.decimal_mark or marks_from(self._mark)
        self.doubts: dict[str, Doubt] = {}  # one for each choice
        self.found = replace(choices, decimal_mark=self._mark)

    def arrays(self, job: Job) -> list[NDArray[Any]]:
        arrays = []
        for place in range(len(self._names)):
            job.progress("Reading the columns", place / len(self._names))
            arrays.append(without_marks(self._column(place), self._choices.missing, self._mark))
        return arrays

    def _marks_shown(self) -> set[str]:
        """The decimal marks under which alone some column reads as numbers."""
        shown: set[str] = set()
        for column in self._layout.body.T[:COLUMNS_TO_JUDGE]:
            texts = number_candidates(tidy(v) for v in pd.unique(column[:VALUES_TO_JUDGE]) if isinstance(v, str))
            fitting = [mark for mark in ".," if len(dressed_numbers(texts, mark)) == len(texts)]
            shown.update(fitting if len(fitting) == 1 else ())
        return shown

    def _column(self, place: int) -> NDArray[Any]:
        """Pieces that are numbers already stay so. The others are parsed together, each spelling once."""
        coded = [_coded(self._layout.body[:, place]), *(_coded(piece.iloc[:, place]) for piece in self._layout.rest)]
        spellings = np.concatenate([values for codes, values in coded if codes is not None] + [np.array([], object)])
        places, distinct = pd.factorize(spellings)
        cells = self._parsed(distinct.tolist(), self._names[place])[places] if len(distinct) else np.empty(0)
        parts, start = [], 0
        for codes, values in coded:
            if codes is None:
                parts.append(values)
            else:
                parts.append(np.append(cells[start : start + len(values)], MISSING)[codes])
                start += len(values)
        return np.concatenate(parts)

    def _parsed(self, values: list[object], name: str) -> NDArray[Any]:
        if self._separator:
            values = [unguarded(value) if isinstance(value, str) else value for value in values]
        cells = parse_distinct(values, self._marks)
        self._check_mark(values, name)
        return cells if cells.dtype == float else self._with_dates(cells, name)

    def _check_mark(self, values: list[object], name: str) -> None:
        """Asks about 1.234 or 1,234 if neither its column nor the rest of the file shows what is meant."""
        if self._choices.decimal_mark or (len(self._shown) == 1 and self._separator):
            return
        sample = number_candidates(tidy(value) for value in values[:VALUES_TO_JUDGE] if isinstance(value, str))
        point, comma = (dressed_numbers(sample, mark) for mark in ".,")
        if len(point) == len(comma) and 4 * len(point) >= 3 * len(sample) and point != comma:
            texts = number_candidates(tidy(value) for value in values if isinstance(value, str))
            point, comma = (dressed_numbers(texts, mark) for mark in ".,")
            example = min(str(text) for text in point if point[text] != comma.get(text))
            settled = len(point) != len(comma) or len(self._shown) == 1
            if not (settled or ("." in example and self._separator in (",", " "))):
                text = f"In “{name}”, {example} may have a decimal mark or a thousands separator."
                self.doubts["mark"] = Doubt(f"{text} Choose the decimal mark.", "--decimal point or --decimal comma")
        elif len(comma) > len(point) and 4 * len(comma) >= 3 * len(sample) and not self._separator:
            text = f"In “{name}”, text such as {min(map(str, comma.keys() - point.keys()))} is read as a number."
            self.doubts.setdefault("mark", Doubt(f"{text} To keep it as text, make the decimal mark a point."))

    def _with_dates(self, cells: NDArray[Any], name: str) -> NDArray[Any]:
        words = [cell for cell in cells.tolist() if isinstance(cell, str)]
        if not (dates_in(words[:20], True) or dates_in(words[:20], False)):
            return cells
        texts = number_candidates(words)
        readings = {order: dates_in(texts, order == DAY_FIRST) for order in (DAY_FIRST, MONTH_FIRST)}
        order = self._choices.dates or max(readings, key=lambda order: len(readings[order]))
        dates = readings[order]
        if 4 * (len(cells) - len(words) + len(dates)) < 3 * (len(cells) - len(words) + len(texts)):
            return cells
        days, months = readings.values()
        if not self._choices.dates and days != months:
            self.found = replace(self.found, dates=order)
            if not (days.keys() < months.keys() or months.keys() < days.keys()):
                example = min(str(text) for text in days if days[text] != months.get(text))
                text = f"In “{name}”, {example} may have the day or the month first. Choose the order of dates."
                self.doubts["dates"] = Doubt(text, f"--dates {DAY_FIRST} or --dates {MONTH_FIRST}")
        return np.array([dates.get(cell, cell) for cell in cells.tolist()], object)


def _coded(piece: "NDArray[Any] | pd.Series[Any]") -> tuple[NDArray[Any] | None, NDArray[Any]]:
    """Each row's place among some values, -1 if it is empty; or no places, if the piece is all numbers."""
    if isinstance(piece, pd.Series) and isinstance(piece.dtype, pd.CategoricalDtype):
        return piece.cat.codes.to_numpy(), piece.cat.categories.to_numpy(object)
    array = np.asarray(piece)
    if array.dtype.kind in "iu" and np.abs(array.astype(float)).max(initial=0) >= _LONGEST_WHOLE:
        array = array.astype(str).astype(object)  # codes, whose digits a float would lose
    if array.dtype.kind in "iuf" or pd.api.types.infer_dtype(array) == "floating":
        numbers = array.astype(float) + 0.0
        return None, np.where(np.isinf(numbers), MISSING, numbers)
    return pd.factorize(array.astype(object, copy=False))


def unguarded(text: str) -> str:
    """Without the apostrophe that kept it from being a formula. Text in single quotes is left alone."""
    return text[1:] if text.startswith("'") and FORMULA_START.match(text) and text[-1] != "'" else text


def without_marks(array: NDArray[Any], missing: tuple[str, ...], decimal_mark: str = ".") -> NDArray[Any]:
    """Empties the cells that equal one of the user's marks, so -200 also empties -200.0."""
    if not missing:
        return array
    marks = [*missing, *(parse_column([mark], decimal_mark)[0] for mark in missing)]
    array = np.where(pd.Series(array, dtype=array.dtype).isin(marks), MISSING, array)
    return (
        array.astype(float) if array.dtype != float and all(isinstance(c, float) for c in pd.unique(array)) else array
    )
