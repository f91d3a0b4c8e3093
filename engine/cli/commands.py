"""The commands: methods, run and measure."""

import csv
import io
import json
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace

from engine.analysis.checking import MEASURES, places_of
from engine.analysis.result import solve, with_held_out
from engine.cli.arguments import parser
from engine.cli.inputs import options_from, study_from
from engine.contracts.errors import InputError, Stopped
from engine.contracts.job import Job
from engine.contracts.options import settle
from engine.files.saving import protect_source
from engine.methods.catalogue import METHODS, find_method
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
        "attributes": [column.name for column in result.chosen],
        "value": answer.value,
        "guarantee": answer.guarantee,
        "rows": len(result.outcome.rows),
        "seconds": answer.seconds,
        "decision": result.outcome.name,
        **answer.facts(),
    }
    return json.dumps(facts | ({"held_out": asdict(result.held_out)} if result.held_out else {}))


def _measure(arguments: Namespace, job: Job) -> str:
    if arguments.measure not in MEASURES:
        raise InputError(f"There is no measure “{arguments.measure}”. The measures are {', '.join(MEASURES)}.")
    measure, study = MEASURES[arguments.measure], study_from(arguments, job)
    settings = settle(measure.options, {**study.options, **options_from(arguments, measure.options)})
    subset = places_of(study.table, next(csv.reader([arguments.attributes], skipinitialspace=True)))
    check = measure.check(study, subset, settings, job)
    if not arguments.json:
        return check.sentence
    names = [study.table.conditions[place].name for place in subset]
    return json.dumps(
        {
            "attributes": names,
            "value": check.value,
            "rows": len(outcome_of(study.table).rows),
            "verdict": check.sentence,
        }
    )
