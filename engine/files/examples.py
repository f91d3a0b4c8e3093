"""The examples that ship with Reducta, each with its costs and method set."""

from dataclasses import replace

from engine.contracts.job import Job
from engine.files.opening import load_prices, open_study
from engine.table.losses import Losses, LossModel
from engine.table.study import Study
from resources import Example


def open_example(example: Example, job: Job) -> Study:
    study = load_prices(open_study(example.table, job), example.prices, job)
    losses = Losses(
        LossModel(example.model),
        example.target,
        may_defer=any(not action for action, _, _ in example.matrix),
        matrix={(action, state): float(loss) for action, state, loss in example.matrix},
    )
    if example.six:
        losses = replace(losses, six=tuple(map(float, example.six)))
    return replace(
        study, name=example.title, credit=example.credit, losses=losses, method=example.method, options=example.options
    )
