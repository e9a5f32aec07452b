"""Measure summaries, changes, comparisons, deadlines and lists of documents.

    python -m scripts.evaluate.reports [--data DATA] [--held-out] [--misses]

With DATA, it also measures the pairs of versions, and checks that no ordinary question of the
development data is taken for a report.
"""

import argparse
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote

from renvoi import Answer, Engine
from renvoi._reports.deadlines import deadlines_in
from renvoi._reports.overview import MAX_SUMMARY_CHARS
from renvoi._reports.request import parse_request
from scripts.evaluate.data import Row, read_rows, report
from scripts.evaluate.versions import make_versions
from scripts.papers.judge import comparable, contains
from scripts.papers.libraries import PROJECT, Library, add_library_arguments, chosen_libraries

# Their misses were not looked at while the rules were written.
HELD_OUT = ("haulier", "parents", "renters")
# The day on which the cases are right.
TODAY = date(2026, 12, 30)
# Each measure's target, and whether that is a ceiling.
TARGETS = {
    "key terms in the summary": (0.85, False),
    "outdated or foreign values": (0.0, True),
    "changes found, in papers": (0.9, False),
    "changes found, in pairs": (0.9, False),
    "reported changes that are real": (0.95, False),
    "cells right": (0.8, False),
    "cells wrong": (0.03, True),
    "deadlines found": (0.85, False),
    "listed deadlines that are right": (0.95, False),
    "documents found": (0.9, False),
    "listed documents that are right": (0.9, False),
}

# A measure, whether it holds, and of what.
Result = tuple[str, bool, object]


def main() -> int:
    """Print each measure against its target."""
    parser = argparse.ArgumentParser(description=__doc__)
    add_library_arguments(parser)
    parser.add_argument("--data", type=Path, help="the folder of the development data")
    parser.add_argument("--held-out", action="store_true", help="only the cases kept aside")
    parser.add_argument("--misses", action="store_true", help="print what was missed")
    arguments = parser.parse_args()
    libraries = chosen_libraries(arguments)
    results: defaultdict[str, list[bool]] = defaultdict(list)

    def keep(case: str, found: Iterator[Result]) -> None:
        for measure, holds, what in found:
            results[measure].append(holds)
            if arguments.misses and holds == TARGETS[measure][1]:
                print(f"{case}: {measure}: {what}")

    with patch("renvoi._reports.step.current_day", return_value=TODAY):
        for library in libraries:
            if (library.name in HELD_OUT) == arguments.held_out and library.rows("reports"):
                with library.engine() as engine:
                    for row in library.rows("reports"):
                        keep(
                            row["question"], _JUDGES[row["kind"]](row, engine.ask(row["question"]))
                        )
    if arguments.data:
        for row in read_rows(PROJECT / "data" / "versions" / "pairs.jsonl"):
            if row["set_aside"] == arguments.held_out:
                keep(row["id"], _judge_pair(row, arguments.data))
        _print_captured(libraries, arguments.data)
    met = [
        report(measure, results[measure], target, at_most=is_ceiling)
        for measure, (target, is_ceiling) in TARGETS.items()
        if results[measure]
    ]
    return 0 if all(met) else 1


def _has(text: str, wanted: str) -> bool:
    return contains(comparable(text), wanted)


def _judge_summary(row: Row, answer: Answer) -> Iterator[Result]:
    is_short = len(answer.text) <= MAX_SUMMARY_CHARS
    for spellings in row["terms"]:
        is_given = any(_has(answer.text, each) for each in spellings)
        yield "key terms in the summary", is_short and is_given, spellings
    for value in row["outdated"]:
        yield "outdated or foreign values", _has(answer.text, value), value


def _table_rows(text: str) -> list[list[str]]:
    lines = [line for line in text.splitlines() if line.startswith("| ") and "| --- |" not in line]
    return [re.split(r"(?<!\\)\|", line)[2:-1] for line in lines]


def _judge_comparison(row: Row, answer: Answer) -> Iterator[Result]:
    """A criterion's row has most of its values. A cited cell that lacks its own is wrong."""
    header, *rows = _table_rows(answer.text) or [[]]
    columns = [
        next((n for n, name in enumerate(header) if _has(name, wanted)), None)
        for wanted in row["columns"]
    ]
    for values in row["cells"]:
        candidates = [["" if n is None else cells[n] for n in columns] for cells in rows]
        counts = [
            sum(
                bool(value) and _has(cell, value) for cell, value in zip(cells, values, strict=True)
            )
            for cells in candidates
        ]
        best = candidates[counts.index(max(counts))] if any(counts) else [""] * len(values)
        for cell, value in zip(best, values, strict=True):
            is_cited = bool(re.search(r"\[\d+\]", cell))
            is_right = _has(cell, value) if value else bool(cell) and not is_cited
            yield "cells right", is_right, value
            yield "cells wrong", is_cited and not is_right, (value, cell)


def _judge_deadlines(row: Row, answer: Answer) -> Iterator[Result]:
    listed = deadlines_in(answer)
    for day in row["days"]:
        yield "deadlines found", any(each.day.isoformat() == day for each in listed), day
    for each in listed:
        is_right = each.day.isoformat() in row["days"] + row["allowed"]
        yield "listed deadlines that are right", is_right, each[:2]


def _judge_listing(row: Row, answer: Answer) -> Iterator[Result]:
    files = [unquote(source.url).rpartition("/")[2] for source in answer.sources if source.cited]
    for name in row["files"]:
        yield "documents found", any(name in file for file in files), name
    for file in files:
        yield "listed documents that are right", any(name in file for name in row["files"]), file


def _judge_changes(row: Row, answer: Answer) -> Iterator[Result]:
    for old, new in row["changes"]:
        if old:
            rows = [cells for cells in _table_rows(answer.text) if len(cells) == 2]
            is_found = any(_has(before, old) and _has(after, new) for before, after in rows)
        else:
            is_found = _has(answer.text, new)
        yield "changes found, in papers", is_found, (old, new)


def _judge_pair(row: Row, data: Path) -> Iterator[Result]:
    """A change is found if one line quotes both its sides. A line is real if it quotes a change."""
    corpus = read_rows(data / row["corpus"].removesuffix(".gz"))
    position = next(n for n, entry in enumerate(corpus) if entry["id"] == row["id"])
    other = corpus[(position + len(corpus) // 2) % len(corpus)]
    versions = make_versions(corpus[position]["text"], other["text"], row["seed"])
    with tempfile.TemporaryDirectory() as folder, Engine(Path(folder, "home"), web=False) as engine:
        files = [Path(folder, "v1.md"), Path(folder, "v2.md")]
        files[0].write_text(versions.old, "utf-8")
        files[1].write_text(versions.new, "utf-8")
        engine.add(files)
        answer = engine.ask("What changed between v1.md and v2.md?")
    lines = defaultdict(list)
    for sentence in answer.sentences:
        for citation in sentence.citations:
            lines[answer.text.count("\n", 0, sentence.start)].append(comparable(citation.quote))

    def quotes_side(quotes: list[str], side: str) -> bool:
        return any(quote in comparable(side) or comparable(side) in quote for quote in quotes)

    for change in versions.changes:
        sides = list(filter(None, change))
        is_found = any(
            len(quotes) == len(sides) and all(quotes_side(quotes, side) for side in sides)
            for quotes in lines.values()
        )
        yield "changes found, in pairs", is_found, change
    sides = [side for change in versions.changes for side in change if side]
    for quotes in lines.values():
        yield (
            "reported changes that are real",
            any(quotes_side(quotes, each) for each in sides),
            quotes,
        )


def _print_captured(libraries: list[Library], data: Path) -> None:
    """Print the ordinary questions that are worded as a report is."""
    rows = [row for each in libraries for name in ("threads", "totals") for row in each.rows(name)]
    rows += read_rows(data / "manuals.jsonl") + read_rows(data / "followups-fr.jsonl")
    questions = [turn["question"] for row in rows for turn in row.get("turns", [row])]
    captured = [question for question in questions if parse_request(question)]
    print(f"Ordinary questions worded as a report: {len(captured)} of {len(questions)}")
    for question in captured:
        print(f"    {question}")


_JUDGES = {
    "summary": _judge_summary,
    "comparison": _judge_comparison,
    "deadlines": _judge_deadlines,
    "listing": _judge_listing,
    "changes": _judge_changes,
}

if __name__ == "__main__":
    sys.exit(main())
