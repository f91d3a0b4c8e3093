"""Every method. The first for each question is the recommended one."""

from engine.contracts.errors import InputError
from engine.methods import boundary, checking, measurements, min_cost, ordered, reducts
from engine.methods.method import Method

_FAMILIES = (
    min_cost.METHODS,
    boundary.METHODS,
    reducts.METHODS,
    measurements.METHODS,
    ordered.METHODS,
    [checking.METHOD],
)
METHODS = {method.id: method for family in _FAMILIES for method in family}
RECOMMENDED = {
    method.question: next(m for m in METHODS.values() if m.question == method.question) for method in METHODS.values()
}


def find_method(method_id: str) -> Method:
    if method_id not in METHODS:
        raise InputError(f"There is no method “{method_id}”. The methods are {', '.join(METHODS)}.")
    return METHODS[method_id]
