"""Saves a table for other programs, in the background."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.contracts.job import Job
from gui import dialogs
from gui.jobs import Jobs
from gui.messages import MessageBar

if TYPE_CHECKING:
    from engine.table.study import Study

WORKBOOK = {".xlsx": "Excel workbook, with roles and costs"}
KINDS = {**WORKBOOK, ".csv": "CSV, the cells only", ".arff": "Weka ARFF"}


def save_table_as(parent: QWidget, study: "Study", jobs: Jobs, messages: MessageBar, source: Path | None) -> None:
    """The file that the table came from is kept, since it may hold more than the table."""
    folder, name = (source.parent, f"{study.name} table") if source else (Path.home(), study.name)
    if path := dialogs.ask_to_save(parent, "Save the table", folder, name, KINDS):
        _start(path, study, source, jobs, messages)


def save_template(parent: QWidget, folder: Path, jobs: Jobs, messages: MessageBar) -> None:
    if path := dialogs.ask_to_save(parent, "Save a template", folder, "Reducta template", WORKBOOK):
        _start(path, None, None, jobs, messages)


def _start(path: Path, study: "Study | None", source: Path | None, jobs: Jobs, messages: MessageBar) -> None:
    def write(job: Job) -> None:
        from engine.files.saving import protect_source
        from engine.files.table_writers import write_table  # slow to load
        from engine.files.template import template

        protect_source(path, source)
        write_table(study or template(), path, job)

    jobs.start(f"Saving {path.name}", write, lambda _: messages.say_saved(path), writes=True)
