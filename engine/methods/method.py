"""What every method declares, and what every answer holds."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from engine.contracts.job import Job
from engine.contracts.options import Number, Option, Settings
from engine.table.coding import Outcome
from engine.table.study import Study

TIME_LIMIT = Number(
    "time_limit",
    "Time limit, seconds",
    "After this long you get the best set so far, and can go on. 0 sets no limit.",
    30.0,
    0,
)


class Guarantee(StrEnum):
    OPTIMAL = "optimal"
    HEURISTIC = "heuristic"
    STOPPED = "stopped"


@dataclass(frozen=True, eq=False)
class Answer:
    subset: tuple[int, ...]  # places among the table's conditions
    value: float
    guarantee: Guarantee
    seconds: float

    def facts(self) -> dict[str, object]:
        """What the command line's JSON says beyond the keys common to all methods."""
        return {}


Solver = Callable[[Job], Answer]  # answers even when stopped; calling it again goes on


@dataclass(frozen=True, eq=False)
class Method:
    id: str
    title: str
    question: str
    summary: str
    citation: str
    options: tuple[Option, ...]
    prepare: Callable[[Study, Outcome, Settings, Job], Solver]  # works on the outcome's rows alone
    same_answer_as: "Method | None" = None  # a faster method that cross-validation may use in its place
