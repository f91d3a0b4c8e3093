"""Which way of deciding goes with an answer."""

import numpy as np

from engine.analysis.deciding.by_blocks import ByClasses, ByCosts
from engine.analysis.deciding.by_neighbours import ByNeighbours
from engine.analysis.deciding.by_order import ByOrder
from engine.analysis.deciding.decider import Decider
from engine.contracts.options import Settings
from engine.methods.method import Answer, Input, Method
from engine.methods.min_cost import CostAnswer
from engine.methods.ordered import RowsAnswer
from engine.table.coding import Outcome, learn_coding
from engine.table.table import Table


def decider_for(table: Table, outcome: Outcome, method: Method, settings: Settings, answer: Answer) -> Decider:
    columns = [table.conditions[place] for place in answer.subset]
    if isinstance(answer, CostAnswer):
        return ByCosts(answer.problem, answer.subset)
    if Input.ORDERS in method.inputs:
        assert table.decision
        kept = (
            outcome.part(np.isin(outcome.rows, answer.rows[answer.kept])) if isinstance(answer, RowsAnswer) else outcome
        )
        return ByOrder(columns, kept, table.decision)
    if Input.INTERVALS in method.inputs:
        return ByClasses([learn_coding(column, outcome, settings) for column in columns], outcome)
    return ByNeighbours(columns, outcome)
