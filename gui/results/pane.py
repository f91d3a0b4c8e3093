"""The right-hand side: one sentence, then the evidence, with earlier runs to go back to."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout, QStackedWidget, QTabBar, QWidget

from engine.contracts.blocks import Report, Section
from engine.contracts.tree import SearchTree
from gui.document import Document
from gui.results.figure import SavePicture
from gui.results.page import section_page
from gui.runs import Runs
from gui.tree.view import TreeView
from gui.widgets import Chooser, MessageBar, button, column, holder, label, row, selectable

FIRST_STEPS = (
    "Check the outcome column.\nChoose your question, and fill in its tabs.\nPress Run, and the answer appears here."
)


class ResultPane(QWidget):
    def __init__(self, document: Document, runs: Runs, export: Callable[[], None], save_picture: SavePicture) -> None:
        super().__init__()
        self._document, self._runs, self._save_picture = document, runs, save_picture
        self._report: Report | None = None
        self._pages: dict[int, QWidget] = {}
        self._wanted_tab = ""
        self.earlier = Chooser("Runs", lambda number: runs.select(int(number)))
        self.export = button("Export to Excel…", export)
        self.state = MessageBar()
        self.sentence = selectable(label(look="lead", wrap=True))
        self.sentence.setTextFormat(Qt.TextFormat.RichText)
        self.tabs = QTabBar(expanding=False)
        self.tabs.currentChanged.connect(self._open_tab)
        self.tree = TreeView(save_picture)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.tree)
        self._heading = holder(row(self.earlier, self.export, grow=self.earlier))
        evidence = column(self.tabs, self.stack, spacing=0, grow=self.stack)
        empty = label(FIRST_STEPS, "empty")
        empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._views = QStackedLayout(self)
        self._views.addWidget(empty)
        self._views.addWidget(
            holder(column(self._heading, self.state, self.sentence, evidence, margin=10, grow=evidence))
        )
        runs.changed.connect(self._refresh)
        document.changed.connect(self._show_state)

    def _refresh(self) -> None:
        live, run = self._runs.live, self._runs.current
        self._views.setCurrentIndex(int(bool(live or run)))
        self._heading.setVisible(live is None)
        self.earlier.offer(
            ((str(r.number), r.title) for r in reversed(self._runs.history)), str(run.number) if run else None
        )
        self._show_state()
        if live:
            self._show(Report("", "", live.sentence, [Section(live.tree.title, [live.tree])]))
        elif run and run.report is not self._report:
            self._show(run.report)

    def _show_state(self) -> None:
        run = self._runs.current
        if self._runs.live or not run:
            self.state.hide()
        elif run.revision != self._document.revision:
            offer = None if self._runs.searching else ("Run again", self._runs.start)
            self.state.say("Out of date: the inputs have changed since this run.", "warning", offer)
        elif run.result and run.result.unfinished and not self._runs.searching:
            self.state.say(
                "The search stopped before it had finished.", offer=("Go on, with no time limit", self._runs.go_on)
            )
        else:
            self.state.hide()

    def _show(self, report: Report) -> None:
        self._report = report
        self.sentence.setText(f"<b>{html.escape(report.lead)}</b>{html.escape(report.rest)}")
        for page in self._pages.values():
            self.stack.removeWidget(page)
            page.deleteLater()
        self._pages = {}
        titles = [section.title for section in report.sections]
        self.tabs.blockSignals(True)
        if titles != [self.tabs.tabText(place) for place in range(self.tabs.count())]:
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(title)
        self.tabs.setCurrentIndex(titles.index(self._wanted_tab) if self._wanted_tab in titles else 0)
        self.tabs.blockSignals(False)
        self._open_tab(self.tabs.currentIndex())

    def _open_tab(self, place: int) -> None:
        """Pages are built when first looked at. The tree keeps one view, so that it stays put as the search ends."""
        assert self._report
        section = self._report.sections[place]
        self._wanted_tab = section.title
        if isinstance(tree := section.blocks[0], SearchTree):
            self.tree.show_tree(tree)
            self.stack.setCurrentWidget(self.tree)
            return
        if place not in self._pages:
            self._pages[place] = section_page(section, self._save_picture, self._document.pointed_at.emit)
            self.stack.addWidget(self._pages[place])
        self.stack.setCurrentWidget(self._pages[place])
