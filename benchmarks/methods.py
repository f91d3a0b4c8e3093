"""Times every method on its paper's tables: `python benchmarks/methods.py FOLDER`, where FOLDER holds the tables.

`python benchmarks/methods.py FOLDER TABLE` gives each method's time and peak memory on one table instead (not on
Windows). Times are of a second call, from the opened table to the finished report.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from engine.analysis.result import solve, warm_up
from engine.contracts.errors import InputError
from engine.contracts.job import Job
from engine.files.opening import open_study
from engine.methods import boundary, measurements, ordered, reducts
from engine.methods.catalogue import METHODS
from engine.reports.report import report_of
from engine.table import edits
from engine.table.study import Study

FAMILIES = (
    (ordered.METHODS, ("pasture", "squash-stored")),
    (measurements.METHODS, ("iris", "wine", "glass", "heart", "ionosphere", "sonar")),
    (boundary.METHODS, ("zoo", "ecoli", "tic-tac-toe", "kr-vs-kp", "mushroom")),
    (reducts.METHODS, ("zoo", "kr-vs-kp", "mushroom", "dermatology", "letter")),
)
ORDERS = {
    "fertiliser": "LL LN HN HH",
    "pasture-prod-class": "LO MED HI",
    "site": "LINC HB P",
    "Acceptability": "not_acceptable ok excellent",
}


def opened(path: Path, method: str) -> Study:
    study = open_study(path, Job())
    table = study.table
    for column in (column for column in table.columns if column.name in ORDERS):
        table = edits.set_order(table, column, ORDERS[column.name].split())
    warm_up(METHODS[method])
    return replace(study, table=table, method=method)


def timed(study: Study) -> str:
    started = time.perf_counter()
    try:
        result = solve(study, Job())
    except InputError:
        return "refused"
    report_of(result)
    return f"{time.perf_counter() - started:.3f}" + " (stopped)" * (result.answer.guarantee == "stopped")


def with_memory(path: Path, method: str) -> str:
    seconds = timed(replace(opened(path, method), options={"time_limit": 10}))
    return f"| {method} | {seconds} | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} |"


def main(folder: Path, table: str = "") -> None:
    if table:
        print("| Method | Seconds, stopping at 10 | Peak MB |\n|---|---|---|")
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            for line in pool.map(with_memory, [folder / f"{table}.csv"] * len(METHODS), METHODS):
                print(line, flush=True)
        return
    for methods, tables in FAMILIES:
        print(f"\n| Seconds | {' | '.join(tables)} |\n|---{'|---' * len(tables)}|")
        for method in methods:
            studies = [opened(folder / f"{name}.csv", method.id) for name in tables]
            timed(studies[0])
            print(f"| {method.id} | {' | '.join(map(timed, studies))} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
