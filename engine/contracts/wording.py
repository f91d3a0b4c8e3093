"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Sequence


def decimals(size: float) -> int:
    """Two places, or as many as give a small amount three figures."""
    return 2 if not 0 < abs(size) < 0.1 else min(10, 2 - math.floor(math.log10(abs(size))))


def amount(number: float) -> str:
    return f"{number:,.{decimals(number)}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def listed(names: Sequence[str], most: int = 12) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def class_words(name: str) -> str:
    """A class called 4 reads as “class 4”, since a bare number would pass for an amount."""
    return f"class {name}" if name.lstrip("-").replace(".", "", 1).isdigit() or name[:2] in ("≤ ", "> ") else name


def score(number: float) -> str:
    """A measure's value: whole if it is, else to four decimals or four figures."""
    if number == round(number):
        return f"{round(number):,}"
    return f"{number:,.4f}" if abs(number) >= 0.01 else f"{number:.4g}"
