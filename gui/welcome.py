"""The first view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton

from gui.opening import Opener
from gui.theme import ICON
from gui.widgets import button, column, holder, label, link, plain_caption, plain_tip, row
from resources import Example, examples

CARDS_ACROSS = 3
RECENT_SHOWN = 4
RECENT_WIDTH = 180


class Welcome(QFrame):
    def __init__(self, opener: Opener, compare: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("welcome")
        icon = label()
        icon.setPixmap(QIcon(str(ICON)).pixmap(60, 60))
        self.examples = {example.id: _card(example, partial(opener.open_example, example)) for example in examples()}
        cards = QGridLayout()
        cards.setSpacing(12)
        for place, card in enumerate(self.examples.values()):
            cards.addWidget(card, *divmod(place, CARDS_ACROSS))
        page = column(
            row(icon, label("Reducta", "brand"), None, spacing=14),
            label("Open a table of cases. Learn which columns matter, and which tests are worth their price.", "lead"),
            row(
                button("Open a table…", opener.choose_file, "primary"),
                button("New table", opener.new_table, "large"),
                label("or drop an Excel, CSV or ARFF file here", "muted"),
                None,
                link("Paste a table", opener.paste_table),
                link("Excel template…", opener.save_template),
                link("Compare methods…", compare),
                spacing=12,
            ),
            RecentLine(opener),
            label("Or try an example: everything is set, so just press Run", "heading"),
            cards,
            spacing=14,
        )
        self.setLayout(column(None, row(None, holder(page), None), None, margin=16))


class RecentLine(QFrame):
    """With no recent files it is a blank line."""

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener, self._title = opener, label(look="muted")
        self.links = [link("", partial(self._open, place)) for place in range(RECENT_SHOWN)]
        self.setLayout(row(self._title, *self.links, None, spacing=4))
        opener.recent.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._paths = self._opener.recent.paths
        self._title.setText("Recent:" if self._paths else "")
        for place, shown in enumerate(self.links):
            shown.setVisible(place < len(self._paths))
        for shown, path in zip(self.links, self._paths, strict=False):
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, RECENT_WIDTH)
            shown.setText(plain_caption(name))
            shown.setToolTip(plain_tip(str(path)))

    def _open(self, place: int) -> None:
        self._opener.open_file(self._paths[place])


def _card(example: Example, action: Callable[[], None]) -> QPushButton:
    card = button("", action, "example")
    card.setAccessibleName(example.title)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.setFixedSize(290, 7 * card.fontMetrics().lineSpacing() - 10)
    card.setLayout(
        column(label(example.title, "heading"), label(example.summary, "muted", wrap=True), None, margin=12, spacing=4)
    )
    return card
