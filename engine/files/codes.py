"""Keeps pandas from reading a code, such as 007 or a twenty-digit ID, as a number."""

import io
from typing import TextIO

import numpy as np

_SHIELD = np.frombuffer("\u200b".encode(), np.uint8)  # it has no width, and every cell is tidied of it


class ShieldedCodes(io.TextIOBase):
    """The same text, with a mark before each run of digits that starts with a needless 0 or passes 15 places."""

    def __init__(self, stream: TextIO, decimal_mark: str) -> None:
        self._stream, self._mark = stream, ord(decimal_mark)

    def read(self, size: int | None = -1) -> str:
        lines = self._stream.read(size or -1) + self._stream.readline()
        # As an array, since a regular expression would double the time that a large file takes.
        text = np.frombuffer(f"  {lines}{' ' * 15}".encode(), np.uint8)
        digits = long = text - ord("0") < 10
        for reach in (1, 2, 4, 8):
            long = long[:-reach] & long[reach:]
        starts = (long | ((text[:-15] == ord("0")) & digits[1:-14]))[1:] & ~(digits | (text == self._mark))[:-16]
        places = np.flatnonzero(starts) + 1
        in_power = np.isin(text[places - 2], list(b"eE")) & np.isin(text[places - 1], list(b"+-"))
        if not len(places := places[~in_power]):
            return lines
        return np.insert(text, places.repeat(3), np.tile(_SHIELD, len(places)))[2:-15].tobytes().decode()
