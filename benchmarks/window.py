"""Measures how the window feels: `python benchmarks/window.py TABLE`, with a table that takes a while to search."""

import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

started = time.perf_counter()

from PySide6.QtCore import QEventLoop, QTimer  # noqa: E402

from gui.app import show_window, shut_down  # noqa: E402


def wait(what: str, done: Callable[[], object]) -> None:
    """Prints how long it took, and the longest that the event loop stood still meanwhile."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=2), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    stall = max(later - earlier for earlier, later in pairwise(ticks))
    print(f"| {what} | {ticks[-1] - ticks[0]:.2f} | {1000 * stall:.0f} |")


def main(table: Path) -> None:
    _, window = show_window()
    window.grab()
    print("| Step | Seconds | Longest stall, ms |\n|---|---|---|")
    print(f"| Window shown | {time.perf_counter() - started:.2f} | |")
    window.opener.open_file(table)
    wait("Open the table", lambda: window.workspace)
    space = window.workspace
    assert space
    space.method.run.click()
    wait("Run, until the live tree shows", lambda: space.runs.live or space.runs.current)
    until = time.perf_counter() + 5
    wait("Watch the tree for 5 s", lambda: time.perf_counter() > until)
    space.method.run.click()
    wait("Stop, until Run is offered", lambda: space.method.run.text() == "Run")
    wait("Then until the best so far shows", lambda: space.runs.current)
    wait("Then until the held-out cost shows", lambda: not window.jobs.tasks)
    shut_down(window)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
