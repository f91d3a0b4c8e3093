"""Forward and backward search on any gauge, keeping its working."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.contracts.job import Job
from engine.measures.gauge import Gauge, Goal
from engine.measures.rules import Floats
from engine.measures.ties import margin
from engine.search.best import Subset


@dataclass(frozen=True, eq=False)
class Addition:
    candidates: Sequence[int]
    readings: Floats  # for each candidate
    tied: Sequence[int]  # places among the candidates; the first was taken

    @property
    def attribute(self) -> int:
        return self.candidates[self.tied[0]]

    @property
    def reached(self) -> Floats:
        return np.asarray(self.readings[self.tied[0]])


@dataclass(frozen=True, eq=False)
class Removal:
    attribute: int
    without: Floats
    removed: bool


@dataclass
class Working:
    """Filled in as a search goes, so that it holds the best so far if the search is stopped."""

    subset: Subset
    start: Floats
    readings: Floats
    additions: list[Addition] = field(default_factory=list)
    removals: list[Removal] = field(default_factory=list)


class GreedySearch:
    """Remembers what it has measured, so a stopped search goes on cheaply by starting again."""

    def __init__(self, gauge: Gauge, tolerance: float = 0) -> None:
        self.gauge, self._tolerance = gauge, tolerance
        self._known: dict[frozenset[int], Floats] = {}
        self._steps: dict[frozenset[int], Floats] = {}
        self._signs = np.array([-1 if reading.higher_is_better else 1 for reading in gauge.readings])

    @property
    def everything(self) -> Subset:
        return (*self.gauge.required, *(a for a in self.gauge.usable if a not in self.gauge.required))

    @property
    def goal(self) -> Floats | None:
        """The readings with all attributes, once they are known."""
        return self._known.get(frozenset(self.everything))

    def read(self, subset: Subset, job: Job) -> Floats:
        if (key := frozenset(subset)) not in self._known:
            readings = self.gauge.read(subset, job)
            if len(subset) > 100 and subset != self.everything:  # a long backward pass would hold attributes squared
                return readings
            self._known[key] = readings
        return self._known[key]

    def begin(self, subset: Subset, job: Job) -> Working:
        readings = self.read(subset, job)
        return Working(subset, readings, readings)

    def meets(self, size: int, readings: Floats, job: Job) -> bool:
        """The stop condition."""
        goal = self.read(self.everything, job)
        allowance = self._tolerance * np.abs(self.read((), job) - goal) if self._tolerance else np.zeros(len(goal))
        for reading, short, target, allowed in zip(
            self.gauge.readings, self._signs * (readings - goal), goal, allowance, strict=True
        ):
            gap = abs(short) if reading.goal is Goal.EQUAL else short
            if reading.goal is not Goal.NONE and gap > allowed + reading.slack + margin(target):
                return False
        return size >= self.gauge.fewest

    def with_each(self, subset: Subset, candidates: Sequence[int], job: Job) -> Floats:
        if (key := frozenset(subset)) not in self._steps:
            others = [a for a in self.gauge.usable if a not in key]
            readings = np.zeros((len(self.gauge.names), len(self._signs)))
            readings[others] = self.gauge.measure(subset, others, job)
            self._steps[key] = readings
        return self._steps[key][list(candidates)]

    def forward(self, working: Working, order: Sequence[int], job: Job) -> None:
        """Takes the best attribute, whether or not it helps, until the condition holds. Ties go by `order`."""
        while not self.meets(len(working.subset), working.readings, job):
            if not (candidates := [a for a in order if a not in working.subset]):
                return
            job.progress(f"Choosing attribute {len(working.subset) + 1}")
            readings = self.with_each(working.subset, candidates, job)
            step = Addition(candidates, readings, self._best(readings).tolist())
            working.additions.append(step)
            working.subset, working.readings = (*working.subset, step.attribute), step.reached

    def _best(self, readings: Floats) -> NDArray[np.int64]:
        places = np.arange(len(readings))
        for which, reading in enumerate(self.gauge.readings):
            if reading.ranks:
                scores = self._signs[which] * readings[places, which]
                places = places[scores <= scores.min() + margin(scores.min())]
        return places

    def backward(self, working: Working, order: Sequence[int], job: Job) -> bool:
        """One pass, dropping each attribute that the condition can do without. Tells whether any went."""
        size, free = len(working.subset), [a for a in order if a not in self.gauge.required]
        for done, attribute in enumerate(free):
            job.progress("Trying without each attribute", done / len(free))
            smaller = tuple(a for a in working.subset if a != attribute)
            readings = self.read(smaller, job)
            working.removals.append(Removal(attribute, readings, self.meets(len(smaller), readings, job)))
            if working.removals[-1].removed:
                working.subset, working.readings = smaller, readings
        return len(working.subset) < size

    def prune(self, working: Working, job: Job) -> None:
        """Latest first, until none can go: without monotony, one removal can allow another."""
        while self.backward(working, working.subset[::-1], job):
            pass

    def spare(self, subset: Subset, job: Job) -> int | None:
        """An attribute that the condition can do without, if there is one."""
        for attribute in (a for a in reversed(subset) if a not in self.gauge.required):
            if self.meets(len(subset) - 1, self.read(tuple(a for a in subset if a != attribute), job), job):
                return attribute
        return None
