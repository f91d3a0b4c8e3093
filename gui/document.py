"""The study being worked on, and its history of edits."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QShowEvent, QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.table.difference import Difference
from engine.table.study import Study
from engine.table.table import Table
from gui.jobs import Jobs

_revisions = itertools.count()


class Document(QObject):
    changed = Signal()
    refused = Signal(Exception)
    pointed_at = Signal(object)  # the ids of rows that a result or a finding names

    def __init__(self, study: Study, parent: QObject) -> None:
        super().__init__(parent)
        self.study = study
        self.revision = self.saved_revision = next(_revisions)  # undo brings an earlier number back
        self.history = QUndoStack(self)

    @property
    def table(self) -> Table:
        return self.study.table

    @property
    def modified(self) -> bool:
        return self.revision != self.saved_revision

    def mark_unsaved(self) -> None:
        self.saved_revision = next(_revisions)

    def change(self, what: str, **fields: Any) -> None:
        self._become(what, replace(self.study, **fields))

    def _become(self, what: str, study: Study, way_back: Difference | None = None) -> None:
        if study != self.study:
            self.history.push(_Edit(what, self, study, way_back))

    def edit_table(self, what: str, edit: Callable[[Table], Table]) -> None:
        """Applies the edit wholly, or says why not."""
        try:
            self.change(what, table=edit(self.table))
        except InputError as error:
            self.refused.emit(error)

    def change_in_background(
        self,
        jobs: Jobs,
        doing: str,
        what: str,
        work: Callable[[Study, Job], Study],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """For an edit that takes a while to work out. It is refused if another comes first."""
        study, revision = self.study, self.revision

        def prepare(job: Job) -> tuple[Study, Difference]:
            changed = work(study, job)
            way_back = Difference(changed.table, study.table)
            job.check()
            return changed, way_back

        def done(prepared: tuple[Study, Difference]) -> None:
            if self.revision == revision:
                self._become(what, *prepared)
                then()
            else:
                self.refused.emit(InputError(f"Could not {what}: the table changed meanwhile. Try again."))

        jobs.start(doing, prepare, done)


class _Edit(QUndoCommand):
    """Holds whichever side of the edit the document is not on."""

    def __init__(self, what: str, document: Document, study: Study, way_back: Difference | None) -> None:
        super().__init__(what)
        self._document, self._way_back = document, way_back
        self._first: Study | None = study  # at hand the first time, so there is nothing to rebuild
        self._revision = next(_revisions)

    def _keep(self, study: Study, revision: int) -> None:
        self._settings = {key: value for key, value in vars(study).items() if key != "table"}
        self._difference = self._way_back or Difference(self._document.table, study.table)
        self._revision, self._way_back = revision, None

    def redo(self) -> None:
        document = self._document
        study, revision = document.study, document.revision
        document.study = self._first or Study(table=self._difference.apply(study.table), **self._settings)
        document.revision, self._first = self._revision, None
        self._keep(study, revision)
        document.changed.emit()

    def undo(self) -> None:
        self.redo()


class Panel(QWidget):
    """A view of the document that is brought up to date only while it can be seen."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._shown_revision = -1
        document.changed.connect(self._catch_up)

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._shown_revision != self.document.revision:
            self._shown_revision = self.document.revision
            self.refresh()
