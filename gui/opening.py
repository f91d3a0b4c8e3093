"""Open, New and the examples. Each runs in the background, and only there loads the engine."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from engine.contracts.job import Job
from gui import dialogs
from gui.jobs import Jobs, Task
from gui.widgets import MessageBar
from resources import Example, examples

if TYPE_CHECKING:
    from engine.table.study import Study


@dataclass(frozen=True)
class Opened:
    study: "Study"
    path: Path | None = None
    sheets: list[str] = field(default_factory=list)


class Opener(QObject):
    opened = Signal(Opened)

    def __init__(self, parent: QWidget, jobs: Jobs, messages: MessageBar) -> None:
        super().__init__(parent)
        self._widget, self._jobs, self._messages = parent, jobs, messages
        self._task: Task | None = None
        self.folder = Path.home()

    def add_to(self, menu: QMenu) -> None:
        menu.addAction("&New table", QKeySequence(QKeySequence.StandardKey.New), self.new_table)
        menu.addAction("&Open…", QKeySequence(QKeySequence.StandardKey.Open), self.choose_file)
        samples = menu.addMenu("Open an e&xample")
        for example in examples():
            samples.addAction(example.title, partial(self.open_example, example))

    def choose_file(self) -> None:
        if path := dialogs.ask_to_open(
            self._widget, "Open", self.folder, f"Tables and projects ({dialogs.TABLES} *.reducta)"
        ):
            self.open_file(path)

    def open_file(self, path: Path, sheet: str | None = None) -> None:
        self.folder = path.parent
        self.start(f"Opening {path.name}", partial(from_file, path, sheet))

    def open_example(self, example: Example) -> None:
        self.start("Opening the example", partial(from_example, example))

    def new_table(self) -> None:
        self.start("Making a table", blank)

    def start(self, doing: str, work: Callable[[Job], Opened]) -> None:
        def with_views(job: Job) -> Opened:
            import_module("gui.workspace")  # which would hold up the window for most of a second
            return work(job)

        self._jobs.drop(self._task)
        self._task = self._jobs.start(doing, with_views, self.opened.emit)

    def explain(self, opened: Opened) -> None:
        """Says what was chosen for the user, once the table is on show."""
        if opened.path and len(opened.sheets) > 1:
            offer = ("Open another sheet…", partial(self._choose_sheet, opened.path, opened.sheets))
            self._messages.say(f"Opened “{opened.study.name}”, one of {len(opened.sheets)} sheets.", offer=offer)

    def _choose_sheet(self, path: Path, sheets: list[str]) -> None:
        sheet, accepted = QInputDialog.getItem(self._widget, "Open another sheet", "Sheet:", sheets, editable=False)
        if accepted:
            self.open_file(path, sheet)


def from_file(path: Path, sheet: str | None, job: Job) -> Opened:
    from engine.files.opening import open_study, sheet_names

    study = open_study(path, job, sheet)
    job.check()
    return Opened(study, path, sheet_names(path))


def from_example(example: Example, job: Job) -> Opened:
    from engine.files.examples import open_example

    return Opened(open_example(example, job))


def blank(job: Job) -> Opened:
    from engine.table.roles import blank_table
    from engine.table.study import Study

    return Opened(Study("New table", blank_table()))
