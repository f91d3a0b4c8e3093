"""Runs a study's method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from engine.analysis.deciding.choice import decider_for
from engine.analysis.deciding.decider import Decider
from engine.analysis.firmness import Firmness
from engine.analysis.held_out import HeldOut
from engine.analysis.rules import Rule
from engine.analysis.why import Why
from engine.contracts.errors import InputError, Stopped
from engine.contracts.job import Job
from engine.contracts.options import Settings, settle
from engine.methods.catalogue import find_method
from engine.methods.method import Answer, Guarantee, Method, Solver
from engine.methods.ordered import RowsAnswer
from engine.table import edits
from engine.table.coding import Outcome, Rows, outcome_of
from engine.table.roles import new_table
from engine.table.study import Study
from engine.table.table import Column, Role


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    method: Method
    settings: Settings
    outcome: Outcome
    answer: Answer
    unfinished: Solver | None  # a stopped search, which can go on
    held_out: HeldOut | None = None
    is_slow_to_hold_out: bool = False  # found so by trying
    why: Why | None = None
    firmness: Firmness | None = None
    rules: Sequence[Rule] | None = None  # None until the explanation has been worked out
    left_undone: Mapping[str, str] = field(default_factory=dict)  # follow-ups that could not be had, with the reason

    @property
    def chosen(self) -> list[Column]:
        return [self.study.table.conditions[place] for place in self.answer.subset]

    @property
    def row_ids(self) -> Rows:
        """Of the rows used."""
        return self.study.table.row_ids[self.outcome.rows]

    def decider(self) -> Decider:
        return decider_for(self.study.table, self.outcome, self.method, self.settings, self.answer)

    def reduced_study(self) -> Study:
        """The chosen attributes with the labels and the outcome; or, from a method that picks rows, the rows kept."""
        table = self.study.table
        if isinstance(self.answer, RowsAnswer):
            removed = np.setdiff1d(np.arange(len(table)), self.answer.rows[self.answer.kept])
            table = edits.remove_rows(table, removed) if len(removed) else table
        else:
            chosen = {column.id for column in self.chosen}
            table = replace(
                table,
                columns=tuple(c for c in table.columns if c.id in chosen or c.role in (Role.LABEL, Role.DECISION)),
            )
        return replace(self.study, name=f"{self.study.name}, reduced", table=table)

    def without_search(self) -> "Result":
        return replace(self, unfinished=None)


def solve(study: Study, job: Job) -> Result:
    method = find_method(study.method)
    settings, outcome = settle(method.options, study.options), outcome_of(study.table)
    job.progress("Loading compiled code (slow only the first time)")
    warm_up(method)
    job.progress("Preparing the table")
    solver = method.prepare(study, outcome, settings, job)
    job.progress("Searching")
    try:
        answer = solver(job.within(settings.get("time_limit", 0)))
    except Stopped:
        job.check()
        raise InputError(
            "The time limit (time_limit) ran out before there was anything to show. Raise it, or set 0."
        ) from None
    return Result(study, method, settings, outcome, answer, _unfinished(solver, answer))


def go_on(result: Result, job: Job) -> Result:
    """Continues a stopped search, with no time limit."""
    if not (solver := result.unfinished):
        return result
    answer = solver(job)
    settings = {**result.settings, "time_limit": 0}
    return Result(result.study, result.method, settings, result.outcome, answer, _unfinished(solver, answer))


def _unfinished(solver: Solver, answer: Answer) -> Solver | None:
    return solver if answer.guarantee is Guarantee.STOPPED else None


@cache
def warm_up(method: Method) -> None:
    """Compiles or loads a method's kernels on a tiny table, so that neither counts against the time limit."""
    table = new_table(
        ["a", "b", "c", "class"], list(np.array([[0.0, 0, 1, 1], [0, 3, 1, 2], [1, 0, 0, 0], [0, 1, 1, 0]]))
    )
    method.prepare(Study("", table), outcome_of(table), settle(method.options, {}), Job())(Job())
