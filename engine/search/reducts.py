"""Lists every reduct, or finds the cheapest, from the clauses of the discernibility matrix."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.contracts.job import Job, Snapshot
from engine.contracts.tree import Fate, SearchTree, TreeKind
from engine.contracts.wording import counted
from engine.granules.bits import Words, packed, unpacked
from engine.search.best import Incumbent, Scored, Subset
from engine.search.hitting import FRAME, Cover, advance, open_node
from engine.search.pricing import new_till
from engine.search.record import fate_counts, mark_improved, new_record, with_best_path
from engine.table.prices import Tariff

WORK_PER_SLICE = 500_000
BATCH_CELLS = 2_000_000  # reducts × attributes handed over at once
MOST_LISTED = 5_000


class _CoverSearch:
    """`run` raises Stopped when its job ends; running it again goes on from there."""

    def __init__(self, clauses: Words, tariff: Tariff, required: Subset, room: int) -> None:
        self._tariff, self._required = tariff, required
        members = unpacked(clauses, len(tariff.own))
        members = members[~members[:, list(required)].any(axis=1)]
        members = members[np.argsort(members.sum(axis=1), kind="stable")]
        uses = members.sum(axis=0)
        order = np.flatnonzero(uses)
        self._order = order = order[np.argsort(tariff.extra(required)[order] / uses[order], kind="stable")]
        by_clause, by_position = packed(members[:, order]), packed(members[:, order].T)
        depths, cost = min(len(order), len(members)) + 2, tariff.cost(required)
        unmet, met_once = np.zeros((2, depths, by_position.shape[1]), np.uint64)
        allowed, to_try = np.zeros((2, depths, by_clause.shape[1]), np.uint64)
        unmet[0], allowed[0] = packed(np.ones(len(members), bool)), packed(np.ones(len(order), bool))
        self._cover = Cover(
            order,
            by_clause,
            by_position,
            new_till(tariff, order.tolist(), required),
            len(required),
            np.zeros(depths, FRAME),
            unmet,
            met_once,
            allowed,
            to_try,
            np.zeros(by_clause.shape[1], np.uint64),
            np.zeros((room, by_clause.shape[1]), np.uint64),
        )
        extra = open_node(self._cover, 0)
        self._root_suffices, self._depth = extra < 0, 0
        self._cover.frames[0] = (-1, 0, cost, cost + max(0, extra))
        self._record = new_record(depths, cost, cost if self._root_suffices else math.nan)
        self._record.nodes["bound"][0] = cost + max(0, extra)


class ReductListing(_CoverSearch):
    """Counts them all, and keeps the shortest and cheapest."""

    def __init__(self, clauses: Words, tariff: Tariff, required: Subset) -> None:
        super().__init__(clauses, tariff, required, room=1 + BATCH_CELLS // (64 + len(tariff.own)))
        self.count = 0
        self.appearances = np.zeros(len(tariff.own), np.int64)
        self.sizes = np.zeros(len(tariff.own) + 1, np.int64)
        self.listed: NDArray[np.bool_] = np.zeros((0, len(tariff.own)), bool)
        if self._root_suffices:
            self._take(np.zeros((1, len(self._order)), bool))

    def run(self, job: Job) -> None:
        while self._depth >= 0:
            self._depth, work, found = advance(self._cover, self._record, self._depth, math.inf, 0, 4 * WORK_PER_SLICE)
            self._take(unpacked(self._cover.found[:found], len(self._order)))
            if self._depth >= 0:
                job.progress(f"Found {counted(self.count, 'reduct')}")
                job.check(work)

    def _take(self, by_position: NDArray[np.bool_]) -> None:
        sizes = np.count_nonzero(by_position, axis=1) + len(self._required)
        self.count += len(sizes)
        self.sizes += np.bincount(sizes, minlength=len(self.sizes))
        self.appearances[self._order] += np.count_nonzero(by_position, axis=0)
        self.appearances[list(self._required)] += len(sizes)
        by_position = by_position[sizes <= np.searchsorted(self.sizes.cumsum(), MOST_LISTED)]
        if len(by_position):
            members = np.zeros((len(by_position), len(self.appearances)), bool)
            members[:, self._order], members[:, list(self._required)] = by_position, True
            members = np.vstack([self.listed, members])
            earliest = np.packbits(~members, axis=1).T[::-1]
            self.listed = members[
                np.lexsort((*earliest, self._tariff.costs(members), members.sum(axis=1)))[:MOST_LISTED]
            ]


class CheapestCover(_CoverSearch):
    def __init__(
        self,
        clauses: Words,
        tariff: Tariff,
        required: Subset,
        names: Sequence[str],
        incumbent: Incumbent,
        kind: TreeKind,
    ) -> None:
        super().__init__(clauses, tariff, required, room=0)
        self._incumbent, self._names, self._kind = incumbent, names, kind
        self._first_guess = incumbent.best.value
        self._path: list[int] | None = None  # to the best set, once the walk has met it
        self._improved = False
        if self._root_suffices:
            incumbent.offer(Scored(required, tariff.cost(required)))

    @property
    def nodes(self) -> int:
        return int(self._record.fates.sum())

    def run(self, job: Job) -> None:
        frames = self._cover.frames
        while self._depth >= 0:
            best = self._incumbent.best
            self._depth, work, found = advance(
                self._cover, self._record, self._depth, best.value, len(best.subset), WORK_PER_SLICE
            )
            if found:
                path = self._order[frames["position"][1 : self._depth + 1]].tolist()
                if self._incumbent.offer(Scored((*self._required, *path), float(frames["cost"][self._depth]))):
                    self._path, self._improved = path, True
                    mark_improved(self._record, int(frames["node"][self._depth]), self._depth)
                elif {*self._required, *path} == set(best.subset):
                    self._path = path
            unfinished = self._cover.to_try[: self._depth + 1].any(axis=1)
            self._incumbent.raise_bound(float(frames["bound"][: self._depth + 1][unfinished].min(initial=math.inf)))
            if self._depth >= 0:
                job.show(self._snapshot)
                job.check(work)

    def tree(self) -> SearchTree:
        best = self._incumbent.best
        path = self._path or [a for a in best.subset if a not in self._required]

        def costs(added: Sequence[int]) -> tuple[float, float]:
            return self._tariff.cost([*self._required, *added]), best.value if len(added) == len(path) else math.nan

        counts = fate_counts(self._record, Fate.IMPROVED if self._improved else Fate.EXPANDED)
        required = [self._names[a] for a in self._required]
        nodes = with_best_path(self._record, path, costs)
        return SearchTree(
            nodes, self._names, required, counts, math.inf, self._depth < 0, self._first_guess, kind=self._kind
        )

    def _snapshot(self) -> Snapshot:
        size = counted(len(self._incumbent.best.subset), "attribute")
        sentence = f"Searching: {counted(self.nodes, 'set')} met. The best reduct so far has {size}."
        return Snapshot(sentence, replace(self.tree(), current=int(self._cover.frames["node"][self._depth])))
