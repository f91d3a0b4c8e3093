"""Scores a subset that the user names, by one measure or by every one that applies."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from engine.contracts.errors import InputError, Stopped
from engine.contracts.job import Job
from engine.contracts.options import Names, Option, Settings, settle
from engine.contracts.wording import listed
from engine.measures.gauge import Reading
from engine.measures.ties import margin
from engine.measures.total_cost import TotalCost
from engine.methods.criteria import CRITERIA
from engine.methods.greedy import verdict
from engine.methods.method import TIME_LIMIT, Answer, Guarantee, Input, Method, Solver
from engine.methods.min_cost import ESTIMATE, cost_problem
from engine.search.greedy import GreedySearch
from engine.table.coding import Outcome, places_of
from engine.table.discretise import BINS, DISCRETISE
from engine.table.study import Study

TOTAL_COST = "total-cost"
MEASURES: dict[str, tuple[Option, ...]] = {name: criterion.options for name, criterion in CRITERIA.items()}
MEASURES[TOTAL_COST] = (ESTIMATE, DISCRETISE, BINS)
ALSO_KNOWN_AS = {"positive-region": "dependency", "fuzzy-quickreduct": "fuzzy-dependency"}
LARGEST_CHECKED_IN_FULL = 12  # attributes: every one of the subset's own subsets is tried
MY_SUBSET = Names("attributes", "My subset", "The attributes to check.", None, "None ticked")


@dataclass(frozen=True)
class Check:
    reading: Reading
    value: float
    with_all: float
    guarantee: Guarantee
    verdict: str


def check(measure: str, study: Study, outcome: Outcome, names: Sequence[str], settings: Settings, job: Job) -> Check:
    if measure == TOTAL_COST:
        return _check_cost(study, outcome, places_of(study.table, names), settings, job)
    gauge = CRITERIA[measure].build(study.table, outcome, settings, job)
    by_name = {name: attribute for attribute, name in enumerate(gauge.names)}
    by_column = {place: attribute for attribute, places in enumerate(gauge.columns) for place in places}
    attributes = (by_name[name] if name in by_name else by_column[places_of(study.table, [name])[0]] for name in names)
    gauge.required = ()
    search = GreedySearch(gauge)
    readings, guarantee, spare = verdict(search, tuple(dict.fromkeys(attributes)), job)
    words = "A reduct" if guarantee is Guarantee.IRREDUCIBLE else "Not enough"
    if spare is not None:
        words = f"Enough, but {gauge.names[spare]} can go"
    return Check(
        gauge.readings[0], gauge.value(readings), gauge.value(search.read(search.everything, job)), guarantee, words
    )


def _check_cost(study: Study, outcome: Outcome, subset: Sequence[int], settings: Settings, job: Job) -> Check:
    problem = cost_problem(study, outcome, {**settings, "budget": None}, job)
    every = range(len(problem.table.codes))
    value, with_all = problem.total(subset), problem.total(every)
    guarantee, words = Guarantee.IRREDUCIBLE, "A decreasing-cost reduct"
    if value - margin(value) > with_all:
        guarantee, words = Guarantee.INSUFFICIENT, "Testing everything costs less"
    elif len(subset) > LARGEST_CHECKED_IN_FULL:
        guarantee, words = Guarantee.SUFFICIENT, "No dearer than all; too large to try its parts"
    else:
        cost = TotalCost(problem, every)
        parts = (part for size in reversed(range(len(subset))) for part in combinations(subset, size))
        if (part := next((p for p in parts if cost.value(p, job) <= value + margin(value)), None)) is not None:
            guarantee = Guarantee.SUFFICIENT
            words = (
                f"It costs no more without {listed([problem.table.names[a] for a in subset if a not in part], most=3)}"
            )
    return Check(Reading("Total cost"), value, with_all, guarantee, words)


@dataclass(frozen=True, eq=False)
class CheckedSubset(Answer):
    checks: dict[str, Check]  # the first is the positive region's, which decides the guarantee
    passed_over: dict[str, str]  # measures that do not apply, with the reason

    def facts(self) -> dict[str, object]:
        return {"measures": {measure: check.value for measure, check in self.checks.items()}}


def _prepare(study: Study, outcome: Outcome, settings: Settings, job: Job) -> Solver:
    names = MY_SUBSET.names(settings["attributes"])
    subset = tuple(places_of(study.table, names))
    checks: dict[str, Check] = {}
    passed_over: dict[str, str] = {}

    def solve(job: Job) -> Answer:
        started, stopped = time.perf_counter(), False
        for done, (measure, options) in enumerate(MEASURES.items()):
            try:
                job.progress(f"Measuring {measure}", done / len(MEASURES))
                if measure not in checks:
                    checks[measure] = check(measure, study, outcome, names, settle(options, study.options), job)
            except (InputError, Stopped) as error:
                if not checks:
                    raise
                if stopped := isinstance(error, Stopped):
                    break
                passed_over[measure] = str(error)
        first = checks["dependency"]
        guarantee = Guarantee.STOPPED if stopped else first.guarantee
        return CheckedSubset(
            subset, first.value, guarantee, time.perf_counter() - started, dict(checks), dict(passed_over)
        )

    return solve


METHOD = Method(
    "check-subset",
    "Every measure that applies",
    "Check my own subset",
    "Says whether the attributes you tick are a reduct, by each measure.",
    "Each measure uses the options last set for its own method.",
    (MY_SUBSET, DISCRETISE, BINS, TIME_LIMIT),
    _prepare,
    (Input.INTERVALS,),
)
