"""Reads a table of any format, and says how it was read."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from engine.contracts.job import Job
from engine.files.books import Book, open_book
from engine.files.choices import NO_HEADER, ChoiceError, Choices, Doubt
from engine.files.declared.arff import read_arff
from engine.files.declared.isf import read_isf
from engine.files.declared.orange import is_orange, read_orange
from engine.files.delimited import read_delimited
from engine.files.headers import OUTCOME_HEADING
from engine.files.layout import find_layout, headed_layout
from engine.files.project import PROJECT_SUFFIX, read_project
from engine.files.sheets import Sheet
from engine.files.sources import Text, is_workbook, naming, text_of
from engine.files.study_sheets import CASES, ROLES, SETTINGS, holds_settings
from engine.files.values import ValueReader, unguarded
from engine.table import edits
from engine.table.roles import new_table, with_outcome
from engine.table.study import Study
from engine.table.table import FEW_VALUES, Role, Table

LINES_TO_RECOGNISE = 1_000


@dataclass(frozen=True)
class Reading:
    study: Study
    found: Choices = field(default_factory=Choices)  # None where a choice does not apply
    doubts: Sequence[Doubt] = ()

    @property
    def questions(self) -> list[Doubt]:
        return [doubt for doubt in self.doubts if doubt.choice]


def read_file(path: Path, choices: Choices, job: Job) -> Reading:
    with naming(path.name):
        if path.suffix.lower() == PROJECT_SUFFIX:
            return Reading(read_project(path, job))
        job.progress(f"Reading {path.name}")
        if is_workbook(path):
            with open_book(path) as book:
                return _from_book(book, path.stem, choices, job)
        if choices.sheet:
            raise ChoiceError(f"It has no sheet “{choices.sheet}”: only workbooks have sheets.")
        with text_of(path, choices.encoding) as text:
            return _from_text(text, path.stem, path.suffix.lower(), choices, job)


def read_pasted(pasted: str, choices: Choices, job: Job) -> Reading:
    with naming("The clipboard"):
        return _from_text(Text(io.StringIO(pasted, newline=""), pasted.count("\n")), "Pasted table", "", choices, job)


def _from_text(text: Text, name: str, suffix: str, choices: Choices, job: Job) -> Reading:
    """The content tells the format, since .dat, .tab and .txt each stand for several."""
    top = list(islice(text.stream, LINES_TO_RECOGNISE))
    first = next((line for line in (line.strip("\ufeff \t\r\n").lower() for line in top) if line[:1] not in "%#"), "")
    if suffix == ".arff" or re.match(r"@(relation|attribute)\s", first):
        read = read_arff
    elif suffix == ".isf" or first.startswith("**attributes"):
        read = read_isf
    elif is_orange(top):
        read = read_orange
    else:
        text.stream.seek(0)
        return _from_sheet(read_delimited(text, choices, job), name, choices, job, uci=suffix == ".data")
    table = read(chain(top, text.stream), job).table(choices.missing, job)
    return Reading(Study(name, table), Choices(encoding=text.encoding), text.doubts)


def _from_book(book: Book, stem: str, choices: Choices, job: Job) -> Reading:
    by_name = {name.casefold(): name for name in book.names}
    settings = set(filter(holds_settings, book.names))
    cases = by_name.get(CASES.casefold()) if ROLES.casefold() in by_name else None
    if chosen := choices.sheet or cases:
        name, sheet = chosen, book.read(chosen, job)
    else:
        name, sheet = _first_table(book, sorted(book.names, key=lambda name: name in settings), job)
    title = stem if name == cases or set(book.names) <= settings | {name} else f"{stem}, {name}"
    if name == cases and choices == Choices(choices.sheet) and sheet.cells.size and "" not in sheet.cells[0]:
        choices = replace(choices, header_row=sheet.first_row, keep_all_rows=True)  # as it was written
    reading = _from_sheet(sheet, title, replace(choices, sheet=name), job)
    if name in settings or cases not in (None, name):
        return reading
    study = reading.study
    for titles, apply in SETTINGS:
        for other in filter(None, (by_name.get(title.casefold()) for title in titles)):
            if (cells := book.read(other, job)).cells.size:
                with naming(f"Sheet “{other}”"):
                    if applied := apply(study, headed_layout(cells)):
                        study = applied
                        break
    return replace(reading, study=study)


def _first_table(book: Book, names: list[str], job: Job) -> tuple[str, Sheet]:
    """Passes over cover sheets and short notes."""
    small = []
    for name in names:
        sheet = book.read(name, job)
        height, width = sheet.cells.shape
        if width > 1 and height > (2 if width > 2 else FEW_VALUES):
            return name, sheet
        small.append((name, sheet))
    if not small:
        raise ChoiceError("It holds no table.")
    return max(small, key=lambda named: (named[1].cells.shape[1] > 1, named[1].cells.size))


def _from_sheet(sheet: Sheet, name: str, choices: Choices, job: Job, uci: bool = False) -> Reading:
    layout = find_layout(sheet, choices, header_expected=not uci)
    if len(layout.header) < 1 + choices.needs_outcome:
        raise ChoiceError(
            "It has only one column. A table needs attributes and an outcome, separated by commas, semicolons or tabs."
        )
    values = ValueReader(layout, choices, sheet.separator)
    table = new_table([unguarded(name) if sheet.separator else name for name in layout.header], values.arrays(job))
    doubts = [*layout.doubts, *values.doubts.values()]
    if outcomes := [place for place, heading in enumerate(layout.groups) if OUTCOME_HEADING.fullmatch(heading)]:
        table = _with_outcomes(table, outcomes)
    elif uci and layout.header_row == NO_HEADER:
        table = _with_class_first(table)
        doubts.append(Doubt("The file does not say which column is the outcome; it is often the first. Check it."))
    found = replace(values.found, header_row=layout.header_row, separator=sheet.separator, encoding=sheet.encoding)
    return Reading(Study(name, table), found, doubts)


def _with_outcomes(table: Table, places: list[int]) -> Table:
    roles = (Role.CONDITION if column.role is Role.DECISION else column.role for column in table.columns)
    columns = zip(table.columns, roles, strict=True)
    return with_outcome(
        [replace(c, role=Role.DECISION if i in places else role) for i, (c, role) in enumerate(columns)]
    )


def _with_class_first(table: Table) -> Table:
    """If the last column is a measurement, and the first attribute could be a class."""
    if table.conditions and table.decision and table.decision.cells.array.dtype == float:
        first, last = (len(column.cells.coded[1]) for column in (table.conditions[0], table.decision))
        if 1 < first <= FEW_VALUES < last:
            return edits.set_role(table, table.conditions[0], Role.DECISION)
    return table
