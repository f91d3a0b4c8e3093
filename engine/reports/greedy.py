"""The working of a greedy search: its steps, candidates, ties and pruning."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.analysis.result import Result
from engine.contracts.blocks import Block, Field, Grid, Lines, Note, Section, Style
from engine.contracts.tree import NODE, Fate, SearchTree, TreeKind
from engine.contracts.wording import counted, listed, score
from engine.measures.gauge import Gauge, Goal
from engine.measures.rules import Floats
from engine.methods.greedy import GreedyAnswer
from engine.methods.method import Guarantee
from engine.reports.draft import Draft, keep
from engine.search.greedy import Addition

CANDIDATES_DRAWN = 8
MOST_STEPS_TABULATED = 200


def describe(result: Result, answer: GreedyAnswer) -> Draft:
    gauge, working, names = answer.gauge, answer.working, answer.names(result.study)
    lead, count = keep(names, len(gauge.names))
    measure, value = gauge.readings[0].name.lower(), score(gauge.value(working.readings))
    with_all = value if answer.goal is None else score(gauge.value(answer.goal))
    figures = f"{measure} {value}" + ("" if with_all == value else f", against {with_all}")
    if answer.guarantee is Guarantee.STOPPED:
        rest = f"{count}: {figures}" + " with all attributes" * (with_all != value)
    else:
        nearly = with_all != value and bool(gauge.readings[0].slack or result.settings.get("tolerance"))
        rest = f"{count}: that tells the outcome {'nearly ' * nearly}as well as all attributes do ({figures})"
    if answer.guarantee is Guarantee.STOPPED:
        rest += "; the search was stopped, so this is only how far it got"
    elif answer.spare is not None:
        rest += f"; that is enough, though {gauge.names[answer.spare]} could still go"
    elif set(working.subset) - set(gauge.required):
        rest += ", and none of them can go" if len(names) > 1 else ""
    summary: list[Block] = [*_notes(result, answer), *_curve(answer), *_steps(answer)]
    trees = [Section("Tree", [_tree(answer)])] if working.additions else []
    return Draft(lead, rest + ".", summary, [Section("Working", [*_candidates(answer), *_removals(answer)]), *trees])


def _notes(result: Result, answer: GreedyAnswer) -> Iterator[Note]:
    gauge, working = answer.gauge, answer.working
    if answer.guarantee is Guarantee.STOPPED or answer.goal is None:
        return
    if not working.subset:
        one_class = len(result.outcome.classes) == 1
        why = (
            "every case has the same outcome"
            if one_class
            else "by this measure, all the attributes together do no better than none"
        )
        yield Note(f"The empty set is the answer because {why}.")
        return
    goals = listed([reading.name.lower() for reading in gauge.readings if reading.goal is not Goal.NONE])
    slack, tolerance = gauge.readings[0].slack, result.settings.get("tolerance")
    how = (
        f"came within {slack:g} of"
        if slack
        else f"came within {tolerance:.0%} of the way to"
        if tolerance
        else "reached"
    )
    removed = [gauge.names[removal.attribute] for removal in working.removals if removal.removed]
    if not working.additions:
        yield Note(f"Of the attributes tried in turn, {len(removed):,} could go without changing the {goals}.")
        return
    steps = counted(len(working.additions), "step")
    text = f"The search stopped after {steps}, when {goals} {how} the figure for all attributes."
    if result.settings["prune"]:
        text += f" Pruning then removed {listed(removed)}." if removed else " Pruning found nothing to remove."
    yield Note(text)


def _fields(gauge: Gauge, readings: Sequence[Floats] | Floats, suffix: str = "") -> list[Field]:
    table = np.reshape(readings, (-1, len(gauge.readings)))
    return [
        Field(r.name + suffix, table[:, which] / r.divisor + 0.0, r.style) for which, r in enumerate(gauge.readings)
    ]


def _curve(answer: GreedyAnswer) -> Iterator[Lines]:
    gauge, working = answer.gauge, answer.working
    if working.additions and answer.goal is not None:
        values = [gauge.value(readings) for readings in (working.start, *(step.reached for step in working.additions))]
        fields = [
            Field("Attributes added", np.arange(len(values)), Style.COUNT),
            Field("So far", values, gauge.readings[0].style),
            Field("With all attributes", [gauge.value(answer.goal)] * len(values), gauge.readings[0].style),
        ]
        yield Lines(Grid("Towards the value for all attributes", fields), gauge.readings[0].name, points=True)


def _steps(answer: GreedyAnswer) -> Iterator[Grid]:
    gauge, steps, kept = answer.gauge, answer.working.additions, set(answer.working.subset)
    if not steps:
        rows = [r for r in answer.working.removals if not r.removed]
        if rows:
            fields = [
                Field("Kept", [gauge.names[r.attribute] for r in rows]),
                *_fields(gauge, [r.without for r in rows], " without it"),
            ]
            yield Grid("Why each was kept", fields)
        return
    readings = _fields(gauge, [answer.working.start, *(step.reached for step in steps)])
    gains = np.diff(readings[0].values) * (1 if gauge.readings[0].higher_is_better else -1) + 0.0
    fields = [
        Field("Step", np.arange(len(steps) + 1), Style.COUNT),
        Field(
            "Added",
            ["(start)", *(gauge.names[s.attribute] + ("" if s.attribute in kept else " (pruned)") for s in steps)],
        ),
        *readings,
        Field("Significance", [math.nan, *gains], Style.SCORE),
        Field("Tied with", ["", *(listed([gauge.names[s.candidates[p]] for p in s.tied[1:]], most=6) for s in steps)]),
    ]
    yield Grid(
        "Steps",
        fields,
        f"Significance is how far the step improved {gauge.readings[0].name.lower()}. "
        "A tie goes to the column tried first.",
    )


def _candidates(answer: GreedyAnswer) -> Iterator[Grid]:
    gauge, steps = answer.gauge, answer.working.additions[:MOST_STEPS_TABULATED]
    added = [step.attribute for step in steps]
    order = np.array([*added, *(a for a in steps[0].candidates if a not in added)] if steps else [], np.int64)
    for which, reading in enumerate(gauge.readings if steps else ()):
        scores = np.full((len(steps), len(gauge.names)), math.nan)
        for number, step in enumerate(steps):
            scores[number, list(step.candidates)] = step.readings[:, which] / reading.divisor + 0.0
        fields = [Field("Candidate", [gauge.names[a] for a in order])]
        fields += [Field(f"Step {number}", column[order], reading.style) for number, column in enumerate(scores, 1)]
        better = "Higher" if reading.higher_is_better else "Lower"
        footnote = f"With each candidate added to those chosen before that step. {better} is better."
        if len(steps) < len(answer.working.additions):
            footnote += f" Only the first {len(steps)} steps are shown."
        yield Grid(f"{reading.name} by step", fields, footnote)


def _removals(answer: GreedyAnswer) -> Iterator[Grid]:
    if removals := answer.working.removals:
        fields = [
            Field("Attribute", [answer.gauge.names[removal.attribute] for removal in removals]),
            *_fields(answer.gauge, [removal.without for removal in removals], " without it"),
            Field("Verdict", ["Removed" if removal.removed else "Kept" for removal in removals]),
        ]
        yield Grid("Trying without each", fields, "In the order tried.")


def _tree(answer: GreedyAnswer) -> SearchTree:
    gauge, steps = answer.gauge, answer.working.additions
    which = next(which for which, reading in enumerate(gauge.readings) if reading.ranks)
    reading, counts = gauge.readings[which], [0] * len(Fate)
    nodes = [(-1, -1, 0, Fate.EXPANDED, 0.0, answer.working.start[which] / reading.divisor, 0.0, math.nan, 0)]
    parent = 0
    for depth, step in enumerate(steps, 1):
        scores, first = step.readings[:, which] / reading.divisor + 0.0, len(nodes)
        shown = _fanned(step, -scores if reading.higher_is_better else scores)
        for place in shown:
            fate = (
                Fate.EXPANDED if place == step.tied[0] else Fate.IMPROVED if place in step.tied else Fate.CUT_BY_BOUND
            )
            nodes.append(
                (parent, step.candidates[place], depth, fate, 0.0, scores[place], 0.0, scores[step.tied[0]], 0)
            )
        parent = first + shown.index(step.tied[0])
        counts[Fate.IMPROVED] += len(step.tied) - 1
        counts[Fate.CUT_BY_BOUND] += len(step.candidates) - len(step.tied)
    counts[Fate.EXPANDED], counts[Fate.BEST] = len(steps), 1
    record = np.array(nodes, NODE)
    record["fate"][parent] = Fate.BEST
    required = [gauge.names[a] for a in gauge.required]
    return SearchTree(
        record, gauge.names, required, counts, math.inf, False, None, kind=TreeKind.STEPS, measure=reading.name
    )


def _fanned(step: Addition, losses: Floats) -> list[int]:
    """The best candidates, with the winner in the middle and the worse ones further out."""
    others = [place for place in np.argsort(losses, kind="stable")[:CANDIDATES_DRAWN].tolist() if place != step.tied[0]]
    return [*others[::2][::-1], step.tied[0], *others[1::2]]
