"""Every method. The first for each question is the recommended one."""

from engine.contracts.errors import InputError
from engine.methods import min_cost
from engine.methods.method import Method

METHODS = {method.id: method for method in (min_cost.MIN_COST, min_cost.BACKTRACKING, min_cost.HEURISTIC)}


def find_method(method_id: str) -> Method:
    if method_id not in METHODS:
        raise InputError(f"There is no method “{method_id}”. The methods are {', '.join(METHODS)}.")
    return METHODS[method_id]
