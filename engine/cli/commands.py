"""The commands: methods, run and measure."""

import io
import json
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace

from engine.analysis.result import solve, with_held_out
from engine.cli.arguments import parser
from engine.cli.inputs import options_from, study_from
from engine.contracts.errors import InputError, Stopped
from engine.contracts.job import Job
from engine.contracts.options import Names, settle
from engine.contracts.wording import score
from engine.files.saving import protect_source
from engine.methods.catalogue import METHODS, find_method
from engine.methods.checking import ALSO_KNOWN_AS, MEASURES, check
from engine.reports.report import report_of
from engine.reports.text import report_text
from engine.table.coding import FixableError, outcome_of

BAD_INPUT = 2
INTERRUPTED = 130


def command_line(words: Sequence[str]) -> int:
    arguments, job = parser().parse_args(words), Job()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a narrow code page must not lose the answer
    previous = signal.signal(signal.SIGINT, lambda *_: job.stop())
    try:
        print({"methods": _methods, "run": _run, "measure": _measure}[arguments.command](arguments, job))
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


def _run(arguments: Namespace, job: Job) -> str:
    if arguments.out:
        if arguments.out.suffix.lower() != ".xlsx":
            raise InputError(f"--out writes a workbook, so “{arguments.out.name}” must end in .xlsx.")
        for source in (arguments.table, arguments.costs, arguments.loss_matrix):
            protect_source(arguments.out, source)
    study = study_from(arguments, job)
    method = find_method(arguments.method or study.method)
    result = solve(
        replace(study, method=method.id, options={**study.options, **options_from(arguments, method.options)}), job
    )
    if (arguments.held_out or arguments.out) and not job.stopped:
        result = with_held_out(result, job)
    if arguments.out:
        from engine.files.workbook import write_workbook

        write_workbook(report_of(result), arguments.out, Job() if job.stopped else job)
    if not arguments.json:
        return report_text(report_of(result))
    answer = result.answer
    facts = {
        "attributes": answer.names(result.study),
        "value": answer.value,
        "guarantee": answer.guarantee,
        "rows": len(result.outcome.rows),
        "seconds": answer.seconds,
        "decision": result.outcome.name,
        **answer.facts(),
    }
    return json.dumps(facts | ({"held_out": asdict(result.held_out)} if result.held_out else {}))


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
