"""Small parts used all over the window. Whatever text they are given stays plain text."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QLocale, Qt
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
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Item = QWidget | QLayout | None  # None is stretch
Box = TypeVar("Box", bound=QBoxLayout)
Button = TypeVar("Button", bound=QAbstractButton)
Offer = tuple[str, Callable[[], object]]


def decimal_mark() -> str:
    return "," if QLocale().decimalPoint() == "," else "."


def plain_tip(text: str) -> str:
    """Tooltips have no plain-text mode."""
    return f"<p>{html.escape(text)}</p>" if text else ""


def plain_caption(text: str) -> str:
    """In buttons and menus, & would mark a shortcut."""
    return text.replace("&", "&&")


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


def selectable(made: QLabel) -> QLabel:
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def entry(name: str, text: str = "", hint: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    return made


def _wired(made: Button, text: str, action: Callable[[], object], look: str, tip: str) -> Button:
    made.setText(text)
    made.setProperty("look", look)
    made.setToolTip(tip)
    made.clicked.connect(lambda: action())
    return made


def button(text: str, action: Callable[[], object], look: str = "", tip: str = "") -> QPushButton:
    return _wired(QPushButton(), text, action, look, tip)


def link(text: str, action: Callable[[], object], tip: str = "") -> QToolButton:
    return _wired(QToolButton(), text, action, "link", tip)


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


class MessageBar(QFrame):
    """Says something in place, with no pop-up, and perhaps offers one thing to do about it."""

    def __init__(self, closable: bool = False) -> None:
        super().__init__()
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
            self.offer.setText(plain_caption(offer[0]))
            self._action = offer[1]
        if self.parent():
            self.show()
        else:  # it appears with the page it is put on; shown now, it would flash up as a window and take the focus
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)

    def _accept(self) -> None:
        if self._closable:
            self.hide()
        self._action()
