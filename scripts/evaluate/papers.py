"""Score answers on libraries of everyday papers. The method is in docs/quality.md."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from renvoi import Answer, Engine
from scripts.evaluate.data import Row, read_rows
from scripts.papers.judge import Outcome, outcome_of
from scripts.papers.libraries import Library, add_library_arguments, chosen_libraries

MAX_OTHERS = 2000


class Result(NamedTuple):
    """A judged answer. A follow-up also has the outcome of its `rewrite`, asked alone."""

    library: str
    turn: Row
    answer: Answer
    outcome: Outcome
    rewrite: Outcome | None


def ask_all(engine: Engine, library: Library, questions: str = "threads") -> Iterator[Result]:
    """Hold each thread of a library, and judge its answers."""
    for row in library.rows(questions):
        thread = None
        for turn in row["turns"]:
            if questions == "threads" and turn["kind"] == "table-compute":
                continue
            answer = engine.ask(turn["question"], thread=thread)
            thread, rewrite = answer.thread, None
            if "rewrite" in turn:
                alone = engine.ask(turn["rewrite"], history=[])
                rewrite = outcome_of(turn, alone.text, abstained=alone.abstained)
            outcome = outcome_of(turn, answer.text, abstained=answer.abstained)
            yield Result(library.name, turn, answer, outcome, rewrite)


def print_table(results: list[Result]) -> None:
    """Print the outcomes by library, by kind of question, and in all."""
    groups: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[f"library {result.library}"].append(result)
    for result in sorted(results, key=_kind_of):
        groups[_kind_of(result)].append(result)
    print("| Questions | Rows | Right | Wrong | Declined |\n|---|---|---|---|---|")
    for name, group in [*groups.items(), ("all", results)]:
        counts = Counter(result.outcome for result in group)
        shares = (f"{counts[each] / len(group):.0%}" for each in ("right", "wrong", "declined"))
        print(f"| {name} | {len(group)} | {' | '.join(shares)} |")
    if followups := [result for result in results if result.rewrite]:
        right = sum(result.outcome == "right" for result in followups)
        rewritten = sum(result.rewrite == "right" for result in followups)
        print(f"\nOf {len(followups)} follow-ups, {right} are right, and {rewritten} rewrites.")


def print_misses(results: Iterable[Result]) -> None:
    """Print each answer that is not right."""
    for library, turn, answer, outcome, _ in results:
        if outcome != "right":
            query = f" → {answer.followup.query}" if answer.followup else ""
            print(f"--- {library}, {turn['kind']}, {outcome}: {turn['question']}{query}")
            print(f"must {turn['must']}, not {turn['must_not']}\n{answer.text}\n")


def _kind_of(result: Result) -> str:
    return "unanswerable" if result.turn.get("decline") else str(result.turn["kind"])


def _as_json(result: Result) -> str:
    found = {"library": result.library, "outcome": result.outcome, "text": result.answer.text}
    return json.dumps(result.turn | found, ensure_ascii=False) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_library_arguments(parser)
    parser.add_argument("--questions", choices=("threads", "totals"), default="threads")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    parser.add_argument("--dump", type=Path, help="write each answer to this JSONL file")
    parser.add_argument(
        "--among", nargs="+", type=Path, default=[], help="corpora to add, in a work folder apart"
    )
    arguments = parser.parse_args()
    results, readable = [], []
    for library in chosen_libraries(arguments):
        with library.engine() as engine:
            if others := [row for corpus in arguments.among for row in read_rows(corpus)]:
                engine.add_documents(
                    {"title": row["title"], "url": f"other:{row['id']}", "text": row["text"]}
                    for row in others[:MAX_OTHERS]
                )
            own = list(ask_all(engine, library, arguments.questions))
        results += own
        if not library.is_set_aside:
            readable += own
    if arguments.misses:
        print_misses(readable)
    if arguments.dump:
        arguments.dump.write_text("".join(map(_as_json, readable)), "utf-8")
    print_table(results)


if __name__ == "__main__":
    main()
