"""Fit the weights of `renvoi._write.papers` on libraries of papers, leaving each out in turn.

It asks every question with today's weights, and labels each candidate by the answer that it would
give. The shortlist depends on the weights, so run it twice after a large change. It then prints how
each library fares with the weights that the others give, and writes those that they all give.
"""

import argparse
import json
from dataclasses import asdict, dataclass, field
from unittest import mock

from renvoi import Engine
from renvoi._write.papers import parts, step
from renvoi._write.papers.choice import Choice, choose
from renvoi._write.papers.confidence import confidence_features
from renvoi._write.papers.in_force import later_candidates
from renvoi._write.papers.quotes import snippets_for
from renvoi._write.papers.ranking import PaperRanking, Ranked
from renvoi._write.papers.supersession import supersession_features
from renvoi._write.papers.weights import Weights
from scripts.evaluate.data import Row
from scripts.evaluate.papers import ask_all, print_misses, print_table
from scripts.fit.regression import Features, Group, fit_choice, fit_logistic
from scripts.papers.judge import comparable, contains, outcome_of
from scripts.papers.libraries import PROJECT, Library, add_library_arguments, chosen_libraries

WEIGHTS_FILE = PROJECT / "src" / "renvoi" / "_write" / "papers" / "weights.json"
# These need several snippets, or a computation.
UNFITTED_KINDS = ("multi-part", "compare", "table-compute")
CHOICE_RIDGE, CONFIDENCE_RIDGE, SUPERSESSION_RIDGE = 0.5, 2.0, 1.5
SHORTLIST_DEPTH = 50
PAIRED_DEPTH = 3
ONE_PAPER_EVERY = 3


@dataclass
class Examples:
    """What a library teaches each of the four models."""

    shortlist: list[Group] = field(default_factory=list)
    selection: list[Group] = field(default_factory=list)
    confidence: list[tuple[Features, bool]] = field(default_factory=list)
    supersession: list[tuple[Features, bool]] = field(default_factory=list)


def collect(engine: Engine, library: Library) -> Examples:
    """Ask a library's questions, and the rewrites of its follow-ups."""
    examples, choices = Examples(), []

    def recorded(*arguments):
        choices.append(choose(*arguments))
        return choices[-1]

    def ask(turn: Row, question: str, **options) -> str | None:
        choices.clear()
        answer = engine.ask(question, **options)
        if turn["kind"] not in UNFITTED_KINDS and len(choices) == 1 and choices[0]:
            learn(examples, turn, choices[0])
        return answer.thread

    def ask_one_paper(turn: Row, document: str) -> None:
        """A library may hold a single paper, which seldom has the answer."""
        choices.clear()
        engine.ask(turn["question"], history=[], within=[document])
        if len(choices) == 1 and (choice := choices[0]):
            is_good = not turn["decline"] and is_right(
                turn, choice.best, choice.ranking, in_full=True
            )
            if not holds_unwanted(turn, choice.best):
                examples.confidence.append(
                    (confidence_features(choice.ranking, choice.best), is_good)
                )

    documents = engine.documents()
    with mock.patch.object(parts, "choose", recorded):
        for number, row in enumerate(library.rows("threads")):
            thread = None
            for turn in row["turns"]:
                thread = ask(turn, turn["question"], thread=thread)
                if "rewrite" in turn:
                    ask(turn, turn["rewrite"], history=[])
            is_sampled = number % ONE_PAPER_EVERY == 0 and len(row["turns"]) == 1
            if is_sampled and turn["kind"] not in UNFITTED_KINDS and choices and choices[0]:
                ask_one_paper(turn, choices[0].best.candidate.document)
                ask_one_paper(turn, documents[number % len(documents)].id)
    return examples


def learn(examples: Examples, turn: Row, choice: Choice) -> None:
    """Label the candidates of one question."""
    ranking, best = choice.ranking, choice.best
    is_sound = not (best.features["misses_period"] or best.features["misses_identifier"])
    measured = confidence_features(ranking, best)
    if turn.get("decline"):
        if is_sound:
            examples.confidence.append((measured, False))
        return
    pairs = {
        entry.candidate: later_candidates(ranking, entry) for entry in ranking.best[:PAIRED_DEPTH]
    }
    right = {entry.candidate for entry in ranking.every if is_right(turn, entry, ranking)}
    superseded = set()
    if not (ranking.question.wants_past or ranking.question.periods):
        for earlier in [entry for entry in ranking.best if entry.candidate in pairs]:
            laters = pairs[earlier.candidate]
            is_stale = holds_unwanted(turn, earlier) and any(e.candidate in right for e in laters)
            if is_stale and earlier.candidate not in right:
                superseded.add(earlier.candidate)
            elif earlier.candidate not in right and earlier is not best:
                continue
            examples.supersession += [
                (supersession_features(ranking, earlier, later), later.candidate in right)
                for later in laters
                if earlier.candidate in superseded or later.candidate not in right
            ]
    # An earlier value is as good as the later one, to which it leads.
    good = right | superseded
    shortlist = [
        e for n, e in enumerate(ranking.every) if n < SHORTLIST_DEPTH or e.candidate in good
    ]
    for groups, entries in ((examples.shortlist, shortlist), (examples.selection, ranking.best)):
        groups.append(([e.features for e in entries], [e.candidate in good for e in entries]))
    if is_sound:
        is_good = best.candidate in good or is_right(turn, best, ranking, in_full=True)
        examples.confidence.append((measured, is_good))


def is_right(turn: Row, entry: Ranked, ranking: PaperRanking, *, in_full: bool = False) -> bool:
    """Whether a candidate, with the list that it belongs to or `in_full`, would answer."""
    candidate = entry.candidate
    snippets = [candidate.quoted, *filter(None, [candidate.lead_in])]
    if not ranking.question.wanted or candidate.snippet.kind != "heading":
        snippets += candidate.items
    if in_full or (ranking.question.wants_list and candidate.snippet.kind == "item"):
        snippets = snippets_for(entry, ranking)
    text = " ".join(snippet.text for snippet in sorted(set(snippets)))[:690]
    return outcome_of(turn, text, abstained=False) == "right"


def holds_unwanted(turn: Row, entry: Ranked) -> bool:
    """Whether a candidate gives one of the tempting wrong values."""
    text = comparable(entry.candidate.snippet.text)
    return any(contains(text, unwanted) for unwanted in turn["must_not"])


def fit(libraries: list[Examples]) -> Weights:
    """The four models that some libraries give."""

    def joined(name: str) -> list:
        return [example for library in libraries for example in getattr(library, name)]

    return Weights(
        shortlist=fit_choice(joined("shortlist"), CHOICE_RIDGE),
        selection=fit_choice(joined("selection"), CHOICE_RIDGE),
        confidence=fit_logistic(*zip(*joined("confidence"), strict=True), CONFIDENCE_RIDGE),
        supersession=fit_logistic(*zip(*joined("supersession"), strict=True), SUPERSESSION_RIDGE),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_library_arguments(parser)
    parser.add_argument("--misses", action="store_true", help="print each miss")
    parser.add_argument("--no-validation", action="store_true", help="leave no library out")
    arguments = parser.parse_args()
    libraries = [library for library in chosen_libraries(arguments) if not library.is_set_aside]
    examples = {}
    for library in libraries:
        with library.engine() as engine:
            examples[library] = collect(engine, library)
    weights = fit(list(examples.values()))
    WEIGHTS_FILE.write_text(json.dumps(asdict(weights), indent=1) + "\n", "utf-8")
    if arguments.no_validation:
        return
    results = []
    for library in libraries:
        left_out = fit([examples[other] for other in libraries if other != library])
        with (
            mock.patch.object(step, "fitted_weights", return_value=left_out),
            library.engine() as engine,
        ):
            results += ask_all(engine, library)
    if arguments.misses:
        print_misses(results)
    print_table(results)


if __name__ == "__main__":
    main()
