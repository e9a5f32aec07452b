"""Time warm turns and the adding of a manual, by this checkout and by another, in one run."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.evaluate.data import read_rows
from scripts.papers.libraries import PROJECT, add_library_arguments, chosen_libraries

# It runs on either checkout, so it keeps to the public API.
CHILD = """
import json, sys, time
from renvoi import Engine
home, folder, questions = json.load(sys.stdin)
with Engine(home, web=False) as engine:
    began = time.perf_counter()
    engine.add(folder)
    adding = time.perf_counter() - began
    engine.ask(questions[0], history=[])
    began = time.perf_counter()
    for question in questions:
        engine.ask(question, history=[])
    print(json.dumps([adding, (time.perf_counter() - began) / len(questions)]))
"""
MAX_QUESTIONS = 40


def timed(checkout: Path, folder: Path, questions: list[str]) -> list[float]:
    """The seconds that a checkout takes to add a folder, and for a mean turn on it."""
    with tempfile.TemporaryDirectory() as home:
        child = subprocess.run(
            [sys.executable, "-c", CHILD],
            input=json.dumps([home, str(folder), questions[:MAX_QUESTIONS]]),
            env=os.environ | {"PYTHONPATH": str(checkout / "src")},
            cwd=home,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
    return json.loads(child.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the checkout to compare with")
    parser.add_argument("data", type=Path, help="the folder of manuals.jsonl")
    parser.add_argument("manual", type=Path, help="a folder of HTML files that it asks about")
    add_library_arguments(parser)
    arguments = parser.parse_args()
    manual, rows = arguments.manual.resolve(), read_rows(arguments.data / "manuals.jsonl")
    threads = {manual: [row for row in rows if row["corpus"] == manual.name]}
    for library in chosen_libraries(arguments):
        threads[library.files().resolve()] = library.rows("threads")
    print("| Folder | Measure | Other | This | Ratio |\n|---|---|---|---|---|")
    for folder, rows in threads.items():
        questions = [row["turns"][0]["question"] for row in rows][:: 1 + len(rows) // 50]
        other, own = (
            timed(root, folder, questions) for root in (arguments.other.resolve(), PROJECT)
        )
        for measure, before, now in zip(("Adding", "A warm turn"), other, own, strict=True):
            print(
                f"| {folder.name} | {measure} | {before:.2f} s | {now:.2f} s | {now / before:.2f} |"
            )


if __name__ == "__main__":
    main()
