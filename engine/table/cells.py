"""What a cell can hold, and how typed or saved text becomes one."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Cell = float | str | datetime
MISSING = math.nan

ALWAYS_MISSING = {"", "?", "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"}
MISSING_AMONG_NUMBERS = {"na", "n/a", "n.a.", "nan", "none", "null", "nil", "missing", "*", "-", "--", "–", "—", "."}
DAY_ZERO = datetime(1899, 12, 30)  # Excel's, so that a date is the same number here and there

# A leading zero or more digits than a float keeps marks a code, which stays text.
_DIGITS = r"(?:0|[1-9][0-9]{0,14})"
_PLAIN = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{{1,2}})?")
_DRESSED = {
    mark: re.compile(
        rf"(?P<sign>[-+−]?)[$€£¥]?\s?(?P<whole>{_DIGITS}|[1-9][0-9]{{0,2}}(?:[{grouping}\s'’][0-9]{{3}}){{1,4}})"
        rf"(?:[{mark}](?P<fraction>[0-9]+))?(?P<power>[eE][-+]?[0-9]{{1,2}})?\s?(?P<unit>[%$€£¥]?)"
    )
    for mark, grouping in ((".", ","), (",", "."))
}
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2})?)?")


def is_missing(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)


def spell(cell: Cell) -> str:
    """The text that shows a cell, and reads back as it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return "" if math.isnan(cell) else f"{cell:.15g}"


def as_number(cell: Cell) -> float:
    if isinstance(cell, datetime):
        return (cell - DAY_ZERO) / timedelta(days=1)
    return MISSING if isinstance(cell, str) else cell


def as_date(number: float) -> datetime:
    return DAY_ZERO + timedelta(days=number)


def parse(raw: object, decimal_mark: str = ".") -> Cell:
    """One cell on its own."""
    cell: Cell = parse_column([raw], decimal_mark).tolist()[0]
    return cell


def parse_column(raw: Sequence[object] | NDArray[Any], decimal_mark: str = ".") -> NDArray[Any]:
    """Cells that belong together. `decimal_mark` settles only what the cells leave open, such as 1,234 alone."""
    codes, distinct = pd.factorize(np.asarray(raw, dtype=object), use_na_sentinel=False)
    values = [" ".join(value.split()) if isinstance(value, str) else value for value in distinct]
    cells = [_plain(value) for value in values]
    if decimal_mark != "." or any(isinstance(cell, str) for cell in cells):
        texts = {value for value in values if isinstance(value, str)} - ALWAYS_MISSING
        numbers = _dressed_numbers(texts, decimal_mark)
        cells = [numbers.get(value, cell) for value, cell in zip(values, cells, strict=True)]
    return np.array(cells, dtype=float if all(isinstance(cell, float) for cell in cells) else object)[codes]


def _plain(value: object) -> Cell:
    if isinstance(value, str):
        if _PLAIN.fullmatch(value):
            return float(value) + 0.0  # minus zero is zero
        if _ISO_DATE.fullmatch(value):
            try:
                return datetime.fromisoformat(value)
            except ValueError:
                return value
        return MISSING if value in ALWAYS_MISSING else value
    if isinstance(value, int | float):
        return float(value) + 0.0
    if isinstance(value, date):
        return datetime.fromisoformat(value.isoformat())
    return MISSING if value is None else str(value)


def _dressed_numbers(texts: set[str], usual_mark: str) -> dict[object, float]:
    """Numbers with a decimal comma, thousands, per cent or currency, by the mark that reads most of them."""
    texts = {text for text in texts if text.lower() not in MISSING_AMONG_NUMBERS}
    marks = sorted(_DRESSED, key=lambda mark: mark != usual_mark)
    readings = [[match for text in texts if (match := _DRESSED[mark].fullmatch(text))] for mark in marks]
    matches = max(readings, key=len)
    if len(matches) < 0.75 * len(texts):  # among words, "1,2" is a word too
        return {}
    return {match.string: _undress(match) for match in matches}


def _undress(match: re.Match[str]) -> float:
    power = int((match["power"] or "e0")[1:]) - 2 * (match["unit"] == "%")
    size = float(f"{re.sub('[^0-9]', '', match['whole'])}.{match['fraction'] or 0}e{power}")
    return 0.0 - size if match["sign"] in ("-", "−") else size
