"""Times min-cost on public tables: `python benchmarks/min_cost.py FOLDER`, where FOLDER holds the tables and costs/."""

import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

from engine.analysis.follow_ups import with_held_out
from engine.analysis.result import solve
from engine.contracts.job import Job
from engine.files.opening import load_prices, open_study
from engine.table.losses import Losses, LossModel

REPEATS = 3
PAPERS_MODEL = Losses(LossModel.MAJORITY, six=(0.0, 1800.0, 7200.0, 7200.0, 1800.0, 0.0))


def main(folder: Path) -> None:
    print("| Table | Total cost | Guarantee | Sets evaluated | Seconds |\n|---|---|---|---|---|")
    for name in ("splice", "letter", "soybean-large", "kr-vs-kp"):
        study = load_prices(open_study(folder / f"{name}.csv", Job()), folder / "costs" / f"{name}.csv", Job())
        study = replace(study, losses=PAPERS_MODEL, options={"discretise": "none"})
        answers = [solve(study, Job()).answer for _ in range(REPEATS)]
        answer, seconds = answers[0], statistics.median(answer.seconds for answer in answers)
        print(f"| {name} | {answer.value:.2f} | {answer.guarantee} | {answer.facts()['nodes']:,} | {seconds:.2f} |")

    print("\n| Table | On the table | Held out | Testing nothing | Seconds to prove | Seconds for held out |")
    print("|---|---|---|---|---|---|")
    for name in ("credit-g", "breast-cancer", "pima", "heart", "voting", "heart-cleveland", "thyroid-ann", "adult"):
        result = solve(open_study(folder / f"{name}.csv", Job()), Job())
        started = time.perf_counter()
        held_out = with_held_out(result, Job()).held_out
        assert held_out and held_out.costs
        costs = f"{result.answer.value:.1f} | {held_out.costs.chosen:.1f} | {held_out.costs.nothing:.1f}"
        print(f"| {name} | {costs} | {result.answer.seconds:.2f} | {time.perf_counter() - started:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
