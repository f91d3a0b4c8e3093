"""The work behind Open, New and the examples. Each runs in the background, and only there loads the engine."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.contracts.job import Job
from resources import Example

if TYPE_CHECKING:
    from engine.table.study import Study


@dataclass(frozen=True)
class Opened:
    study: "Study"
    path: Path | None = None
    sheets: list[str] = field(default_factory=list)


def from_file(path: Path, sheet: str | None, job: Job) -> Opened:
    from engine.files.opening import open_study
    from engine.files.sheets import sheet_names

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


def warm_up(job: Job) -> None:
    """Compiles or loads the kernels while the user is still choosing a table."""
    from engine.analysis import result
    from engine.methods.catalogue import METHODS

    for method in METHODS.values():
        job.check()
        result.warm_up(method)
