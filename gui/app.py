"""Starts the window."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtWidgets import QApplication

from gui import opening
from gui.theme import apply_theme
from gui.window import MainWindow


def show_window() -> tuple[QApplication, MainWindow]:
    app = QApplication.instance() or QApplication(["reducta"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Reducta")
    apply_theme(app)
    sys.setswitchinterval(0.0005)  # the window gets its turn sooner while a job runs plain Python
    window = MainWindow()
    window.resize(QSize(1500, 900).boundedTo(window.screen().availableSize()))
    window.show()
    return app, window


def start(file: str = "") -> int:
    app, window = show_window()
    sys.excepthook = lambda _, error, __: window.show_error(error)
    if file:
        window.open_file(Path(file).absolute())
    QTimer.singleShot(50, window, lambda: window.jobs.start("", opening.warm_up, lambda _: None))
    status = app.exec()
    shut_down(window)
    return status


def shut_down(window: MainWindow) -> None:
    """Left to Python's exit, the charts' parts are destroyed in an order that crashes."""
    window.jobs.wait()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
