"""What an open study reads from and writes to files, each in the background."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtWidgets import QWidget

from engine.analysis.follow_ups import completed
from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.files.opening import load_loss_matrix, load_prices
from engine.files.project import PROJECT_SUFFIX, write_project
from engine.reports.report import report_of
from engine.table.study import Study
from gui import dialogs
from gui.document import Document
from gui.errands import Errands
from gui.jobs import Jobs
from gui.messages import MessageBar
from gui.results.figure import PICTURE_KINDS, Paint, picture_writer
from gui.runs import Runs

TABLE_KINDS = {**dialogs.TABLE_WORKBOOK, ".csv": "CSV, the cells only", ".arff": "Weka ARFF"}


class FileCommands(QObject):
    saved = Signal(object)  # the project's path

    def __init__(
        self, parent: QWidget, document: Document, runs: Runs, jobs: Jobs, messages: MessageBar, source: Path | None
    ) -> None:
        super().__init__(parent)
        self._widget, self._document, self._runs = parent, document, runs
        self.source = source
        self.project = source if source and source.suffix.lower() == PROJECT_SUFFIX else None
        self.errands = Errands(parent, jobs, messages, source.parent if source else None)
        self.errands.sources = [source] if source else []
        self._saved_edition = runs.edition

    @property
    def state(self) -> tuple[int, int]:
        """Changes whenever a save would write something else."""
        return self._document.revision, self._runs.edition

    @property
    def unsaved(self) -> bool:
        """A new result alone counts only in a project: on an untouched table it can just be run again."""
        return self._document.modified or (self.project is not None and self._runs.edition != self._saved_edition)

    def save(self, then: Callable[[], object] = lambda: None, ask: bool = False) -> None:
        name, kinds = self._document.study.name, {PROJECT_SUFFIX: "Reducta project"}
        path = self.errands.ask_to_save("Save the project", name, kinds) if ask or not self.project else self.project
        if not path:
            return
        study, runs, state = self._document.study, self._runs.past(), self.state

        def done(_: None) -> None:
            self.project = path
            self._document.saved_revision, self._saved_edition = state
            self.saved.emit(path)
            then()

        self.errands.start(f"Saving {path.name}", lambda job: write_project(study, path, job, runs), done, writes=True)

    def save_table(self) -> None:
        study = self._document.study

        def write(path: Path, job: Job) -> None:
            from engine.files.table_writers import write_table  # slow to load

            write_table(study, path, job)

        self.errands.save("Save the table", f"{study.name} table" if self.source else study.name, TABLE_KINDS, write)

    def export(self) -> None:
        if not (run := self._runs.current):
            self._document.refused.emit(InputError("There is no result to export yet. Press Run first."))
            return
        result, report = run.result, run.report
        study = result.study if result else self._document.study if run.revision == self._document.revision else None

        def write(path: Path, job: Job) -> None:
            from engine.files.workbook import write_workbook  # openpyxl is slow to load, and needed only here

            write_workbook(report_of(completed(result, job)) if result else report, path, job, study)

        self.errands.save("Export to Excel", f"{self._document.study.name} result", dialogs.WORKBOOK, write)

    def save_picture(self, title: str, size: QSize, paint: Paint) -> None:
        write = picture_writer(size, paint, self._widget.logicalDpiX())
        self.errands.save("Save the picture", title, PICTURE_KINDS, write)

    def read_prices(self) -> None:
        self._read("Read prices", load_prices)

    def read_losses(self) -> None:
        self._read("Read mistake costs", load_loss_matrix)

    def _read(self, what: str, load: Callable[[Study, Path, Job], Study]) -> None:
        if path := dialogs.ask_to_open(self._widget, what, self.errands.folder):
            self._document.change_in_background(
                self.errands.jobs, f"Reading {path.name}", what.lower(), lambda study, job: load(study, path, job)
            )
