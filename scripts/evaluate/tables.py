"""Score computed answers on WikiTableQuestions. The method is in docs/tables.md."""

import argparse
import os
import re
import tempfile
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from renvoi import Engine
from renvoi._tables.catalogue import Catalogue
from renvoi._tables.compute import compute
from renvoi._tables.run import Result
from renvoi._tables.working import cell_of, working_of
from renvoi._text.spelling import words
from scripts.evaluate.data import Row, read_rows, report


class Outcome(NamedTuple):
    """A question, with what was computed for it, if anything."""

    question: Row
    working: str | None
    is_right: bool


def answers_of(result: Result) -> list[list[str]]:
    """The results that an answer gives, each as the cells or figures that it shows for it."""
    plan = result.plan
    if plan.rank:
        best = result.groups[0].value
        return [[str(group.key)] for group in result.groups if group.value == best]
    if result.winners:
        shown = [c for c in plan.table.columns if c.type != "number" or c is plan.measure]
        asked = [plan.subject] if plan.subject else shown
        return [[cell_of(column, row, "en") for column in asked] for row in result.winners]
    return [] if plan.group or plan.calendar else [[str(result.value)]]


def is_same(given: str, due: str) -> bool:
    """Whether two answers are the same words, or the same number to two decimals."""
    numbers = [re.fullmatch(r"\$?(-?[\d,]*\.?\d+)(?: \w+|%)?", text) for text in (given, due)]
    if numbers[0] and numbers[1]:
        first, second = (Decimal(found[1].replace(",", "")) for found in numbers)
        return round(first, 2) == round(second, 2)
    return words(given) == words(due)


def is_right(result: Result, due: list[str]) -> bool:
    """Whether an answer gives all that is due, and no more."""
    given = answers_of(result)
    has_all = all(any(is_same(cell, each) for cells in given for cell in cells) for each in due)
    return has_all and len(given) == len(due)


def ask_all(tables: list[Row], folder: Path) -> Iterator[Outcome]:
    """Put each question to its own table. Those that get no plan are not sent on to be quoted."""
    os.environ["RENVOI_VECTORS"] = "off"
    files = folder / "tables"
    files.mkdir()
    for number, table in enumerate(tables):
        (files / f"{number}.csv").write_text(table["csv"], "utf-8")
    with Engine(folder / "home", web=False) as engine:
        engine.add(files)
        ids = {Path(document.url).stem: document.id for document in engine.documents()}
        library = engine._workspace.library(None)
        for number, table in enumerate(tables):
            catalogue = Catalogue(library.store, library.owner, [ids.get(str(number), "")])
            for question in table["questions"]:
                outcome = compute(question["question"], (), "en", catalogue, date.today())
                if outcome and isinstance(result := outcome.result, Result):
                    working = working_of(result, "en").lead
                    yield Outcome(question, working, is_right(result, question["answers"]))
                else:
                    yield Outcome(question, None, False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tables-wtq.jsonl.gz")
    parser.add_argument("--tuning", action="store_true", help="the even tables, with their misses")
    arguments = parser.parse_args()
    tables = read_rows(arguments.data / "tables-wtq.jsonl")[0 if arguments.tuning else 1 :: 2]
    with tempfile.TemporaryDirectory() as folder:
        outcomes = list(ask_all(tables, Path(folder)))
    computed = [outcome for outcome in outcomes if outcome.working]
    if arguments.tuning:
        for question, working, _ in (outcome for outcome in computed if not outcome.is_right):
            print(f"{question['question']} {question['answers']}\n    {working}")
    report("computed", [bool(outcome.working) for outcome in outcomes], 0.25)
    report("right, of those", [outcome.is_right for outcome in computed], 0.85)


if __name__ == "__main__":
    main()
