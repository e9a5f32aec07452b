"""Score written answers beside quotes, on libraries of papers. The method is in docs/quality.md."""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from renvoi import Answer, Engine
from renvoi._core.types import FAILED
from scripts.evaluate.data import Row
from scripts.papers.judge import Outcome, outcome_of
from scripts.papers.libraries import Library, add_library_arguments, chosen_libraries


class Turn(NamedTuple):
    """A judged answer. `draft` is the model's reply, if that was withdrawn."""

    row: Row
    answer: Answer
    outcome: Outcome
    draft: str
    first_word_s: float

    @property
    def is_flagged(self) -> bool:
        """Whether a sentence of the answer failed its check."""
        return any(sentence.verdict in FAILED for sentence in self.answer.sentences)

    @property
    def is_written(self) -> bool:
        """Whether the answer is the model's."""
        quoted = {c.quote for sentence in self.answer.sentences for c in sentence.citations}
        replaced = any(notice.code.startswith("answer_") for notice in self.answer.notices)
        return bool(self.answer.usage and quoted and not (replaced or self.answer.abstained))


def ask(engine: Engine, row: Row, thread: str | None) -> Turn:
    """Ask one question, and keep its first draft."""
    draft, is_withdrawn, began, first_word_s = "", False, time.perf_counter(), 0.0
    for event in engine.stream(row["question"], thread=thread):
        if event.kind == "text" and not is_withdrawn:
            first_word_s = first_word_s or time.perf_counter() - began
            draft += event.text
        elif event.kind == "step" and draft:
            is_withdrawn = True
        elif event.kind == "answer":
            answer = event.answer
    outcome = outcome_of(row, answer.text, abstained=answer.abstained)
    return Turn(row, answer, outcome, draft if is_withdrawn else "", first_word_s)


def hold_threads(library: Library, every: int, **options: object) -> Iterator[Turn]:
    """Hold one in `every` of a library's threads."""
    with library.engine(**options) as engine:
        for thread_row in library.rows("threads")[::every]:
            thread = None
            for row in thread_row["turns"]:
                if row["kind"] != "table-compute":
                    yield (turn := ask(engine, row, thread))
                    thread = turn.answer.thread


def print_table(quoted: list[Turn], written: list[Turn]) -> None:
    """Print both ways of answering side by side, then what became of the model's replies."""
    print("| Answers | Rows | Right | Wrong, and not flagged | Declined | Unanswerable declined |")
    print("|---|---|---|---|---|---|")
    for name, turns in ("Quotes", quoted), ("Written", written):
        counts = Counter(t.outcome for t in turns if t.outcome != "wrong" or not t.is_flagged)
        shares = [f"{counts[each] / len(turns):.1%}" for each in ("right", "wrong", "declined")]
        none = [turn.answer.abstained for turn in turns if turn.row.get("decline")]
        print(f"| {name} | {len(turns)} | {' | '.join(shares)} | {sum(none)}/{len(none)} |")
    kept = [turn for turn in written if turn.is_written]
    dropped = [turn for turn in written if turn.draft]
    lost = [t for t in dropped if outcome_of(t.row, t.draft, abstained=False) == "right"]
    right = sum(turn.outcome == "right" for turn in kept)
    print(f"\n{len(kept)} answers are the model's, of which {right} are right.")
    print(f"{len(dropped)} of its replies were withdrawn, of which {len(lost)} were right.")
    first = statistics.median(turn.first_word_s for turn in kept)
    whole = statistics.median(turn.answer.timings["total"] for turn in kept)
    print(f"Median seconds to its first word: {first:.1f}; to the checked answer: {whole:.1f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_library_arguments(parser)
    parser.add_argument("--model", default="local")
    parser.add_argument("--every", type=int, default=1, help="hold one thread in so many")
    parser.add_argument("--answers", action="store_true", help="print each answer")
    arguments = parser.parse_args()
    quoted, written = [], []
    for library in chosen_libraries(arguments):
        own = list(hold_threads(library, arguments.every))
        with_model = hold_threads(library, arguments.every, model=arguments.model)
        for before, turn in zip(own, with_model, strict=True):
            quoted.append(before)
            written.append(turn)
            if arguments.answers and not library.is_set_aside:
                print(f"--- {before.outcome} → {turn.outcome}: {turn.row['question']}")
                print(turn.answer.text, *(notice.code for notice in turn.answer.notices))
                print(f"withdrawn: {turn.draft}\n" if turn.draft else "", end="", flush=True)
    print_table(quoted, written)


if __name__ == "__main__":
    main()
