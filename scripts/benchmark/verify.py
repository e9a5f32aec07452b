"""Time `Engine.verify` for a sentence, against another checkout of Renvoi, in one run.

Each version runs in a process of its own, and they take turns. The processor time counts, with the
models already loaded. Exits 1 if this version takes over 1.3 times as long.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from scripts.evaluate.data import CLAIM_SETS, Row, read_rows, sources_of
from scripts.papers.claims import arguments_for
from scripts.papers.libraries import PROJECT, add_library_arguments, chosen_libraries

MAX_RATIO = 1.3
_WORKER = """
import json, sys, tempfile, time
from renvoi import Engine
with tempfile.TemporaryDirectory() as home, Engine(home, web=False) as engine:
    engine.verify("Il pleut sur la ville.", [{"text": "La pluie tombe sur la ville."}])
    for line in sys.stdin:
        began = time.process_time()
        engine.verify(**json.loads(line))
        print(time.process_time() - began, flush=True)
"""


def start(checkout: Path) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-c", _WORKER],
        env=os.environ | {"PYTHONPATH": str(checkout / "src")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def seconds(worker: subprocess.Popen[str], call: Row) -> float:
    print(json.dumps(call), file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def calls_of(arguments: argparse.Namespace) -> dict[str, list[Row]]:
    """The sentences to time. « Oui » and « Non » are left out, as 6451f11 does not check them."""
    calls = {
        "papers": [
            {"text": row["text"], **arguments_for(library, row, "markdown")}
            for library in chosen_libraries(arguments)
            for row in library.rows("claims")
            if "question" not in row
        ]
    }
    if arguments.data:
        calls["prose"] = [
            {"text": row["claim"], "sources": sources_of(row, arguments.data)}
            for name in CLAIM_SETS
            for row in read_rows(arguments.data / f"claims-{name}.jsonl")
        ]
    count = arguments.sentences
    return {name: rows[:: max(1, len(rows) // count)][:count] for name, rows in calls.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="a checkout of the version to compare with")
    parser.add_argument("--data", type=Path, help="the folder of the public sets, to time prose")
    parser.add_argument("--sentences", type=int, default=60)
    add_library_arguments(parser)
    arguments = parser.parse_args()
    ratios = []
    with start(PROJECT) as ours, start(arguments.baseline) as baseline:
        for name, calls in calls_of(arguments).items():
            pairs = [(seconds(ours, call), seconds(baseline, call)) for call in calls]
            now, before = (sum(times) / len(calls) * 1000 for times in zip(*pairs, strict=True))
            ratios.append(now / before)
            print(f"{name:<8}{now:>5.0f} ms a sentence, against {before:.0f}: {ratios[-1]:.2f}×")
    return 0 if max(ratios) <= MAX_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
