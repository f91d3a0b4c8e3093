"""Small parts used all over the window. Whatever text they are given stays plain text."""

import html
import time
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui import theme

Item = QWidget | QLayout | None  # None is stretch
Box = TypeVar("Box", bound=QBoxLayout)
Button = TypeVar("Button", bound=QAbstractButton)
Offer = tuple[str, Callable[[], object]]
Keys = QKeySequence.StandardKey
LONGEST_CAPTION = 240  # pixels, where a user's name goes into a button or a sentence
STEPS_WIDTH = 460


def decimal_mark() -> str:
    return "," if QLocale().decimalPoint() == "," else "."


def plain_tip(text: str) -> str:
    """Tooltips have no plain-text mode."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def plain_caption(text: str) -> str:
    """In buttons and menus, & would mark a shortcut."""
    return text.replace("&", "&&")


def shortened(widget: QWidget, text: str, room: int = LONGEST_CAPTION) -> str:
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)


def key_sequences(*keys: Keys | str) -> list[QKeySequence]:
    """Each once, since Qt ignores a key that is bound twice."""
    each = ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys)
    return list({sequence.toString(): sequence for bound in each for sequence in bound}.values())


def command(owner: QWidget, text: str, action: Callable[[], object], *keys: Keys | str) -> QAction:
    made = QAction(text, owner, menuRole=QAction.MenuRole.NoRole)  # or macOS would guess a role from the words
    made.triggered.connect(lambda: action())
    made.setShortcuts(key_sequences(*keys))
    owner.addAction(made)
    return made


def set_look(widget: QWidget, look: str, key: str = "look") -> None:
    widget.setProperty(key, look)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    if wrap:
        made.setMinimumWidth(60)  # or one long name would widen the window
    return made


class ShortLabel(QLabel):
    """One line, which ends in … where there is no room, with the whole in its tooltip."""

    def __init__(self, look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, minimumWidth=60)
        self.setProperty("look", look)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shortened(self, self.text(), self.width()))


def picture(icon: str, size: int, look: str = "") -> QLabel:
    made = label(look=look)
    made.setPixmap(theme.icon(icon).pixmap(size))
    return made


def selectable(made: QLabel) -> QLabel:
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def entry(name: str, text: str = "", hint: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    return made


def _wired(made: Button, text: str, action: Callable[[], object], look: str, tip: str, icon: str) -> Button:
    if icon:
        made.setIcon(theme.icon(icon))
        made.setIconSize(QSize(18, 18))
    made.setText(text)
    made.setProperty("look", look)
    made.setToolTip(tip)
    made.clicked.connect(lambda: action())
    return made


def button(text: str, action: Callable[[], object], look: str = "", tip: str = "", icon: str = "") -> QPushButton:
    return _wired(QPushButton(), text, action, look, tip, icon)


def link(text: str, action: Callable[[], object], tip: str = "", icon: str = "") -> QToolButton:
    style = Qt.ToolButtonStyle.ToolButtonTextBesideIcon if icon else Qt.ToolButtonStyle.ToolButtonTextOnly
    return _wired(QToolButton(toolButtonStyle=style), text, action, "link", tip, icon)


def tool(icon: str, text: str, action: Callable[[], object]) -> QToolButton:
    """An icon alone. Its words are for the tooltip and for screen readers."""
    return _wired(QToolButton(), text, action, "tool", text, icon)


class Chooser(QComboBox):
    """Calls `chosen` with a key, and only when the user picks one."""

    def __init__(self, name: str, chosen: Callable[[str], object], letters: int = 12) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(20)
        self._items: list[tuple[str, str]] = []
        self.activated.connect(lambda place: chosen(self._items[place][0]))

    def offer(self, items: Iterable[tuple[str, str]], current: str | None) -> None:
        if (items := list(items)) != self._items:
            self._items = items
            self.clear()
            self.addItems([text for _, text in items])
        self.setCurrentIndex(next((place for place, (key, _) in enumerate(items) if key == current), -1))


def _filled(box: Box, items: Iterable[Item], margin: int, spacing: int, grow: Item) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item, int(item is grow))
        else:
            box.addLayout(item, int(item is grow))
    return box


def row(*items: Item, margin: int = 0, spacing: int = 8, grow: Item = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing, grow)


def column(*items: Item, margin: int = 0, spacing: int = 8, grow: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing, grow)


def holder(layout: QLayout, name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def scrolling(name: str, layout: QLayout, surface: str = "page") -> QScrollArea:
    area = QScrollArea(widgetResizable=True, accessibleName=name)
    area.setWidget(holder(layout, surface))
    return area


def first_steps(title: str, steps: Mapping[str, QWidget | QLayout]) -> QScrollArea:
    """Fills an empty view with what to do next."""
    lines = []
    for number, (name, body) in enumerate(steps.items(), 1):
        words = column(label(name, "heading"), body, spacing=4)
        words.setContentsMargins(0, 3, 0, 0)
        lines.append(row(column(label(str(number), "step"), None), words, spacing=12, grow=words))
    page = holder(column(label(title, "title"), *lines, spacing=18))
    page.setMaximumWidth(STEPS_WIDTH)
    centred = row(None, page, None)
    centred.setStretchFactor(page, 100)
    area = scrolling(title, column(None, centred, None, margin=12))
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


class MessageBar(QFrame):
    """Says something in place, with no pop-up, and perhaps offers one thing to do about it."""

    WINDOWS_OWN = "messages"  # the name of a closable bar, of which a window has one

    def __init__(self, closable: bool = False) -> None:
        super().__init__(objectName=self.WINDOWS_OWN if closable else "")
        self.hidden_at = 0.0
        self.text = selectable(label(wrap=True))
        self.offer = button("", self._accept)
        self._action: Callable[[], object] = self.hide
        self._closable = closable
        self._row = row(self.text, self.offer, *([link("Dismiss", self.hide)] if closable else []), grow=self.text)
        self._row.setContentsMargins(10, 5, 6, 5)
        self.setLayout(self._row)
        self.hide()

    def add(self, widget: QWidget) -> None:
        self._row.addWidget(widget)

    def say(self, text: str, tone: str = "note", offer: Offer | None = None) -> None:
        self.text.setText(text)
        set_look(self, tone, "tone")
        self.offer.setVisible(offer is not None)
        if offer:
            self.offer.setText(plain_caption(shortened(self, offer[0])))
            self.offer.setToolTip(plain_tip(offer[0]))
            self._action = offer[1]
        if self.parent():
            self.show()
        else:  # it appears with the page it is put on; shown now, it would flash up as a window and take the focus
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.hidden_at = time.monotonic()

    def _accept(self) -> None:
        if self._closable:
            self.hide()
        self._action()
