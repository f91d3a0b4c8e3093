"""When two scores count as equal."""

import numpy as np
from numpy.typing import NDArray

from engine.granules.compiler import inline

TOLERANCE = 1e-12


@inline
def margin(score: float) -> float:
    """Scores this close, in relative or absolute terms, are tied."""
    return TOLERANCE * max(1.0, abs(score))


def first_lowest(scores: NDArray[np.float64]) -> int:
    lowest = float(scores.min())
    return int(np.argmax(scores <= lowest + margin(lowest)))


def ranking(scores: NDArray[np.float64]) -> list[int]:
    """From the lowest up; tied scores keep their order."""
    left = list(range(len(scores)))
    return [left.pop(first_lowest(scores[left])) for _ in scores]
