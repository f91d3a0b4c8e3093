"""What an open study reads from and writes to files, each in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtWidgets import QWidget

from engine.analysis.follow_ups import completed
from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.files.opening import load_loss_matrix, load_prices
from engine.files.project import PROJECT_SUFFIX, write_project
from engine.files.saving import protect_source
from engine.reports.report import report_of
from engine.table.study import Study
from gui import dialogs
from gui.document import Document
from gui.jobs import Jobs
from gui.results.figure import PICTURE_KINDS, Paint, picture_writer
from gui.runs import Runs


class FileCommands(QObject):
    said = Signal(str, object)  # words, and perhaps an offer
    saved = Signal(object)  # the project's path
    wrote = Signal(object)  # the path of a workbook or a picture

    def __init__(self, parent: QWidget, document: Document, runs: Runs, jobs: Jobs, source: Path | None) -> None:
        super().__init__(parent)
        self._widget, self._document, self._runs, self._jobs = parent, document, runs, jobs
        self.source = source
        self.project = source if source and source.suffix.lower() == PROJECT_SUFFIX else None
        self.folder = source.parent if source else Path.home()
        self._saved_edition = runs.edition

    @property
    def state(self) -> tuple[int, int]:
        """Changes whenever a save would write something else."""
        return self._document.revision, self._runs.edition

    @property
    def unsaved(self) -> bool:
        """A new result alone counts only in a project: on an untouched table it can just be run again."""
        return self._document.modified or (self.project is not None and self._runs.edition != self._saved_edition)

    def _ask_to_save(self, title: str, name: str, kinds: dict[str, str]) -> Path | None:
        if path := dialogs.ask_to_save(self._widget, title, self.folder, name, kinds):
            self.folder = path.parent
        return path

    def save(self, then: Callable[[], object] = lambda: None, ask: bool = False) -> None:
        path = self.project
        if (ask or not path) and not (
            path := self._ask_to_save(
                "Save the project", self._document.study.name, {PROJECT_SUFFIX: "Reducta project"}
            )
        ):
            return
        study, runs, state = self._document.study, self._runs.past(), self.state
        earlier = [task for task in self._jobs.tasks if task.writes]

        def write(job: Job) -> None:
            for task in earlier:
                task.wait()  # or an older save could land on top of this one
            write_project(study, path, job, runs)

        def done(_: None) -> None:
            self.project = path
            self._document.saved_revision, self._saved_edition = state
            self.saved.emit(path)
            then()

        self._jobs.start(f"Saving {path.name}", write, done, writes=True)

    def export(self) -> None:
        if not (run := self._runs.current):
            self._document.refused.emit(InputError("There is no result to export yet. Press Run first."))
            return
        if not (
            path := self._ask_to_save(
                "Export to Excel", f"{self._document.study.name} result", {".xlsx": "Excel workbook"}
            )
        ):
            return
        result, report, source = run.result, run.report, self.source
        study = result.study if result else self._document.study if run.revision == self._document.revision else None

        def write(job: Job) -> None:
            from engine.files.workbook import write_workbook  # openpyxl is slow to load, and needed only here

            protect_source(path, source)
            write_workbook(report_of(completed(result, job)) if result else report, path, job, study)

        self._jobs.start(f"Exporting {path.name}", write, lambda _: self.wrote.emit(path), writes=True)

    def save_picture(self, title: str, size: QSize, paint: Paint) -> None:
        write = picture_writer(size, paint, self._widget.logicalDpiX())
        if path := self._ask_to_save("Save the picture", title, PICTURE_KINDS):
            self._jobs.start(f"Saving {path.name}", partial(write, path), lambda _: self.wrote.emit(path), writes=True)

    def read_prices(self) -> None:
        self._read("Read prices", load_prices)

    def read_losses(self) -> None:
        self._read("Read mistake costs", load_loss_matrix)

    def _read(self, what: str, load: Callable[[Study, Path, Job], Study]) -> None:
        if path := dialogs.ask_to_open(self._widget, what, self.folder):
            self._document.change_in_background(
                self._jobs, f"Reading {path.name}", what.lower(), lambda study, job: load(study, path, job)
            )
