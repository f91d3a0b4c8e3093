"""Opens the files that a user names."""

from dataclasses import replace
from pathlib import Path

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.files.costs import price_columns, with_loss_matrix, with_prices
from engine.files.layout import Layout, find_layout, table_of
from engine.files.project import PROJECT_SUFFIX, read_project
from engine.files.sheets import naming, read_sheet, sheet_names
from engine.table.study import Study


def open_study(path: Path, job: Job, sheet: str | None = None) -> Study:
    """A project, or the named sheet of a table file; by default its first that holds a table."""
    with naming(path):
        if path.suffix.lower() == PROJECT_SUFFIX:
            return read_project(path, job)
        names = sheet_names(path)
        for name in names if sheet is None else [sheet]:
            job.progress(f"Reading {path.name}")
            cells = read_sheet(path, name, job)
            if min(cells.cells.shape) > 1 or sheet is not None or name == names[-1]:  # passes over a cover sheet
                return Study(path.stem if len(names) == 1 else f"{path.stem}, {name}", table_of(cells, job))
        raise InputError("It holds no table.")


def load_prices(study: Study, path: Path, job: Job) -> Study:
    """From the first sheet that has the right headers."""
    with naming(path):
        layouts = _layouts(path, job)
        layout = next((layout for layout in layouts if price_columns(layout.header)), layouts[0])
        return replace(study, table=with_prices(study.table, layout))


def load_loss_matrix(study: Study, path: Path, job: Job) -> Study:
    """From the first sheet whose first column is headed “action”, or else the first of all."""
    with naming(path):
        layouts = _layouts(path, job)
        layout = next((layout for layout in layouts if layout.header[0].lower() == "action"), layouts[0])
        return replace(study, losses=with_loss_matrix(study.losses, study.table, layout))


def _layouts(path: Path, job: Job) -> list[Layout]:
    sheets = (read_sheet(path, name, job) for name in sheet_names(path))
    if layouts := [find_layout(sheet) for sheet in sheets if sheet.cells.size]:
        return layouts
    raise InputError("It holds no table.")
