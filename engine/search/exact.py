"""Finds the cheapest set and proves it, by branch and bound or by plain backtracking."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.contracts.job import Job, Snapshot
from engine.contracts.tree import Fate, SearchTree
from engine.contracts.wording import amount, counted
from engine.granules.blocks import take_cases
from engine.measures.floors import new_floors
from engine.measures.rules import ENTROPY, plain_rule
from engine.measures.scorer import ROWS_PER_SLICE, Scorer
from engine.measures.total_cost import CostProblem, TotalCost
from engine.search.best import Incumbent, Scored
from engine.search.local import descend, eliminate
from engine.search.pricing import new_till
from engine.search.record import fate_counts, mark_improved, new_record, with_best_path
from engine.search.walk import FRAME, Walk, advance


class ExactSearch:
    """`run` raises Stopped when its job ends; running it again goes on from there."""

    def __init__(self, problem: CostProblem, bounded: bool) -> None:
        self.incumbent = Incumbent()
        self._problem, self._bounded, self._required = problem, bounded, problem.table.required
        with self.incumbent.running():
            free = [a for a in range(len(problem.table.codes)) if a not in self._required]
            self._order = _branching_order(problem, free) if bounded else free
            self._cost = TotalCost(problem, [*reversed(self._order), *self._required])
            self._prepare_walk()
        self._first_guess: float | None = None

    def _prepare_walk(self) -> None:
        tariff, order = self._problem.tariff, np.array(self._order, np.int64)
        scorer = Scorer(self._cost.cases, self._problem.cost_rule())
        tests = tariff.cost(self._required)
        total = tests + scorer.score(self._required, Job())
        # Each level of a bounded walk splits a block, so it is never deeper than there are cases.
        depths = 2 + (min(len(order), len(self._cost.cases.weights)) if self._bounded else len(order))
        frames = np.zeros(depths, FRAME)
        frames[0] = (-1, -1, not self._bounded, 0, tests, tests)
        self._levels = scorer.levels
        self._floors = new_floors(scorer.levels, self._order[::-1])
        till, bounds = new_till(tariff, self._order, self._required), np.empty((depths, len(order)))
        self._walk = Walk(
            order, till, self._problem.spending_limit, scorer.rows, len(self._required), self._bounded, frames, bounds
        )
        self._record = new_record(depths, tests, total)
        self._depth = 0
        self._allowance = 1000  # slices start small, so that even a quick search shows its bound rising
        self._last_improver: Scored | None = None
        self.incumbent.offer(Scored(self._required, total))
        self.incumbent.raise_bound(tests)

    @property
    def nodes(self) -> int:
        """The subsets evaluated in the tree, the root included."""
        return int(self._record.fates[Fate.EXPANDED] + self._record.fates[Fate.IMPROVED])

    def run(self, job: Job) -> None:
        with self.incumbent.running():
            if self._bounded and self._first_guess is None:
                self._guess(job)
                self._first_guess = self.incumbent.best.value
            while self._depth >= 0:
                work = self._step()
                if self._depth >= 0:
                    job.show(self._snapshot)
                    job.check(work)

    def _guess(self, job: Job) -> None:
        """A good set early cuts most branches. Tries from below and from above."""
        for scored in descend(self._cost, self._required, job):
            self.incumbent.offer(scored)
            job.show(self._snapshot)
        reduced = self._required
        for scored in eliminate(self._cost, self._order, job):
            reduced = scored.subset
            self.incumbent.offer(scored)
            job.show(self._snapshot)
        for scored in descend(self._cost, reduced, job):
            self.incumbent.offer(scored)
            job.show(self._snapshot)

    def _step(self) -> int:
        best, walk = self.incumbent.best, self._walk
        self._depth, work, total = advance(
            self._levels, self._floors, walk, self._record, self._depth, best.value, len(best.subset), self._allowance
        )
        self._allowance = min(ROWS_PER_SLICE, self._allowance * 5 // 4)
        if total < math.inf:
            added = walk.order[walk.frames["position"][1 : self._depth + 1]]
            if self.incumbent.offer(Scored((*self._required, *added.tolist()), total)):
                self._last_improver = self.incumbent.best
                mark_improved(self._record, int(walk.frames["node"][self._depth]), self._depth)
        self.incumbent.raise_bound(self._lowest_open_bound())
        return work

    def _lowest_open_bound(self) -> float:
        frames = self._walk.frames[: self._depth + 1]
        return min(
            (
                float(frames["bound"][depth] if first < 0 else self._walk.bounds[depth, first:].min(initial=math.inf))
                for depth, first in enumerate(frames["next"].tolist())
            ),
            default=math.inf,
        )

    def tree(self) -> SearchTree:
        chosen, names = set(self.incumbent.best.subset), self._problem.table.names
        nodes = with_best_path(self._record, [a for a in self._order if a in chosen], self._costs)
        counts = fate_counts(
            self._record, Fate.IMPROVED if self._last_improver is self.incumbent.best else Fate.EXPANDED
        )
        required = [names[a] for a in self._required]
        return SearchTree(nodes, names, required, counts, self._problem.budget, self._depth < 0, self._first_guess)

    def _costs(self, added: Sequence[int]) -> tuple[float, float]:
        subset = (*self._required, *added)
        return self._problem.tariff.cost(subset), self._cost.value(subset, Job())

    def _snapshot(self) -> Snapshot:
        best = self.incumbent.best
        sentence = (
            f"Searching: {counted(self.nodes, 'set')} tried. "
            f"The best so far, with {counted(len(best.subset), 'test')}, "
            f"costs {amount(best.value)} a case; no set costs under {amount(self.incumbent.lower_bound)}."
        )
        return Snapshot(sentence, replace(self.tree(), current=int(self._walk.frames["node"][self._depth])))


def _branching_order(problem: CostProblem, free: Sequence[int]) -> list[int]:
    """Dearest first, so that what is still affordable is a tail of the order; then the most telling first."""
    cases = take_cases(
        problem.table.codes, problem.states, np.arange(len(problem.states)), np.ones_like(problem.states)
    )
    candidates = np.array(free, np.int64)
    entropy = Scorer(cases, plain_rule(ENTROPY, problem.state_count, pure=0.0)).with_each((), candidates, Job())
    prices = problem.tariff.extra(problem.table.required)[candidates]
    return [free[i] for i in np.lexsort((entropy, -prices))]
