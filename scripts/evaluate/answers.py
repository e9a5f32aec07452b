"""Measure search, answers and follow-ups on a folder of evaluation data.

Prints a Markdown table, and exits 1 if a target is missed. The methods are in docs/quality.md.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from scripts.evaluate.sets import SETS, Bench

TARGETS = {
    "markers": 1.0,
    "requests": 0.92,
    "requests, dictated": 0.97,
    "manuals, standalone": 0.80,
    "manuals, follow-ups": 0.80,
    "manuals, declined": 8 / 9,
    "followups-fr, Recall@1": 0.78,
    "followups-fr, Recall@1 against its rewrites": 0.90,
    "followups-fr, answers": 0.75,
    "followups-fr, declined": 0.60,
    "followups-cast2022, Recall@5": 0.75,
    "followups-mtrag, Recall@5": 0.62,
    "qa-piaf, Recall@1": 0.82,
    "qa-service-public, Recall@1": 0.85,
    "qa-cnil, Recall@5": 0.82,
    "qa-travail, cites a chosen page": 0.72,
}
# These only put other measures in context, so a low score is no miss.
FOR_COMPARISON = {"followups-fr, answerable but declined", "followups-fr, Recall@1 of its rewrites"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the .jsonl files")
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS), metavar="SET")
    parser.add_argument(
        "--manuals",
        type=Path,
        help="the folder of the corpora (default: unpacked by the `manuals` script beside DATA)",
    )
    parser.add_argument("--indexes", type=Path, help="a folder that keeps them for the next run")
    parser.add_argument("--most", type=int, default=500, help="rows of a set, evenly spread")
    parser.add_argument(
        "--misses", action="store_true", help="print each wrong result, with its rule"
    )
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    scores: defaultdict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        manuals = arguments.manuals or Path(scratch, "manuals")
        if not arguments.manuals and "manuals" in arguments.only:
            script = arguments.data.resolve().parent / "manuals"
            subprocess.run(["bash", script, manuals], check=True)
        bench = Bench(arguments.data, manuals, arguments.indexes or Path(scratch), arguments.most)
        for name in arguments.only:
            for trial in SETS[name](bench, name):
                measure = ", ".join(filter(None, (name, trial.measure)))
                scores[measure].append(trial.score)
                if arguments.misses and measure not in FOR_COMPARISON and trial.score < 1:
                    print(f"--- {measure}: {trial.account}\n")
    figures = {measure: (fmean(each), len(each)) for measure, each in scores.items()}
    if rewrites := figures.get("followups-fr, Recall@1 of its rewrites"):
        ratio = figures["followups-fr, Recall@1"][0] / rewrites[0]
        figures["followups-fr, Recall@1 against its rewrites"] = ratio, rewrites[1]
    missed = [name for name, (figure, _) in figures.items() if figure < TARGETS.get(name, 0)]
    print("| Measure | Rows | Result | Target |\n|---|---|---|---|")
    for measure, (figure, count) in figures.items():
        target = f"{TARGETS[measure]:.2f}" if measure in TARGETS else ""
        if measure in missed:
            target += ", missed"
        print(f"| {measure} | {count} | {figure:.3f} | {target} |")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
