"""A result as a report."""

from engine.analysis.result import Result
from engine.contracts.blocks import Note, Report, Section
from engine.contracts.wording import amount, counted
from engine.measures.boundary import BoundaryGauge
from engine.measures.fuzzy import FuzzyGauge
from engine.measures.ordered import DominanceQuality, PreferenceEntropy
from engine.methods.checking import CheckedSubset
from engine.methods.greedy import GreedyAnswer
from engine.methods.method import Guarantee
from engine.methods.min_cost import CostAnswer
from engine.methods.ordered import RowsAnswer
from engine.methods.reducts import AllReducts, BestReduct
from engine.reports import approximations, checked, cost, fuzzy, greedy, held_out, inputs, ordered, reducts, why
from engine.reports.brief import brief
from engine.reports.draft import Draft


def report_of(result: Result) -> Report:
    draft = _draft(result)
    if result.rules:
        draft.evidence.append(why.rules_section(result, result.rules))
    if result.why:
        draft.evidence.append(why.why_section(result, result.why))
    if result.held_out:
        held_out.add_held_out(draft, result, result.held_out)
    sections = [
        Section(
            "Summary", [*draft.summary, *brief(result), *inputs.notes(result), *map(Note, result.left_undone.values())]
        ),
        *sorted((section for section in draft.evidence if section.blocks), key=lambda section: section.is_detail),
        Section("Reduced table", [inputs.reduced_table(result)], is_detail=True),
        Section("Settings", [inputs.settings(result), *draft.settings], is_detail=True),
    ]
    return Report(f"{result.study.name}: {result.method.question}", draft.lead, draft.rest, sections)


def _draft(result: Result) -> Draft:
    match answer := result.answer:
        case CostAnswer():
            return cost.describe(result, answer)
        case AllReducts():
            return reducts.describe_all(result, answer)
        case BestReduct():
            return reducts.describe_best(result, answer)
        case RowsAnswer():
            return ordered.describe_rows(result, answer)
        case CheckedSubset():
            return checked.describe(result, answer)
    assert isinstance(answer, GreedyAnswer)
    draft = greedy.describe(result, answer)
    match gauge := answer.gauge:
        case BoundaryGauge():
            added = [step.attribute for step in answer.working.additions]
            approximations.add_blocks(draft, result, gauge.table, answer.working.subset, added)
        case FuzzyGauge():
            fuzzy.add_terms(draft, result, gauge, answer.working.subset)
        case PreferenceEntropy() | DominanceQuality():
            ordered.add_clashes(draft, result, answer, gauge.conflicts)
    return draft


def headline(result: Result) -> str:
    """Enough to tell one run from another in a list."""
    match answer := result.answer:
        case CostAnswer():
            gist = f"{counted(len(answer.subset), 'test')}, {amount(answer.value)} a case"
        case RowsAnswer():
            gist = f"{counted(int(answer.kept.sum()), 'row')} kept"
        case AllReducts():
            gist = counted(answer.count, "reduct")
        case _:
            gist = counted(len(answer.names(result.study)), "attribute")
    stopped = "Stopped at " * (answer.guarantee is Guarantee.STOPPED)
    return f"{stopped}{gist} ({result.method.title})"
