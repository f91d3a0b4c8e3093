"""A result as a report."""

from engine.analysis.result import Result
from engine.contracts.blocks import Report, Section
from engine.contracts.wording import amount, counted
from engine.methods.min_cost import CostAnswer
from engine.reports import cost, inputs


def report_of(result: Result) -> Report:
    answer = result.answer
    assert isinstance(answer, CostAnswer)
    sentence, summary, evidence = cost.describe(result, answer)
    return Report(
        f"{result.study.name}: {result.method.question}",
        *sentence,
        [
            Section("Summary", [*summary, *inputs.notes(result)]),
            *evidence,
            Section("Reduced table", [inputs.reduced_table(result)]),
            Section("Settings", [inputs.settings(result), *cost.loss_grids(answer.problem.losses)]),
        ],
    )


def headline(result: Result) -> str:
    """Enough to tell one run from another in a list."""
    return f"{counted(len(result.chosen), 'test')}, {amount(result.answer.value)} a case ({result.method.title})"
