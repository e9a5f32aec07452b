"""How each evaluation set is put to the engine, and judged."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from renvoi import Answer, Engine
from renvoi._follow.step import follow
from renvoi.citations import extraire_sources_citees
from scripts.evaluate.data import Row, read_rows

LONGEST_ANSWER = 700


class Trial(NamedTuple):
    """One result. `account` explains it, for `--misses`."""

    measure: str
    score: float
    account: str


@dataclass(frozen=True)
class Bench:
    """The folders of a run, and the most rows that it takes from a set."""

    data: Path
    manuals: Path
    indexes: Path
    most: int

    def rows(self, name: str) -> list[Row]:
        """Return the rows of a set, evenly spread."""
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
                    engine.add_documents(
                        entry | {"url": f"corpus:{entry['id']}"} for entry in entries
                    )
                yield from ((engine, row) for row in group)


def markers(bench: Bench, name: str) -> Iterator[Trial]:
    """Find the sources that each answer cites."""
    for row in bench.rows(name):
        results = [{"titre": "", "url": "", "extrait": ""}] * row["n_sources"]
        sources = extraire_sources_citees(row["answer"], results)["sources"]
        cited = [source["numero"] for source in sources]
        yield Trial("", cited == row["cited"], f"{row['answer']!r} gave {cited}")


def requests(bench: Bench, name: str) -> Iterator[Trial]:
    """Tell follow-ups from questions that stand alone, typed and dictated."""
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
                rules = _rules(engine, question, history=history)
                yield Trial(measure, right, f"{question!r} gave {followup}\n{rules}")


def manuals(bench: Bench, name: str) -> Iterator[Trial]:
    """Hold each thread on its manual."""
    return _threads(bench, bench.rows(name))


def files(bench: Bench, name: str) -> Iterator[Trial]:
    """Ask each question of a library that holds its one file."""
    for row in bench.rows(name):
        with Engine(bench.indexes / name / row["file"], web=False) as engine:
            report = engine.add(bench.data / name / row["file"])
            answer = engine.ask(row["question"], history=[])
        text = _loosely(answer.text)
        right = (
            not answer.abstained
            and all(_loosely(wanted) in text for wanted in row["must"])
            and not any(_loosely(unwanted) in text for unwanted in row["must_not"])
        )
        lines = [
            f"{row['file']}: {row['question']}",
            f"expected {row['must']}, and not {row['must_not']}",
            *(failure.message for failure in report.failed),
            answer.text,
        ]
        yield Trial("", right, "\n".join(lines))


def followups_fr(bench: Bench, name: str) -> Iterator[Trial]:
    """Answer each follow-up, and compare its search with that of its rewrite."""
    for engine, row in bench.by_corpus(bench.rows(name)):
        answer = engine.ask(row["question"], history=row["history"])
        rules = _rules(engine, row["question"], history=row["history"])
        if not row["relevant"]:
            yield judge("declined", answer, None, rules)
            continue
        yield judge("answers", answer, row["answers"], rules)
        yield Trial("answerable but declined", answer.abstained, "")
        yield _recall(engine, row, 1)
        rewritten = row | {"question": row["rewrite"], "history": []}
        yield _recall(engine, rewritten, 1)._replace(measure="Recall@1 of its rewrites")


def travail(bench: Bench, name: str) -> Iterator[Trial]:
    """Answer each real query, and see whether the answer cites a page that was chosen for it."""
    for engine, row in bench.by_corpus(bench.rows(name), "travail"):
        answer = engine.ask(row["question"], history=[])
        cited = [source.url.removeprefix("corpus:") for source in answer.sources if source.cited]
        account = f"{row['question']}\nexpected {row['relevant']}, cited {cited}\n{answer.text}"
        yield Trial("cites a chosen page", not set(cited).isdisjoint(row["relevant"]), account)


def recall_at(depth: int) -> Callable[[Bench, str], Iterator[Trial]]:
    """Return a set that measures recall among the first `depth` entries."""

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
    "files": files,
    "followups-fr": followups_fr,
    "followups-cast2022": recall_at(5),
    "followups-mtrag": recall_at(5),
    "qa-piaf": recall_at(1),
    "qa-service-public": recall_at(1),
    "qa-cnil": recall_at(5),
    "qa-travail": travail,
}


def _threads(bench: Bench, rows: list[Row]) -> Iterator[Trial]:
    for engine, row in bench.by_corpus(rows):
        thread = None
        for turn in row["turns"]:
            rules = _rules(engine, turn["question"], thread=thread)
            answer = engine.ask(turn["question"], thread=thread)
            thread = answer.thread
            kind = "follow-ups" if turn["follows"] else "standalone"
            yield judge(kind if turn["expect"] else "declined", answer, turn["expect"], rules)


def _recall(engine: Engine, row: Row, depth: int, *, all_of_them: bool = False) -> Trial:
    """Whether a relevant entry is among the first `depth` distinct ones, or the share that are."""
    sources = engine.search(row["question"], history=row.get("history"), limit=20)
    found = list(dict.fromkeys(source.url.removeprefix("corpus:") for source in sources))[:depth]
    share = fmean(entry in found for entry in row["relevant"])
    rules = _rules(engine, row["question"], history=row.get("history"))
    account = f"{row['question']}\n{rules}\nexpected {row['relevant']}, found {found}"
    return Trial(f"Recall@{depth}", share if all_of_them else share > 0, account)


def _rules(
    engine: Engine, question: str, *, thread: str | None = None, history: list[Row] | None = None
) -> str:
    """Return each interpretation of a question and the rule that made it, likeliest first."""
    request = follow(engine._workspace._conversation(question, thread, history))
    return "\n".join(f"rule {each.rule}: {each.query}" for each in request.interpretations)


def _loosely(text: str) -> str:
    """Return a text without its case, and with each run of spaces as one."""
    return " ".join(text.casefold().split())


def judge(measure: str, answer: Answer, expected: list[str] | None, rules: str) -> Trial:
    """Score an answer. With nothing `expected`, the right answer is to abstain."""
    query = f" → {answer.followup.query}" if answer.followup else ""
    account = f"{answer.question}{query}\n{rules}\nexpected {expected}\n{answer.text}"
    if expected is None:
        return Trial(measure, answer.abstained, account)
    holds = any(bare(wanted) in bare(answer.text) for wanted in expected)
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
