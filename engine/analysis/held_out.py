"""How an answer does on cases that the search has not seen."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from engine.analysis.deciding.choice import decider_for
from engine.analysis.parallel import side_by_side
from engine.contracts.job import Job
from engine.contracts.options import Settings
from engine.granules.blocks import Integers, rows_alike
from engine.measures.rules import Floats
from engine.measures.total_cost import CostProblem
from engine.methods.method import Guarantee, Method
from engine.methods.min_cost import CostAnswer
from engine.table.coding import Codes, Outcome
from engine.table.losses import LossSheet
from engine.table.study import Study
from engine.table.table import Cells

FOLDS = 10
SEED = 0
# In each fold, a search that can stop early may visit this many rows, or this many for each cell of a large table.
WORK_PER_FOLD = 40_000_000
WORK_PER_CELL = 100
CLEAR_LEAD = 2  # standard errors


@dataclass(frozen=True)
class HeldOutCosts:
    """Totals a case, tests included."""

    chosen: float
    nothing: float
    everything: float
    standard_error: float  # of `chosen`
    beats_nothing: bool


@dataclass(frozen=True, eq=False)
class HeldOut:
    labels: Sequence[str]
    confusion: Integers  # true label × label decided, and last those left undecided
    baseline: float  # the accuracy of always naming the commonest label
    beats_baseline: bool
    unmatched: float
    times_chosen: Integers  # for each attribute
    folds: int
    folds_stopped: int
    costs: HeldOutCosts | None

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    def facts(self) -> dict[str, object]:
        shares = {"accuracy": self.accuracy, "baseline": self.baseline, "unmatched": self.unmatched}
        tables = {"classes": self.labels, "confusion": self.confusion.tolist()}
        return {
            **shares,
            **tables,
            "folds": self.folds,
            "folds_stopped": self.folds_stopped,
            **(asdict(self.costs) if self.costs else {}),
        }


def cross_validate(
    study: Study, outcome: Outcome, method: Method, settings: Settings, work_to_decide: float, job: Job
) -> HeldOut:
    """Cuts, selection and decisions are all learnt again in each fold. It takes two rows or more.

    Raises Stopped if a fold needs more than `work_to_decide` for its decisions.
    """
    rows, count = len(outcome.rows), min(FOLDS, len(outcome.rows))
    fold_of, cells = stratified_folds(outcome.codes, count), rows * len(study.table.conditions)
    allowance = max(WORK_PER_FOLD, WORK_PER_CELL * cells) if method.can_stop_early else np.inf
    (decided, truth), matched = np.empty((2, rows), np.int64), np.empty(rows, bool)
    costs = np.full((3, rows), np.nan)

    def run_fold(fold: int) -> tuple[Sequence[str], Sequence[int], bool]:
        held, known, quietly = fold_of == fold, outcome.part(fold_of != fold), job.side_job(np.inf)
        answer = method.prepare(study, known, settings, quietly)(job.side_job(allowance))
        job.check()
        decider = decider_for(study.table, known, method, settings, answer)
        decisions = decider.decide(
            [Cells(c.cells.array[outcome.rows[held]]) for c in decider.columns],
            int(held.sum()),
            job.side_job(work_to_decide),
        )
        decided[held], truth[held], matched[held] = (
            decisions.labels,
            decider.truth(outcome.codes[held]),
            decisions.matched,
        )
        if isinstance(answer, CostAnswer):
            costs[:, held] = _fold_costs(study, outcome, held, answer)
        return decider.labels, answer.subset, answer.guarantee is Guarantee.STOPPED

    labels, subsets, stopped = zip(
        *side_by_side(run_fold, range(count), cells, "Checking on held-out cases", job), strict=True
    )
    confusion = np.zeros((len(labels[0]), len(labels[0]) + 1), np.int64)
    np.add.at(confusion, (truth, decided), 1)
    by_guess = truth == confusion.sum(axis=1).argmax()
    times_chosen = np.bincount([a for subset in subsets for a in subset], minlength=len(study.table.conditions))
    priced = None
    if not np.isnan(costs).any():
        chosen, nothing, everything = costs.mean(axis=1).tolist()
        priced = HeldOutCosts(chosen, nothing, everything, _standard_error(costs[0]), _is_clear(costs[1] - costs[0]))
    lead = _is_clear((decided == truth).astype(float) - by_guess)
    return HeldOut(
        labels[0],
        confusion,
        float(by_guess.mean()),
        lead,
        1 - float(matched.mean()),
        times_chosen,
        count,
        sum(stopped),
        priced,
    )


def _standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / len(values) ** 0.5)


def _is_clear(gains: Floats) -> bool:
    return bool(gains.mean() > CLEAR_LEAD * _standard_error(gains) + 1e-9)


def stratified_folds(classes: Codes, count: int) -> NDArray[np.int64]:
    """Deals the rows of each class round the folds, in a seeded order."""
    order = np.lexsort((np.random.default_rng(SEED).permutation(len(classes)), classes))
    return np.argsort(order) % count


def _fold_costs(study: Study, outcome: Outcome, held: NDArray[np.bool_], answer: CostAnswer) -> list[Floats]:
    """What each held-out case costs with the chosen tests, with none, and with all."""
    problem, codes = answer.problem, answer.problem.table.codes_of(outcome.rows[held])
    losses = LossSheet(study.losses, outcome.classes, outcome.sizes).checked()
    # Placeholder losses follow the class sizes, and may list the actions in another order in this fold.
    values = losses.values[[losses.actions.index(action) for action in problem.losses.actions]]
    subsets: list[Sequence[int]] = [answer.subset, (), range(len(codes))]
    return [
        problem.tariff.cost(subset) + _charges(problem, subset, codes, outcome.codes[held], values)
        for subset in subsets
    ]


def _charges(problem: CostProblem, subset: Sequence[int], codes: Codes, classes: Codes, losses: Floats) -> Floats:
    counts = rows_alike(problem.table.codes[list(subset)], problem.states, problem.state_count, codes[list(subset)])
    counts[counts.sum(axis=1) == 0] = problem.state_sizes
    states = (classes != counts.argmax(axis=1)).astype(np.uint32) if problem.majority else problem.states_of(classes)
    return np.asarray(losses[problem.actions(counts), states])
