"""Scores a subset that the user names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.contracts.options import Option, Settings
from engine.contracts.wording import amount
from engine.measures.ties import margin
from engine.measures.total_cost import TotalCost
from engine.methods.min_cost import ESTIMATE, cost_problem
from engine.table.coding import outcome_of
from engine.table.discretise import BINS, DISCRETISE
from engine.table.study import Study
from engine.table.table import Table

LARGEST_CHECKED_IN_FULL = 12  # attributes: every one of the subset's own subsets is tried


@dataclass(frozen=True)
class Check:
    value: float
    sentence: str


@dataclass(frozen=True)
class Measure:
    id: str
    options: tuple[Option, ...]
    check: Callable[[Study, Sequence[int], Settings, Job], Check]


def places_of(table: Table, names: Sequence[str]) -> list[int]:
    """Where the named columns stand among the attributes."""
    places = {column.id: place for place, column in enumerate(table.conditions)}
    columns = [table.column(name) for name in names]
    for column in columns:
        if column.id not in places:
            raise InputError(f"“{column.name}” is not an attribute: its role is {column.role}.")
    return list(dict.fromkeys(places[column.id] for column in columns))


def _total_cost(study: Study, subset: Sequence[int], settings: Settings, job: Job) -> Check:
    problem = cost_problem(study, outcome_of(study.table), {**settings, "budget": None}, job)
    every = range(len(problem.table.codes))
    value = problem.total(subset)
    if value - margin(value) > problem.total(every):
        verdict = "It is not a decreasing-cost reduct: testing everything costs less."
    elif len(subset) > LARGEST_CHECKED_IN_FULL:
        verdict = "It is too large to tell whether it is a decreasing-cost reduct."
    else:
        cost = TotalCost(problem, every)
        smaller = (part for size in reversed(range(len(subset))) for part in combinations(subset, size))
        beaten = any(cost.value(part, job) <= value + margin(value) for part in smaller)
        verdict = (
            "It is not a decreasing-cost reduct: a part of it costs no more."
            if beaten
            else "It is a decreasing-cost reduct."
        )
    return Check(
        value,
        f"This set costs {amount(value)} a case, of which tests are {amount(problem.tariff.cost(subset))}. {verdict}",
    )


MEASURES = {measure.id: measure for measure in [Measure("total-cost", (ESTIMATE, DISCRETISE, BINS), _total_cost)]}
