"""What every method declares, and what every answer holds."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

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
    IRREDUCIBLE = "irreducible"
    SUFFICIENT = "sufficient"
    INSUFFICIENT = "insufficient"  # only a subset that the user chose
    HEURISTIC = "heuristic"
    STOPPED = "stopped"


class Input(Enum):
    """What a method reads besides the table and its roles."""

    PRICES = auto()
    LOSSES = auto()
    INTERVALS = auto()
    ORDERS = auto()
    TERMS = auto()


@dataclass(frozen=True, eq=False)
class Answer:
    subset: tuple[int, ...]  # places among the table's conditions
    value: float | None
    guarantee: Guarantee
    seconds: float

    def names(self, study: Study) -> list[str]:
        return [study.table.conditions[place].name for place in self.subset]

    def facts(self) -> dict[str, object]:
        """What the command line's JSON says beyond the keys common to all methods."""
        return {}


Solver = Callable[[Job], Answer]  # answers when stopped, if it has anything to say; calling it again goes on


@dataclass(frozen=True)
class Misfit:
    """Why a method does not suit a table. With no `fix`, the offer leads to the method's own input panel."""

    reason: str
    offer: str
    fix: Callable[[Study], Study] | None = None


@dataclass(frozen=True, eq=False)
class Method:
    id: str
    title: str
    question: str
    summary: str
    citation: str
    options: tuple[Option, ...]
    prepare: Callable[[Study, Outcome, Settings, Job], Solver]  # works on the outcome's rows alone
    inputs: tuple[Input, ...]
    misfit: Callable[[Study], Misfit | None] = lambda _: None
    same_answer_as: "Method | None" = None  # a faster method that cross-validation may use in its place
