"""Reducta for Python programmers. `ReductSelector` is in `engine.api.selector`, since scikit-learn is slow to load."""

from engine.api.frames import Reduction, reduce
from engine.api.own_measures import add_measure

__all__ = ["Reduction", "add_measure", "reduce"]
