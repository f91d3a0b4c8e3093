"""The main window: menus, messages, and the welcome view or one open study.

The engine and the workspace are imported only when needed, so that the window shows at once.
"""

import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QUndoGroup
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMessageBox, QStackedWidget

from engine import __version__
from engine.contracts.errors import InputError
from gui import dialogs
from gui.compare.launcher import CompareLauncher
from gui.jobs import Jobs
from gui.opening import Opened, Opener
from gui.recovery import Autosave, Recovered, RecoveryBar
from gui.status import StatusBar
from gui.table_saving import save_table_as
from gui.welcome import Welcome
from gui.widgets import MessageBar, column, holder

if TYPE_CHECKING:
    from engine.table.study import Study
    from gui.workspace import Workspace

Keys = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings | None = None, recovery_folder: Path | None = None) -> None:
        """Without these two, the window keeps neither its layout nor a copy of unsaved work."""
        super().__init__()
        self._settings, self._recovery_folder = settings, recovery_folder
        self._autosave: Autosave | None = None
        self.workspace: Workspace | None = None
        self.jobs = Jobs(self)
        self.messages = MessageBar(closable=True)
        self.opener = Opener(self, self.jobs, self.messages)
        # Unsaved work is asked about only once the new table is ready, since editing can go on until then.
        self.opener.opened.connect(lambda opened: self._after_saving(partial(self._show, opened)))
        self.compare = CompareLauncher(
            self, self.jobs, lambda: self.workspace.document.study if self.workspace else None
        )
        self.welcome = Welcome(self.opener, self.compare.open)
        self.recovery = RecoveryBar(self.opener)
        self._views = QStackedWidget()
        self._views.addWidget(self.welcome)
        self._histories = QUndoGroup(self)
        self._needs_study: list[QAction] = []
        self._may_close = False
        layout = column(self.recovery, self.messages, self._views, grow=self._views)
        layout.setContentsMargins(8, 2, 8, 0)
        self.setCentralWidget(holder(layout))
        self.setStatusBar(StatusBar(self.jobs))
        self.setAcceptDrops(True)
        self._build_menus()
        self._refresh()
        self.jobs.failed.connect(self.show_error)
        if recovery_folder:
            self.recovery.look_in(recovery_folder)

    def restore_layout(self) -> bool:
        return self.restoreGeometry(self._recall("geometry"))

    def _recall(self, part: str) -> QByteArray:
        saved = self._settings.value(f"layout/{part}") if self._settings else None
        return saved if isinstance(saved, QByteArray) else QByteArray()

    def _remember(self, part: str, state: QByteArray) -> None:
        if self._settings:
            self._settings.setValue(f"layout/{part}", state)

    def _build_menus(self) -> None:
        def add(menu: QMenu, text: str, action: Callable[[], object], key: Keys | str = "") -> QAction:
            return menu.addAction(text, QKeySequence(key), lambda: action())

        def add_for_study(menu: QMenu, text: str, action: Callable[["Workspace"], object], key: Keys | str) -> None:
            self._needs_study.append(add(menu, text, partial(self._with_workspace, action), key))

        file, edit, run, help_ = (self.menuBar().addMenu(title) for title in ("&File", "&Edit", "&Run", "&Help"))
        self.opener.add_to(file)
        file.addSeparator()
        add_for_study(file, "&Save project", lambda space: space.files.save(), Keys.Save)
        add_for_study(file, "Save project &as…", lambda space: space.files.save(ask=True), "Ctrl+Shift+S")
        add_for_study(file, "Save &table as…", self._save_table, "")
        add_for_study(file, "&Export to Excel…", lambda space: space.files.export(), "Ctrl+E")
        file.addSeparator()
        add_for_study(file, "&Close", lambda _: self._after_saving(partial(self._show, None)), "Ctrl+W")
        add(file, "&Quit", self.close, "Ctrl+Q")
        self.undo, self.redo = self._histories.createUndoAction(self), self._histories.createRedoAction(self)
        self.undo.setShortcuts(Keys.Undo)
        self.redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        edit.addActions([self.undo, self.redo])
        edit.addSeparator()
        for text in ("Cut", "Copy", "Paste", "Fill down"):
            self._needs_study.append(add(edit, text, partial(_send_to_focus, text)))
        edit.addSeparator()
        add_for_study(edit, "&Find and replace…", lambda space: space.open_find(), "")
        self._needs_study[-1].setShortcuts([QKeySequence("Ctrl+F"), QKeySequence("Ctrl+H")])
        add_for_study(run, "&Run", lambda space: space.runs.start(), "F5")
        add_for_study(run, "Decide &new cases…", lambda space: space.results.open_new_cases(), "")
        add(run, "&Compare methods…", self.compare.open)
        stop = add(run, "&Stop", self.jobs.stop_all, "Esc")
        stop.setEnabled(False)
        self.jobs.changed.connect(lambda: stop.setEnabled(bool(self.jobs.active)))
        add(
            help_,
            "&About Reducta",
            lambda: QMessageBox.about(self, "Reducta", f"Reducta {__version__}\nRough-set attribute reduction."),
        )

    def _save_table(self, space: "Workspace") -> None:
        save_table_as(self, space.document.study, self.jobs, self.messages, space.files.source)

    def _open_reduced(self, make: Callable[[], "Study"]) -> None:
        self.opener.start("Opening the reduced table", lambda _: Opened(make()))

    def _with_workspace(self, action: Callable[["Workspace"], object]) -> None:
        if self.workspace:
            self.workspace.commit_typing()
            action(self.workspace)

    def _after_saving(self, then: Callable[[], object]) -> None:
        if self.workspace:
            self.workspace.commit_typing()
        if not (self.workspace and self.workspace.files.unsaved):
            then()
            return
        choices = dialogs.Answer.Save | dialogs.Answer.Discard | dialogs.Answer.Cancel
        answer = dialogs.ask(
            self, f"Save your changes to “{self.workspace.document.study.name}” as a project?", choices
        )
        if answer == dialogs.Answer.Save:
            self.workspace.files.save(partial(self._after_saving, then))
        elif answer == dialogs.Answer.Discard:
            then()

    def _show(self, opened: Opened | None) -> None:
        from gui.workspace import Workspace

        self.messages.hide()
        if old := self.workspace:
            self._leave(old)
            self._histories.removeStack(old.document.history)
            self._views.removeWidget(old)
            self.jobs.release(old)
        self.workspace = space = Workspace(opened.study, opened.path, self.jobs) if opened else None
        if opened and space:
            space.restoreState(self._recall("panes"))
            self._views.setCurrentIndex(self._views.addWidget(space))
            space.runs.restore(opened.runs)
            self._protect(space, opened)
            self._histories.addStack(space.document.history)
            space.document.history.setActive()
            space.document.changed.connect(self._refresh)
            space.document.changed.connect(self.messages.hide)
            space.runs.changed.connect(self._refresh)
            space.runs.starting.connect(self.messages.hide)
            space.document.refused.connect(self.show_error)
            space.files.saved.connect(self._refresh)
            space.files.saved.connect(self.opener.recent.add)
            space.results.open_reduced.connect(self._open_reduced)
            space.files.said.connect(lambda text, offer: self.messages.say(text, offer=offer))
            space.method.run.setFocus()
            self.statusBar().showMessage(opened.study.credit)
            self.opener.explain(opened)
        else:
            self.statusBar().clearMessage()
        self._refresh()

    def _protect(self, space: "Workspace", opened: Opened) -> None:
        copy = opened.copy if isinstance(opened, Recovered) else None
        if copy:
            space.document.mark_unsaved()
            self.recovery.hand_over(copy)
        if self._recovery_folder:
            self._autosave = Autosave(space, self.jobs, self._recovery_folder, copy)

    def _leave(self, space: "Workspace") -> None:
        """Its work has been saved, or given up."""
        self._remember("panes", space.saveState())
        space.abandon()
        if self._autosave:
            self._autosave.close()
            self._autosave = None

    def _refresh(self) -> None:
        document = self.workspace.document if self.workspace else None
        self.setWindowTitle(f"{document.study.name}[*] – Reducta" if document else "Reducta[*]")
        self.setWindowModified(bool(self.workspace and self.workspace.files.unsaved))
        for action in self._needs_study:
            action.setEnabled(document is not None)

    def show_error(self, error: BaseException) -> None:
        from engine.table.coding import FixableError

        if isinstance(error, FixableError) and self.workspace:
            fix = partial(self.workspace.document.edit_table, "apply the fix", error.fix)
            self.messages.say(str(error), "fault", (error.offer, fix))
        elif isinstance(error, InputError):
            self.messages.say(str(error), "fault")
        else:
            details = "".join(traceback.format_exception(error))
            text = (
                f"Something went wrong inside Reducta ({type(error).__name__}). Your table and settings are untouched."
            )
            self.messages.say(text, "fault", ("Copy the details", lambda: QApplication.clipboard().setText(details)))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()[:1]))

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open_file(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        """The threads are waited for after the window has gone."""
        if any(task.writes for task in self.jobs.active):
            self.messages.say("A file is still being written. Wait for it, or press Stop, before closing.", "warning")
        elif not self._may_close:
            self._after_saving(self._allow_closing)
        event.setAccepted(self._may_close)

    def _allow_closing(self) -> None:
        self._may_close = True
        self.compare.close()
        self._remember("geometry", self.saveGeometry())
        if self.workspace:
            self._leave(self.workspace)
        for task in self.jobs.tasks:
            self.jobs.drop(task)
        self.close()  # does nothing inside closeEvent; needed once a save has ended


def _send_to_focus(command: str) -> None:
    """The Edit menu does to the focused grid or field what its own shortcut would."""
    if focused := QApplication.focusWidget():
        if action := next((action for action in focused.actions() if action.text() == command), None):
            action.trigger()
        elif focused.inherits("QLineEdit") and hasattr(focused, command.lower()):
            getattr(focused, command.lower())()
