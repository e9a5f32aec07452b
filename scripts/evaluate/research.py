"""Count the facts that a research report finds, against those of one ordinary answer."""

import argparse
import sys
import time
from pathlib import Path

from renvoi import Answer, Engine
from renvoi._text.spelling import words

from .data import Row, read_rows

QUESTIONS = Path(__file__).parents[2] / "data" / "research" / "questions.jsonl"
MIN_RATIO = 1.5


def facts_found(answer: Answer, facts: list[Row]) -> list[Row]:
    """Return the facts whose words are in a quote of their own page."""
    urls = {source.number: source.url.partition("#")[0] for source in answer.sources}
    quotes = [
        (urls[citation.source], f" {' '.join(words(citation.quote))} ")
        for sentence in answer.sentences
        for citation in sentence.citations
    ]
    return [
        fact
        for fact in facts
        if any(
            url == f"corpus:{fact['page']}" and f" {' '.join(words(fact['text']))}" in quote
            for url, quote in quotes
        )
    ]


def main() -> int:
    """Print the facts, length and time of each kind of answer. Fail under the target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpus-travail")
    parser.add_argument("--home", type=Path, required=True, help="where its index is kept")
    parser.add_argument("--half", choices=("development", "aside"), help="by default, both")
    parser.add_argument("--misses", action="store_true", help="print the reports that miss a fact")
    arguments = parser.parse_args()
    rows = read_rows(QUESTIONS)
    if arguments.half:
        rows = [row for row in rows if row["aside"] == (arguments.half == "aside")]

    totals = []
    with Engine(arguments.home, web=False) as engine:
        pages = read_rows(arguments.data / "corpus-travail.jsonl")
        engine.add_documents(page | {"url": f"corpus:{page['id']}"} for page in pages)
        for name, research in (("answer", False), ("report", True)):
            found, length, start = 0, 0, time.perf_counter()
            for row in rows:
                answer = engine.ask(row["question"], history=[], research=research)
                facts = facts_found(answer, row["facts"])
                found, length = found + len(facts), length + len(answer.text)
                missed = [fact for fact in row["facts"] if fact not in facts]
                if arguments.misses and research and missed:
                    print(f"\n## {row['question']}\nMissed: {missed}\n{answer.text}")
            seconds, wanted = time.perf_counter() - start, sum(len(row["facts"]) for row in rows)
            each = f"{length // len(rows)} characters and {seconds / len(rows):.1f} s each"
            print(f"{name}: {found}/{wanted} facts; {each}")
            totals.append(found)
    ratio = totals[1] / max(1, totals[0])
    print(f"ratio {ratio:.1f}   ≥ {MIN_RATIO}   {'ok' if ratio >= MIN_RATIO else 'MISSED'}")
    return 0 if ratio >= MIN_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
