"""Proves an installation: opens the window, runs every example and method, and writes and reads the files."""

import math
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from engine.contracts.job import Job
from engine.files.opening import open_study
from engine.files.project import write_project
from engine.files.workbook import write_workbook
from engine.methods.catalogue import METHODS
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
    for example in sorted(examples(), key=lambda example: example.id == "pumps"):
        _finish(window, window.welcome.examples[example.id].click)
        space = _run(window)
        print(f"{example.title}: {space.results.earlier.currentText()}")
    for method in METHODS:
        space.document.change("choose a method", method=method)
        run = _run(window).runs.current
        _require(
            bool(run and run.result and math.isclose(run.result.answer.value, PUMPS_OPTIMUM)),
            f"{method} missed the optimum",
        )
    assert run
    write_workbook(run.report, folder / "result.xlsx", Job())
    write_project(space.document.study, folder / "pumps.reducta", Job(), space.runs.past())
    for file, sheet in (("result.xlsx", "Reduced table"), ("pumps.reducta", None)):
        _require(
            len(open_study(folder / file, Job(), sheet).table) == len(space.document.table), f"{file} did not read back"
        )
    canvas = space.results.tree.canvas
    _require(png_bytes(as_image(canvas.size(), canvas.paint_on)).startswith(b"\x89PNG"), "no PNG was made")
    _require(b"<path" in svg_bytes(canvas.size(), canvas.paint_on, 96), "no SVG was made")


def _run(window: MainWindow) -> Workspace:
    space = window.workspace
    assert space
    before = space.runs.current
    _finish(window, space.method.run.click)
    _require(space.runs.current is not before and "held-out" in space.results.sentence.text(), "a run gave no result")
    for tabs in (space.tabs.tabBar(), space.results.tabs):
        for place in range(tabs.count()):
            tabs.setCurrentIndex(place)
            window.grab()
    return space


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
