"""Measure `Engine.verify` on public sets, or on the libraries of papers.

Exits 1 if a target is missed. The formats and methods are in docs/quality.md.
"""

import argparse
import sys
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from renvoi import Engine, Sentence
from scripts.evaluate.data import BALANCED_SETS, Row, read_rows, report, sources_of
from scripts.papers.claims import WAYS, arguments_for
from scripts.papers.libraries import Library, add_library_arguments, chosen_libraries

FLAGGED = {"partial", "unsupported", "contradicted"}
MISCITED = {"wrong-number", "no-marker", "out-of-range"}
BALANCED_ACCURACY = 0.76
FALSE_FLAGGED, EACH_KIND_FLAGGED, TRUE_PASSED = 0.93, 0.85, 0.88
ANSWER_TARGETS = {"false, flagged": 0.90, "correct, passed": 0.85, "miscited, repaired": 0.85}


def is_odd(row: Row) -> bool:
    """Whether a row is in the half of its set that the weights are not fitted on."""
    return zlib.crc32(str(row.get("group", row["id"])).encode()) % 2 == 1


def odd_claims(name: str, data: Path) -> list[Row]:
    return [row for row in read_rows(data / f"claims-{name}.jsonl") if is_odd(row)]


def verdicts_of(engine: Engine, row: Row, data: Path) -> set[str]:
    answer = engine.verify(row["claim"], sources_of(row, data))
    return {sentence.verdict for sentence in answer.sentences}


def passes(verdicts: set[str]) -> bool:
    return "supported" in verdicts and not verdicts & FLAGGED


def try_claims(engine: Engine, data: Path) -> list[bool]:
    accuracies, accused = [], []
    for name in BALANCED_SETS:
        right: dict[bool, list[bool]] = {True: [], False: []}
        for row in odd_claims(name, data):
            verdicts, supported = verdicts_of(engine, row, data), row["label"] == "supported"
            right[supported].append(passes(verdicts) == supported)
            if supported:
                accused.append("contradicted" in verdicts)
        passed, stopped = mean(right[True]), mean(right[False])
        accuracies.append((passed + stopped) / 2)
        print(
            f"{name:<12}{accuracies[-1]:.3f} pass: {passed:.0%} supported, {1 - stopped:.0%} others"
        )
    met = mean(accuracies) >= BALANCED_ACCURACY
    print(
        f"{'mean':<12}{mean(accuracies):.3f}   ≥ {BALANCED_ACCURACY}   {'ok' if met else 'MISSED'}"
    )
    return [met, report("supported, called contradicted", accused, 0.02, at_most=True)]


def try_contradictions(engine: Engine, data: Path) -> list[bool]:
    rows = odd_claims("daccord", data)
    passed = [passes(verdicts_of(engine, row, data)) for row in rows]
    return [report("contradictions, passed", passed, 0.03, at_most=True)]


def try_answers(engine: Engine, data: Path) -> list[bool]:
    results = defaultdict(list)
    for row in read_rows(data / "answers-fr.jsonl"):
        text = " ".join(sentence["text"] for sentence in row["sentences"])
        found = engine.verify(text, sources_of(row, data)).sentences
        for expected, sentence in zip(row["sentences"], found, strict=True):
            measure, right = judge(expected, sentence)
            results[measure].append(right)
    return [report(name, results[name], target) for name, target in ANSWER_TARGETS.items()]


def judge(expected: Row, sentence: Sentence) -> tuple[str, bool]:
    if expected["expect"] == "flagged":
        return "false, flagged", sentence.verdict in FLAGGED
    right = sentence.verdict == expected["expect"]
    if expected["kind"] in MISCITED:
        cited = {citation.source for citation in sentence.citations}
        return "miscited, repaired", right and cited == set(expected["from"])
    return "correct, passed" if expected["expect"] == "supported" else "filler", right


def report_papers(way: str, results: list[tuple[Row, bool]]) -> list[bool]:
    """Print the figures of the claims that were put in one way, given whether each passed."""
    print(f"\n{way}")
    false = [(row["kind"], not passed) for row, passed in results if not row["true"]]
    met = [
        report("true, passed", [passed for row, passed in results if row["true"]], TRUE_PASSED),
        report("false, flagged", [flagged for _, flagged in false], FALSE_FLAGGED),
    ]
    for name in sorted({kind for kind, _ in false}):
        of_kind = [flagged for kind, flagged in false if kind == name]
        met.append(report(f"  {name}", of_kind, EACH_KIND_FLAGGED))
    return met


def try_papers(libraries: list[Library], ways: list[str], *, misses: bool) -> list[bool]:
    results: dict[str, list[tuple[Row, bool]]] = defaultdict(list)
    for library in libraries:
        with library.engine() as engine:
            for way in ways:
                rows = library.rows("answers" if way == "model" else "claims")
                for row, sentence in checked_claims(engine, library, rows, way):
                    # A false sentence that is left unchecked has not been flagged.
                    is_waved_on = sentence.verdict == "unchecked" and not row["true"]
                    passed = sentence.verdict == "supported" or is_waved_on
                    results[way].append((row, passed))
                    if misses and passed != row["true"] and not library.is_set_aside:
                        print(f"{library.name}, {way}: {row['text']} ({sentence.reason})")
    return [met for way, found in results.items() for met in report_papers(way, found)]


def checked_claims(
    engine: Engine, library: Library, rows: list[Row], way: str
) -> Iterator[tuple[Row, Sentence]]:
    """Each labelled sentence with its verdict. A model's answer has several, and its sources."""
    for row in rows:
        if way == "model":
            found = engine.verify(row["text"], row["sources"], question=row["question"]).sentences
            pairs = zip(row["sentences"], found, strict=True)
            yield from ((label, sentence) for label, sentence in pairs if label["true"] is not None)
        else:
            given = arguments_for(library, row, way)
            yield (
                row,
                engine.verify(row["text"], question=row.get("question"), **given).sentences[0],
            )


def main() -> int:
    trials = {"answers": try_answers, "contradictions": try_contradictions, "claims": try_claims}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, nargs="?", help="the folder of the .jsonl files (default: the papers)"
    )
    parser.add_argument("--only", action="append", choices=trials, help="run only this part")
    add_library_arguments(parser)
    parser.add_argument("--ways", nargs="+", choices=[*WAYS, "model"], default=[*WAYS, "model"])
    parser.add_argument("--misses", action="store_true", help="list the papers' wrong verdicts")
    arguments = parser.parse_args()
    if arguments.data is None:
        met = try_papers(chosen_libraries(arguments), arguments.ways, misses=arguments.misses)
        return 0 if all(met) else 1
    with tempfile.TemporaryDirectory() as home, Engine(home, web=False) as engine:
        met = [
            ok for name in arguments.only or trials for ok in trials[name](engine, arguments.data)
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
