"""Proves an installation: opens the window, runs every example and method, and writes and reads the files."""

import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from engine.analysis.result import Result
from engine.contracts.job import Job
from engine.files.opening import open_study
from engine.files.project import write_project
from engine.files.workbook import write_workbook
from engine.methods.catalogue import METHODS
from engine.reports.report import report_of
from gui.app import show_window, shut_down
from gui.results.figure import as_image, png_bytes, svg_bytes
from gui.window import MainWindow
from gui.workspace import Workspace
from resources import examples

PATIENCE = 300  # seconds for one step, compiling included
PUMPS_OPTIMUM = 11  # worked by hand in the manual


def self_test() -> int:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _, window = show_window()
    errors: list[BaseException] = []
    window.jobs.failed.connect(errors.append)
    sys.excepthook = lambda _, error, __: errors.append(error)
    try:
        with tempfile.TemporaryDirectory() as folder:
            _exercise(window, Path(folder))
    except Exception as error:
        errors.append(error)
    shut_down(window)
    for failure in errors:
        traceback.print_exception(failure)
    print("Self-test failed." if errors else "Self-test passed.")
    return int(bool(errors))


def _exercise(window: MainWindow, folder: Path) -> None:
    for example in sorted(examples(), key=lambda example: (example.id == "suppliers", example.id != "pumps")):
        _finish(window, window.welcome.examples[example.id].click)
        space, result = _run(window)
        print(f"{example.title}: {space.results.earlier.currentText()}")
        _require(result.held_out is not None, "a result had no held-out check")
        _require(example.id != "pumps" or result.answer.value == PUMPS_OPTIMUM, "the optimum was missed")
    for method in METHODS:  # the last example suits them all
        space.document.change("choose a method", method=method)
        _, result = _run(window)
    write_workbook(report_of(result), folder / "result.xlsx", Job(), result.study)
    write_project(result.study, folder / "project.reducta", Job(), space.runs.past())
    for file in ("result.xlsx", "project.reducta"):
        _require(len(open_study(folder / file, Job()).table) == len(result.study.table), f"{file} did not read back")
    canvas = space.results.sections.tree.canvas
    _require(png_bytes(as_image(canvas.size(), canvas.paint_on)).startswith(b"\x89PNG"), "no PNG was made")
    _require(b"<path" in svg_bytes(canvas.size(), canvas.paint_on, 96), "no SVG was made")


def _run(window: MainWindow) -> tuple[Workspace, Result]:
    """Presses Run, and draws every page."""
    space = window.workspace
    assert space
    before = space.runs.current
    _finish(window, space.method.run.click)
    run = space.runs.current
    if run is before or not (run and run.result):
        raise RuntimeError(f"{space.document.study.method} gave no result")
    for place in (place for place in range(space.tabs.count()) if space.tabs.isTabVisible(place)):
        _finish(window, partial(space.tabs.setCurrentIndex, place))
    for title in space.results.sections.titles:
        space.results.sections.open(title)
        space.results.grab()
    return space, run.result


def _finish(window: MainWindow, action: Callable[[], object]) -> None:
    action()
    deadline, loop = time.monotonic() + PATIENCE, QEventLoop()
    while window.jobs.tasks:
        _require(time.monotonic() < deadline, "a job did not end")
        QTimer.singleShot(10, loop.quit)
        loop.exec()


def _require(condition: bool, failure: str) -> None:
    if not condition:
        raise RuntimeError(failure)
