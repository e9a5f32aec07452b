"""Measure answers and follow-ups on a folder of evaluation data. Exits 1 if a target is missed.

The formats and methods are in docs/quality.md.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from data import Row, read_rows, report

from renvoi import Answer, Engine
from renvoi.citations import extraire_sources_citees

LONGEST_ANSWER = 700
TARGETS = {
    "markers": 1.0,
    "requests": 0.92,
    "requests, dictated": 0.97,
    "manuals, standalone": 0.80,
    "manuals, follow-ups": 0.80,
    "manuals, declined": 8 / 9,
}


class Trial(NamedTuple):
    measure: str
    right: bool
    account: str


def try_markers(rows: list[Row]) -> Iterator[Trial]:
    for row in rows:
        results = [{"titre": "", "url": "", "extrait": ""}] * row["n_sources"]
        sources = extraire_sources_citees(row["answer"], results)["sources"]
        cited = [source["numero"] for source in sources]
        yield Trial("markers", cited == row["cited"], f"{row['answer']!r} gave {cited}")


def try_requests(rows: list[Row], home: Path) -> Iterator[Trial]:
    with Engine(home, web=False) as engine:
        for row in rows:
            for measure, form in (("requests", str), ("requests, dictated", dictated)):
                question = form(row["question"])
                history = [
                    {**turn, "content": form(turn["content"])} if turn["role"] == "user" else turn
                    for turn in row["history"]
                ]
                followup = engine.follow(question, history)
                right = (followup is not None) == row["needs_context"]
                yield Trial(measure, right, f"{question!r} gave {followup}")


def dictated(text: str) -> str:
    """A text without its capitals, punctuation, hyphens and apostrophes."""
    return " ".join(re.findall(r"\w+", text.lower()))


def try_manuals(rows: list[Row], manuals: Path, homes: Path) -> Iterator[Trial]:
    by_corpus = sorted(rows, key=lambda row: row["corpus"])
    for corpus, threads in groupby(by_corpus, key=lambda row: row["corpus"]):
        with Engine(homes / corpus, web=False) as engine:
            engine.add(manuals / corpus)
            for row in threads:
                thread = None
                for turn in row["turns"]:
                    answer = engine.ask(turn["question"], thread=thread)
                    thread = answer.thread
                    yield judge(turn, answer)


def judge(turn: Row, answer: Answer) -> Trial:
    query = f" → {answer.followup.query}" if answer.followup else ""
    account = f"{turn['question']}{query}\nexpected {turn['expect']}\n{answer.text}"
    if turn["expect"] is None:
        return Trial("manuals, declined", answer.abstained, account)
    holds = any(bare(expected) in bare(answer.text) for expected in turn["expect"])
    right = holds and len(answer.text) <= LONGEST_ANSWER and not answer.abstained
    return Trial(f"manuals, {'follow-ups' if turn['follows'] else 'standalone'}", right, account)


def bare(text: str) -> str:
    """A text without its case and accents."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the .jsonl files")
    parser.add_argument(
        "--manuals",
        type=Path,
        help="the folder of the corpora (default: unpacked by the `manuals` script beside DATA)",
    )
    parser.add_argument("--misses", action="store_true", help="print each wrong result")
    arguments = parser.parse_args()
    markers, requests, threads = (
        read_rows(arguments.data / f"{name}.jsonl") for name in ("markers", "requests", "manuals")
    )
    with tempfile.TemporaryDirectory() as scratch:
        manuals = arguments.manuals or Path(scratch, "manuals")
        if not arguments.manuals:
            subprocess.run(
                ["bash", arguments.data.resolve().parent / "manuals", manuals], check=True
            )
        trials = [
            *try_markers(markers),
            *try_requests(requests, Path(scratch, "empty")),
            *try_manuals(threads, manuals, Path(scratch, "homes")),
        ]
    for trial in trials:
        if arguments.misses and not trial.right:
            print(f"--- {trial.measure}: {trial.account}\n")
    met = [
        report(measure, [trial.right for trial in trials if trial.measure == measure], target)
        for measure, target in TARGETS.items()
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
