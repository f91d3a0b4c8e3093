"""The table of cases."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog

from engine.contracts.wording import counted
from engine.table import edits
from engine.table.cells import spell
from engine.table.table import Column, Kind, Role
from gui.document import Document, Panel
from gui.editor.columns import KIND_NAMES, ROLE_NAMES
from gui.editor.header import SUBTITLE
from gui.editor.sheet import Block, Data, Sheet
from gui.editor.view import SheetView
from gui.theme import COLOURS
from gui.widgets import column, decimal_mark, label, link, row


class CasesSheet(Sheet):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.table = document, document.table

    def refresh(self) -> None:
        self.table = self._document.table
        self.reshape(len(self.table), [column.name for column in self.table.columns])

    def _column(self, place: int) -> Column:
        """While rows and columns are being removed, a view may still ask for one that has gone."""
        return self.table.columns[min(place, len(self.table.columns) - 1)]

    def text(self, row: int, column: int) -> str:
        return spell(self._column(column).cells.array[row]) if row < len(self.table) else ""

    def is_number(self, column: int) -> bool:
        return self._column(column).kind is Kind.NUMBERS

    def is_faint(self, row: int, column: int) -> bool:
        return self._column(column).role in (Role.LABEL, Role.IGNORED)

    def is_editable(self, column: int) -> bool:
        return True

    def write(self, top: int, left: int, block: Block) -> None:
        what = "edit a cell" if len(block) == len(block[0]) == 1 else "paste"
        self._document.change(what, table=edits.set_cells(self.table, top, left, block, decimal_mark()))

    def fill(self, rows: range, columns: range, text: str) -> None:
        self._document.change(
            "paste" if text else "clear", table=edits.fill(self.table, rows, columns, text, decimal_mark())
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            shown = self._column(section)
            if role == SUBTITLE:
                plain = "Required" if shown.required else KIND_NAMES[shown.kind]
                return plain if shown.role is Role.CONDITION else ROLE_NAMES[shown.role]
            if role == Data.BackgroundRole and shown.role is not Role.CONDITION:
                return COLOURS.warning_wash if shown.role is Role.DECISION else COLOURS.grid
        return super().headerData(section, orientation, role)


class CasesPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.sheet = CasesSheet(document)
        self.view = view = SheetView(self.sheet, "Table of cases", row_titles=True)
        view.allow_editing()
        view.refused.connect(document.refused)
        view.command("Copy with column names", partial(view.copy, with_titles=True))
        view.command("", lambda: None).setSeparator(True)
        view.command("Insert rows above", self._insert_rows)
        view.command("Remove rows", self._remove_rows)
        self._column_actions = [
            view.command("Insert columns before", self._insert_columns),
            view.command("Remove columns", self._remove_columns),
        ]
        view.horizontalHeader().customContextMenuRequested.connect(self._column_menu)
        view.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        view.verticalHeader().customContextMenuRequested.connect(self._row_menu)
        self._size = label(look="muted")
        tools = row(
            self._size,
            None,
            link("Add row", self._add_row),
            link("Add column", self._add_column),
            link("Remove rows", self._remove_rows, "Removes the rows of the selected cells"),
            link("Remove columns", self._remove_columns, "Removes the columns of the selected cells"),
            spacing=0,
        )
        self.setLayout(column(tools, view, margin=10, spacing=6))

    def refresh(self) -> None:
        before, first = [c.id for c in self.sheet.table.columns], not self.sheet.titles
        self.sheet.refresh()
        if first or before != [c.id for c in self.sheet.table.columns]:
            self.view.fit_columns()
        self._size.setText(f"{counted(self.sheet.height, 'row')}, {counted(len(self.sheet.titles), 'column')}")

    def _add_row(self) -> None:
        self.document.edit_table("add a row", lambda table: edits.insert_rows(table, len(table), 1))
        self._go_to(self.sheet.height - 1, 0)

    def _add_column(self) -> None:
        self.document.edit_table("add a column", lambda table: edits.insert_columns(table, len(table.columns), 1))
        self._go_to(0, len(self.sheet.titles) - 1)

    def _go_to(self, row: int, column: int) -> None:
        self.view.setCurrentIndex(self.sheet.index(row, column))
        self.view.setFocus()

    def _insert_rows(self) -> None:
        rows = self.view.selection()[0]
        self.document.edit_table("insert rows", lambda table: edits.insert_rows(table, rows.start, len(rows) or 1))

    def _insert_columns(self) -> None:
        places = self.view.selection()[1]
        self.document.edit_table(
            "insert columns", lambda table: edits.insert_columns(table, places.start, len(places) or 1)
        )

    def _remove_rows(self) -> None:
        rows = self.view.selection()[0]
        self.document.edit_table(
            "remove rows", lambda table: edits.remove_rows(table, np.arange(rows.start, rows.stop))
        )

    def _remove_columns(self) -> None:
        self.document.edit_table("remove columns", lambda table: edits.remove_columns(table, self.view.selection()[1]))

    def _rename(self, place: int) -> None:
        chosen = self.document.table.columns[place]
        name, accepted = QInputDialog.getText(self, "Rename the column", "Name:", text=chosen.name)
        if accepted and name != chosen.name:
            self.document.edit_table("rename a column", lambda table: edits.rename(table, chosen, name))

    def _row_menu(self, point: QPoint) -> None:
        header = self.view.verticalHeader()
        if (place := header.logicalIndexAt(point)) not in self.view.selection()[0]:
            self.view.selectRow(place)
        self.view.pop_up(header.mapToGlobal(point))

    def _column_menu(self, point: QPoint) -> None:
        header = self.view.horizontalHeader()
        if (place := header.logicalIndexAt(point)) < 0:
            return
        if place not in self.view.selection()[1]:
            self.view.selectColumn(place)
        chosen, menu = self.document.table.columns[place], self.view.new_menu()

        def offer(text: str, checked: bool, what: str, edit: Any) -> None:
            action = menu.addAction(text, lambda: self.document.edit_table(what, edit))
            action.setCheckable(True)
            action.setChecked(checked)

        for role, name in ROLE_NAMES.items():
            offer(name, chosen.role is role, "set a role", partial(edits.set_role, column=chosen, role=role))
        menu.addSeparator()
        for kind, name in KIND_NAMES.items():
            offer(name, chosen.kind is kind, "set a kind", partial(edits.set_kind, column=chosen, kind=kind))
        menu.addSeparator()
        menu.addAction("Rename…", lambda: self._rename(place))
        menu.addActions(self._column_actions)
        menu.popup(header.mapToGlobal(point))
