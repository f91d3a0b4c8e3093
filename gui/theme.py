"""The window's colours and style."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from resources import FOLDER

ICON = FOLDER / "icons" / "reducta.svg"


@dataclass(frozen=True)
class Colours:
    window: str = "#F1F3F6"
    paper: str = "#FFFFFF"
    header: str = "#F6F8FA"
    grid: str = "#EBEEF2"
    line: str = "#DDE2E8"
    edge: str = "#C3CBD5"
    faint: str = "#8F9AA8"
    muted: str = "#5B6777"
    ink: str = "#1F2A37"
    accent: str = "#2563A8"
    accent_dark: str = "#1B4E88"
    accent_wash: str = "#EAF2FB"
    selection: str = "#CFE2F7"
    warning_wash: str = "#FFF4DB"
    fault: str = "#B3372B"
    fault_wash: str = "#FDE9E6"


COLOURS = Colours()


def apply_theme(app: QApplication) -> None:
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Light)
    palette, role = QPalette(QColor(COLOURS.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText), COLOURS.ink),
        ((role.Base, role.HighlightedText), COLOURS.paper),
        ((role.Highlight, role.Accent), COLOURS.accent),
        ((role.PlaceholderText,), COLOURS.faint),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(COLOURS.faint))
    app.setPalette(palette)
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), 9.5))
    app.setFont(font)
    app.setWindowIcon(QIcon(str(ICON)))
    style = Template((FOLDER / "style.qss").read_text("utf-8"))
    app.setStyleSheet(style.substitute(asdict(COLOURS), icons=ICON.parent.as_posix()))
