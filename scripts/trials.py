"""How each evaluation set is put to the engine, and judged."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from data import Row, read_rows

from renvoi import Answer, Engine
from renvoi.citations import extraire_sources_citees

LONGEST_ANSWER = 700
# The threads on python-en, one a line and in the same order. They are model-labelled.
IN_FRENCH = Path(__file__).with_name("python-fr.txt")


class Trial(NamedTuple):
    measure: str
    score: float
    account: str


@dataclass(frozen=True)
class Bench:
    data: Path
    manuals: Path
    indexes: Path
    most: int

    def rows(self, name: str) -> list[Row]:
        rows = read_rows(self.data / f"{name}.jsonl")
        return rows[:: -(-len(rows) // self.most)]

    def by_corpus(self, rows: list[Row], default: str = "") -> Iterator[tuple[Engine, Row]]:
        """Each row, with an engine that holds its corpus."""
        rows = sorted(({"corpus": default} | row for row in rows), key=itemgetter("corpus"))
        for corpus, group in groupby(rows, key=itemgetter("corpus")):
            with Engine(self.indexes / corpus, web=False) as engine:
                if (self.manuals / corpus).is_dir():
                    engine.add(self.manuals / corpus)
                else:
                    entries = read_rows(self.data / f"corpus-{corpus}.jsonl")
                    engine.add_documents(one | {"url": f"corpus:{one['id']}"} for one in entries)
                yield from ((engine, row) for row in group)


def markers(bench: Bench, name: str) -> Iterator[Trial]:
    for row in bench.rows(name):
        results = [{"titre": "", "url": "", "extrait": ""}] * row["n_sources"]
        sources = extraire_sources_citees(row["answer"], results)["sources"]
        cited = [source["numero"] for source in sources]
        yield Trial("", cited == row["cited"], f"{row['answer']!r} gave {cited}")


def requests(bench: Bench, name: str) -> Iterator[Trial]:
    with Engine(bench.indexes / "empty", web=False) as engine:
        for row in bench.rows(name):
            for measure, form in (("", str), ("dictated", dictated)):
                question = form(row["question"])
                history = [
                    {**turn, "content": form(turn["content"])} if turn["role"] == "user" else turn
                    for turn in row["history"]
                ]
                followup = engine.follow(question, history)
                right = (followup is not None) == row["needs_context"]
                yield Trial(measure, right, f"{question!r} gave {followup}")


def manuals(bench: Bench, name: str) -> Iterator[Trial]:
    return _threads(bench, bench.rows(name))


def in_french(bench: Bench, name: str) -> Iterator[Trial]:
    rows = [row for row in read_rows(bench.data / "manuals.jsonl") if row["corpus"] == "python-en"]
    threads = [line.split(" | ") for line in IN_FRENCH.read_text(encoding="utf-8").splitlines()]
    if [len(row["turns"]) for row in rows] != list(map(len, threads)):
        sys.exit(f"{IN_FRENCH} does not translate these threads: leave {name} out with --only.")
    for row, questions in zip(rows, threads, strict=True):
        for turn, question in zip(row["turns"], questions, strict=True):
            turn["question"] = question
    return (trial._replace(measure="right") for trial in _threads(bench, rows))


def followups_fr(bench: Bench, name: str) -> Iterator[Trial]:
    for engine, row in bench.by_corpus(bench.rows(name)):
        answer = engine.ask(row["question"], history=row["history"])
        if not row["relevant"]:
            yield judge("declined", answer, None)
            continue
        yield judge("answers", answer, row["answers"])
        yield Trial("answerable but declined", answer.abstained, "")
        yield _recall(engine, row, 1)
        rewritten = row | {"question": row["rewrite"], "history": []}
        yield _recall(engine, rewritten, 1)._replace(measure="Recall@1 of its rewrites")


def recall_at(depth: int) -> Callable[[Bench, str], Iterator[Trial]]:
    def trials(bench: Bench, name: str) -> Iterator[Trial]:
        kind, _, corpus = name.partition("-")
        for engine, row in bench.by_corpus(bench.rows(name), corpus):
            if row["relevant"]:
                yield _recall(engine, row, depth, all_of_them=kind == "followups")

    return trials


SETS = {
    "markers": markers,
    "requests": requests,
    "manuals": manuals,
    "python-fr": in_french,
    "followups-fr": followups_fr,
    "followups-cast2022": recall_at(5),
    "followups-mtrag": recall_at(5),
    "qa-piaf": recall_at(1),
    "qa-service-public": recall_at(1),
    "qa-cnil": recall_at(5),
}


def _threads(bench: Bench, rows: list[Row]) -> Iterator[Trial]:
    for engine, row in bench.by_corpus(rows):
        thread = None
        for turn in row["turns"]:
            answer = engine.ask(turn["question"], thread=thread)
            thread = answer.thread
            kind = "follow-ups" if turn["follows"] else "standalone"
            yield judge(kind if turn["expect"] else "declined", answer, turn["expect"])


def _recall(engine: Engine, row: Row, depth: int, *, all_of_them: bool = False) -> Trial:
    """Whether a relevant entry is among the first `depth` distinct ones, or the share that are."""
    sources = engine.search(row["question"], history=row.get("history"), limit=20)
    found = list(dict.fromkeys(source.url.removeprefix("corpus:") for source in sources))[:depth]
    share = fmean(entry in found for entry in row["relevant"])
    account = f"{row['question']}\nexpected {row['relevant']}, found {found}"
    return Trial(f"Recall@{depth}", share if all_of_them else share > 0, account)


def judge(measure: str, answer: Answer, expected: list[str] | None) -> Trial:
    """With nothing `expected`, the right answer is to abstain."""
    query = f" → {answer.followup.query}" if answer.followup else ""
    account = f"{answer.question}{query}\nexpected {expected}\n{answer.text}"
    if expected is None:
        return Trial(measure, answer.abstained, account)
    holds = any(bare(one) in bare(answer.text) for one in expected)
    return Trial(
        measure, holds and len(answer.text) <= LONGEST_ANSWER and not answer.abstained, account
    )


def dictated(text: str) -> str:
    """A text without its capitals, punctuation, hyphens and apostrophes."""
    return " ".join(re.findall(r"\w+", text.lower()))


def bare(text: str) -> str:
    """A text without its case and accents."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
