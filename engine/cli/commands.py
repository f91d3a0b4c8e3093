"""The commands: methods, run, classify, measure and compare."""

import io
import json
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from engine.analysis.follow_ups import completed, with_explanation, with_held_out
from engine.analysis.new_cases import decide_cases
from engine.analysis.result import Result, solve
from engine.cli.arguments import parser
from engine.cli.facts import decision_facts, facts_of
from engine.cli.inputs import choices_from, options_from, study_from
from engine.contracts.blocks import Report
from engine.contracts.errors import InputError, Stopped
from engine.contracts.job import Job
from engine.contracts.options import Names, settle
from engine.contracts.wording import score
from engine.files.opening import open_cases
from engine.files.saving import protect_source
from engine.methods.catalogue import METHODS, find_method
from engine.methods.checking import ALSO_KNOWN_AS, MEASURES, check
from engine.reports.new_cases import new_cases_report
from engine.reports.report import report_of
from engine.reports.text import report_text
from engine.table.coding import FixableError, outcome_of
from engine.table.study import Study

BAD_INPUT = 2
INTERRUPTED = 130


def command_line(words: Sequence[str]) -> int:
    arguments, job = parser().parse_args(words), Job()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a narrow code page must not lose the answer
    previous = signal.signal(signal.SIGINT, lambda *_: job.stop())
    try:
        commands = {"methods": _methods, "run": _run, "classify": _classify, "measure": _measure, "compare": _compare}
        print(commands[arguments.command](arguments, job))
    except InputError as error:
        offer = f" Suggestion: {error.offer}." if isinstance(error, FixableError) else ""
        print(f"reducta: {error}{offer}", file=sys.stderr)
        return BAD_INPUT
    except Stopped:
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGINT, previous)
    return 0


def _methods(arguments: Namespace, job: Job) -> str:
    lines = []
    for method in METHODS.values():
        lines += [f"{method.id}: {method.title}", f"  {method.summary}", f"  {method.citation}"]
        for option in method.options:
            default = option.spell(option.default) or option.describe(None).lower()
            lines.append(f"    {option.key}: {option.expected}; default {default}")
            lines.append(f"        {option.help}")
        lines.append("")
    return "\n".join([*lines, "Measures: " + ", ".join(MEASURES)])


def _solved(arguments: Namespace, job: Job) -> Result:
    if arguments.out:
        if arguments.out.suffix.lower() != ".xlsx":
            raise InputError(f"--out writes a workbook, so “{arguments.out.name}” must end in .xlsx.")
        for source in (arguments.table, arguments.costs, arguments.loss_matrix, getattr(arguments, "new", None)):
            protect_source(arguments.out, source)
    study = study_from(arguments, job)
    method = find_method(arguments.method or study.method)
    options = {**study.options, **options_from(arguments, method.options)}
    return solve(replace(study, method=method.id, options=options), job)


def _export(report: Report, arguments: Namespace, job: Job, study: Study | None = None) -> None:
    from engine.files.workbook import write_workbook  # openpyxl is slow to load

    write_workbook(report, arguments.out, Job() if job.stopped else job, study)


def _run(arguments: Namespace, job: Job) -> str:
    result = _solved(arguments, job)
    for wanted, follow_up in (
        (arguments.held_out, with_held_out),
        (arguments.explain, with_explanation),
        (arguments.out, completed),
    ):
        if wanted and not job.stopped:
            result = follow_up(result, job)
    if arguments.out:
        _export(report_of(result), arguments, job, result.study)
    return json.dumps(facts_of(result)) if arguments.json else report_text(report_of(result))


def _classify(arguments: Namespace, job: Job) -> str:
    cases = open_cases(arguments.new, job, replace(choices_from(arguments), sheet=arguments.new_sheet, header_row=None))
    result = _solved(arguments, job)
    if arguments.held_out:
        result = with_held_out(result, job)
    try:
        decided = decide_cases(result.decider(), cases, job)
    except InputError as error:
        raise InputError(f"{arguments.new.name}: {error}") from error
    report = new_cases_report(result, cases, decided)
    if arguments.out:
        _export(report, arguments, job)
    return json.dumps(facts_of(result) | decision_facts(decided)) if arguments.json else report_text(report)


def _compare(arguments: Namespace, job: Job) -> str:
    from engine.cli.compare import compare_command  # scikit-learn is slow to load

    return compare_command(arguments, job)


def _measure(arguments: Namespace, job: Job) -> str:
    measure = ALSO_KNOWN_AS.get(arguments.measure, arguments.measure)
    if measure not in MEASURES:
        raise InputError(f"There is no measure “{measure}”. The measures are {', '.join(MEASURES)}.")
    study, names = study_from(arguments, job), Names.names(arguments.attributes)
    settings = settle(MEASURES[measure], {**study.options, **options_from(arguments, MEASURES[measure])})
    outcome = outcome_of(study.table)
    found = check(measure, study, outcome, names, settings, job)
    if not arguments.json:
        figures = f"{score(found.value)}, against {score(found.with_all)} with all attributes"
        return f"{found.reading.name}: {figures}. {found.verdict}."
    facts = {"attributes": names, "value": found.value, "guarantee": found.guarantee, "rows": len(outcome.rows)}
    return json.dumps(facts | {"with_all": found.with_all, "verdict": found.verdict})
