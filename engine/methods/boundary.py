"""Approximation boundary entropy, and the classical measures that its paper compares it with."""

from engine.methods.greedy import TOLERANCE, forward_method
from engine.methods.method import Input, Method

QUESTION = "Which attributes can I drop?"
PAPER = (
    "Liang and Wu (2018), Attribute reduction based on information entropy of approximation boundary accuracy, "
    "Journal of East China Normal University (Natural Science), no. 3, 97–108."
)
BASELINE = f"A baseline in {PAPER}"


def _method(method_id: str, title: str, summary: str, citation: str = BASELINE, criterion: str = "") -> Method:
    return forward_method(
        criterion or method_id,
        (TOLERANCE,),
        id=method_id,
        title=title,
        question=QUESTION,
        summary=summary,
        citation=citation,
        inputs=(Input.INTERVALS,),
    )


METHODS = (
    _method("entropy", "Conditional entropy", "Adds the attribute that leaves the least doubt about the outcome."),
    _method(
        "positive-region",
        "Positive region",
        "Adds the attribute that settles the most rows for certain.",
        criterion="dependency",
    ),
    _method("abae", "Boundary entropy", "Weighs each unsettled block by how rough its classes still are.", PAPER),
    _method(
        "abae-enhanced",
        "Boundary entropy, enhanced",
        "The same, with the paper's finer score for an unsettled block.",
        PAPER,
    ),
    _method("gini", "Gini impurity", "Adds the attribute that leaves blocks least mixed (relative fuzzy entropy)."),
    _method(
        "combination-entropy", "Combination entropy", "Counts pairs not told apart, weighing large blocks the most."
    ),
    _method(
        "decision-entropy",
        "Decision entropy",
        "Entropy, weighted by each class's roughness.",
        f"Our unchecked reading of Jiang and others (2015). {BASELINE}",
    ),
    _method(
        "johnson",
        "Johnson's algorithm",
        "Adds the attribute that tells the most pairs of rows apart.",
        "Johnson's greedy set cover.",
    ),
    _method(
        "variable-precision",
        "Variable precision",
        "Like the positive region, but a block may hold a few exceptions.",
        "The variable-precision rough set model.",
    ),
)
