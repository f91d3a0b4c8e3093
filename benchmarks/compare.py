"""Times the cost experiment: python benchmarks/compare.py FOLDER_OF_PUBLIC_TABLES"""

import sys
import time
from pathlib import Path

from engine.analysis.comparison.plan import plan_of
from engine.analysis.comparison.recipe import PRESETS, Recipe
from engine.analysis.comparison.running import Findings, compare
from engine.analysis.comparison.tally import Tally
from engine.analysis.result import warm_up
from engine.contracts.job import Job
from engine.files.opening import open_study
from engine.methods.catalogue import find_method
from engine.reports.comparison.report import comparison_report

TABLES = ("zoo", "voting", "tic-tac-toe", "mushroom")
MOST_SECONDS = 60


def main(folder: Path) -> int:
    recipe = Recipe(PRESETS["cost"].recipe.methods, classifiers=(), design={"cost_settings": 100})
    for method in recipe.methods:
        warm_up(find_method(method))
    started, processor = time.perf_counter(), time.process_time()
    plan = plan_of([open_study(folder / f"{name}.csv", Job()) for name in TABLES], recipe, Job())
    findings: Findings = {}
    compare(plan, findings, Job())
    print(comparison_report(Tally(plan, findings)).sentence)
    seconds = time.perf_counter() - started
    unfinished = sum(bool(found.failure) or found.guarantee == "stopped" for found in findings.values())
    print(f"{seconds:.1f} s ({time.process_time() - processor:.1f} s of CPU); {unfinished} searches unfinished")
    return int(seconds > MOST_SECONDS or unfinished > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
