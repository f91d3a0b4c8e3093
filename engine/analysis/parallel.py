"""Runs independent parts of an analysis on all cores, and reports their progress."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from engine.contracts import cores
from engine.contracts.job import Job

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")
CELLS_AT_ONCE = 20_000_000  # parts run together only while their copies of the table fit in this


def side_by_side(
    work: Callable[[Part], Outcome], parts: Sequence[Part], cells: int, doing: str, job: Job
) -> list[Outcome]:
    outcomes = []
    job.progress(doing, 0)
    with ThreadPoolExecutor(max(1, min(cores.CORES, CELLS_AT_ONCE // max(1, cells)))) as pool:
        for outcome in pool.map(work, parts):
            outcomes.append(outcome)
            job.progress(doing, len(outcomes) / len(parts))
    return outcomes
