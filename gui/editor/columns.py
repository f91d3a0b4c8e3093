"""Each column's name, role, kind and cuts."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from engine.contracts.errors import InputError
from engine.contracts.wording import listed
from engine.reports.inputs import column_summary
from engine.table import edits
from engine.table.coding import spell_cut
from engine.table.table import Column, Kind, Role, Table
from gui.document import Document, Panel
from gui.editor.sheet import Sheet
from gui.editor.view import SheetView
from gui.widgets import column, decimal_mark, label

Key = TypeVar("Key")
ROLE_NAMES = {Role.CONDITION: "Condition", Role.DECISION: "Outcome", Role.LABEL: "Label", Role.IGNORED: "Ignored"}
KIND_NAMES = {Kind.NUMBERS: "Numbers", Kind.CATEGORIES: "Categories"}
ANSWERS = {False: "No", True: "Yes"}
NAME, ROLE, KIND, REQUIRED, CUTS, VALUES = range(6)
CHOICES = {ROLE: list(ROLE_NAMES.values()), KIND: list(KIND_NAMES.values()), REQUIRED: list(ANSWERS.values())}


class ColumnsSheet(Sheet):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._columns = document, document.table.columns

    def refresh(self) -> None:
        self._columns = self._document.table.columns
        self.reshape(len(self._columns), ["Name", "Role", "Kind", "Required", "Cut at", "Values"])

    def text(self, row: int, column: int) -> str:
        shown = self._columns[min(row, len(self._columns) - 1)]
        if column == VALUES:
            return column_summary(shown)
        cuts = "; ".join(spell_cut(shown, cut) for cut in shown.cuts)
        return (shown.name, ROLE_NAMES[shown.role], KIND_NAMES[shown.kind], ANSWERS[shown.required], cuts)[column]

    def shown(self, row: int, column: int) -> str:
        return self.text(row, column) + ("  ▾" if column in CHOICES else "")

    def is_faint(self, row: int, column: int) -> bool:
        return column == VALUES or (column == REQUIRED and self.text(row, column) == ANSWERS[False])

    def is_editable(self, column: int) -> bool:
        return column != VALUES

    def choices(self, column: int) -> Sequence[str]:
        return CHOICES.get(column, ())

    def enter(self, entries: Mapping[tuple[int, int], str]) -> None:
        table = self._document.table
        for (place, part), text in entries.items():
            table = _entered(table, table.columns[place], part, text)
        self._document.change("change a column", table=table)


def _entered(table: Table, changed: Column, part: int, text: str) -> Table:
    if part == NAME:
        return edits.rename(table, changed, text)
    if part == ROLE:
        return edits.set_role(table, changed, _key(ROLE_NAMES, text))
    if part == KIND:
        return edits.set_kind(table, changed, _key(KIND_NAMES, text))
    if part == REQUIRED:
        return edits.set_required(table, changed, _key(ANSWERS, text or ANSWERS[False]))
    return edits.set_cuts(table, changed, text, decimal_mark())


def _key(names: Mapping[Key, str], text: str) -> Key:
    for key, name in names.items():
        if name.lower() == text.strip().lower():
            return key
    raise InputError(f"“{text}” is none of {listed(list(names.values()))}.")


class ColumnsPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.sheet = ColumnsSheet(document)
        self.view = SheetView(self.sheet, "Columns")
        self.view.allow_editing()
        self.view.refused.connect(document.refused)
        self.view.horizontalHeader().setStretchLastSection(True)
        explanation = (
            "A condition is a test that may be chosen; a required one always is. A label only names a case. "
            "Numbers are cut into intervals for you, unless you type cuts such as 40; 55."
        )
        self.setLayout(column(label(explanation, "muted", wrap=True), self.view, margin=10))

    def refresh(self) -> None:
        first = not self.sheet.titles
        self.sheet.refresh()
        if first:
            self.view.fit_columns(most=190)
