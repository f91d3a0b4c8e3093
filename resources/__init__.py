"""Icons, styles and examples. Importing this loads nothing heavy, so the welcome view can show at once."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent


def manual_folder() -> Path:
    return FOLDER.parent / "docs"


@dataclass(frozen=True)
class Example:
    id: str
    title: str
    summary: str
    credit: str
    file: str = ""  # where it shares another example's table
    method: str = "min-cost"
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    lower_is_better: Sequence[str] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    model: str = "matrix"
    target: str = ""
    six: Sequence[float] = ()
    matrix: Sequence[tuple[str, str, float]] = ()  # action (empty to defer), true class, loss

    @property
    def table(self) -> Path:
        return FOLDER / "examples" / f"{self.file or self.id}.csv"

    @property
    def prices(self) -> Path:
        return FOLDER / "examples" / f"{self.id}-prices.csv"


def examples() -> list[Example]:
    listing = tomllib.loads((FOLDER / "examples" / "examples.toml").read_text("utf-8"))
    return [Example(key, **entry) for key, entry in listing.items()]
