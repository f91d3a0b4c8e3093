"""What an answer costs on cases that the search has not seen."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.contracts.job import Job
from engine.contracts.options import Settings
from engine.granules.blocks import block_numbers, class_counts
from engine.measures.rules import Floats
from engine.measures.total_cost import CostProblem
from engine.methods.method import Guarantee, Method
from engine.methods.min_cost import CostAnswer
from engine.table.coding import Codes, Outcome
from engine.table.losses import LossSheet
from engine.table.study import Study

FOLDS = 10
SEED = 0
# Each fold's search may visit this many rows, or this many for each cell of a large table.
WORK_PER_FOLD = 40_000_000
WORK_PER_CELL = 100
CELLS_AT_ONCE = 20_000_000  # folds run side by side only while their copies of the table fit in this


@dataclass(frozen=True)
class HeldOut:
    """Total costs a case, tests included."""

    chosen: float
    nothing: float
    everything: float
    standard_error: float  # of `chosen`
    unmatched: float  # the share of cases that matched no group
    folds: int
    folds_stopped: int


def cross_validate(study: Study, outcome: Outcome, method: Method, settings: Settings, job: Job) -> HeldOut | None:
    """Cuts, selection and decisions are all learnt again in each fold. None if no row can be spared."""
    rows, count = len(outcome.rows), min(FOLDS, len(outcome.rows))
    if count < 2:
        return None
    fold_of = stratified_folds(outcome.codes, count)
    losses = LossSheet(study.losses, outcome.classes, outcome.sizes).checked()
    cells = rows * len(study.table.conditions)
    costs, unmatched = np.empty((3, rows)), np.empty(rows, bool)

    def run_fold(fold: int) -> bool:
        held = fold_of == fold
        solver = method.prepare(study, outcome.part(~held), settings, job.side_job(np.inf))
        answer = solver(job.side_job(max(WORK_PER_FOLD, WORK_PER_CELL * cells)))
        assert isinstance(answer, CostAnswer)
        job.check()
        problem, codes = answer.problem, answer.problem.table.codes_of(outcome.rows[held])
        # Placeholder losses follow the class sizes, and may list the actions in another order in this fold.
        values = losses.values[[losses.actions.index(action) for action in problem.losses.actions]]
        for which, subset in enumerate([answer.subset, (), range(len(codes))]):
            charges, matched = charge_new_cases(problem, subset, codes, outcome.codes[held], values)
            costs[which, held] = problem.tariff.cost(subset) + charges
            if which == 0:
                unmatched[held] = ~matched
        return answer.guarantee is Guarantee.STOPPED

    stopped = 0
    job.progress("Checking on held-out cases", 0)
    with ThreadPoolExecutor(max(1, min(os.cpu_count() or 1, CELLS_AT_ONCE // cells))) as pool:
        for done, was_stopped in enumerate(pool.map(run_fold, range(count)), 1):
            stopped += was_stopped
            job.progress("Checking on held-out cases", done / count)
    chosen, nothing, everything = costs.mean(axis=1).tolist()
    error = float(costs[0].std(ddof=1) / rows**0.5)
    return HeldOut(chosen, nothing, everything, error, float(unmatched.mean()), count, stopped)


def stratified_folds(classes: Codes, count: int) -> NDArray[np.int64]:
    """Deals the rows of each class round the folds, in a seeded order."""
    order = np.lexsort((np.random.default_rng(SEED).permutation(len(classes)), classes))
    return np.argsort(order) % count


def charge_new_cases(
    problem: CostProblem, subset: Sequence[int], codes: Codes, classes: Codes, losses: Floats
) -> tuple[Floats, NDArray[np.bool_]]:
    """Each case's loss, and whether it matched a block. One that does not gets the whole table's best action."""
    known = len(problem.states)
    blocks = block_numbers((np.append(problem.table.codes[a], codes[a]) for a in subset), known + len(classes))
    counts = class_counts(blocks[:known], problem.states, problem.state_count, int(blocks.max()) + 1)[blocks[known:]]
    matched = counts.sum(axis=1) > 0
    counts[~matched] = problem.state_sizes
    states = (classes != counts.argmax(axis=1)).astype(np.uint32) if problem.majority else problem.states_of(classes)
    return losses[problem.actions(counts), states], matched
