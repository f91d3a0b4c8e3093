"""Takes the manual's screenshots from the real window: `python docs/screenshots.py`."""

from pathlib import Path

from PySide6.QtTest import QTest

from gui.app import show_window, shut_down
from gui.window import MainWindow

# The picture's name, the example, and the tabs to show on the left and on the right.
SHOTS = [
    ("window", "clinic", "Mistakes", "Search tree"),
    ("terms", "wine-measured", "Fuzzy terms", "Summary"),
    ("rules", "clinic", "Prices", "Rules"),
]


def settle(window: MainWindow) -> None:
    QTest.qWait(100)
    while window.jobs.tasks:
        window.jobs.tasks[0].wait(20)  # unlike qWait, this lets the job's thread run Python
        QTest.qWait(1)
    QTest.qWait(100)


def main() -> None:
    _, window = show_window()
    window.showNormal()
    window.resize(1366, 740)
    for name, example, left, right in SHOTS:
        window.welcome.examples[example].click()
        settle(window)
        space = window.workspace
        assert space
        space.method.run.click()
        settle(window)
        space.tabs.setCurrentIndex([space.tabs.tabText(place) for place in range(space.tabs.count())].index(left))
        space.results.sections.open(right)
        settle(window)
        window.grab().save(str(Path(__file__).parent / "images" / f"{name}.png"))
    shut_down(window)


if __name__ == "__main__":
    main()
