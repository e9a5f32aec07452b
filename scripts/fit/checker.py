"""Fit the weights of `renvoi._check.blend`, and measure them on rows that they were not fitted on.

`prose DATA` fits on the public sets; with `--even`, on their even groups, which leaves the odd ones
to measure. MEMERAG is never read here: its authors ask that nothing be trained on it.
`papers` fits on the libraries, and leaves each out in turn.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from renvoi import Engine
from renvoi._check import blend
from renvoi._check.claims import Claim, ClaimReader, markers_of
from renvoi._check.evidence import EvidenceIndex
from renvoi._check.features import CachedJudge, Judge, examine
from renvoi._check.verdicts import Assessor, can_pass
from renvoi._core.settings import load_settings
from renvoi._engine.verify import given_sources
from renvoi._engine.verify_request import claim_search
from renvoi._models.catalogue import CHECKER, RERANKER
from renvoi._models.scorers import Scorer
from renvoi._text.splitter import split
from scripts.evaluate.checker import is_odd, report_papers
from scripts.evaluate.data import Row, read_rows, sources_of
from scripts.papers.claims import WAYS, arguments_for
from scripts.papers.libraries import SET_ASIDE, add_library_arguments, chosen_libraries

# Each label of each set weighs as much as this many rows.
SETS = {"rte3-fr": 150, "gensearch": 150, "wice": 150, "daccord": 45, "answers-fr": 100}
PROSE_RIDGE = 10.0
# For each way in which the claims are put.
PAPERS_RIDGE = 4.0


class Example(NamedTuple):
    """A claim of a set or a library, with its signals. A veto stops it being `eligible`."""

    origin: str
    row: Row
    supported: bool
    signals: blend.Signals
    eligible: bool
    in_paper: bool


def measure(
    claim: Claim, index: EvidenceIndex, cited: set[int], judge: Judge
) -> tuple[blend.Signals, bool, bool] | None:
    """Return a claim's signals, whether no veto stops it, and whether its source is a paper."""
    evidence = index.evidence(claim, cited)
    if not (claim.text and evidence.core):
        return None
    found = examine(claim, evidence, index, judge)
    eligible = can_pass(found) and not Assessor(index, judge, "en").veto(claim, found, cited)
    return found.signals, eligible, evidence.in_paper


def labelled(name: str, data: Path) -> Iterator[tuple[Row, list[tuple[str, bool]]]]:
    """Each row, with its sentences and whether each is supported by the sources that it cites."""
    if name != "answers-fr":
        for row in read_rows(data / f"claims-{name}.jsonl"):
            yield row, [(row["claim"], row["label"] == "supported")]
        return
    for row in read_rows(data / f"{name}.jsonl"):
        kept = [sentence for sentence in row["sentences"] if sentence["kind"] != "wrong-number"]
        yield row, [(sentence["text"], sentence["expect"] == "supported") for sentence in kept]


def prose_examples(
    arguments: argparse.Namespace, judge: Judge, scorer: Scorer
) -> Iterator[Example]:
    """The claims of one sentence in the public sets."""
    data = arguments.data
    for name in SETS:
        for row, sentences in labelled(name, data):
            if arguments.even and is_odd(row):
                continue
            index = EvidenceIndex(given_sources(sources_of(row, data)), scorer)
            reader = ClaimReader("", row.get("lang", "fr"))
            for text, supported in sentences:
                piece, *more = split(text)
                cited = {n for marker in markers_of(text) for n in marker.numbers}
                cited = cited & index.sources.keys() or set(index.sources)
                found = None if more else measure(reader.read(piece)[0], index, cited, judge)
                if found:
                    yield Example(name, row, supported, *found)


def paper_examples(
    arguments: argparse.Namespace, judge: Judge, scorer: Scorer
) -> Iterator[Example]:
    """The claims of the libraries, put in each of the chosen ways."""
    for library in chosen_libraries(arguments):
        if library.name in SET_ASIDE:
            raise SystemExit(f"Nothing is fitted on {library.name}.")
        with library.engine() as engine:
            for way in arguments.ways:
                for row in library.rows("claims"):
                    reader = ClaimReader(row.get("question", ""), "fr")
                    claim, _ = reader.read(split(row["text"])[0])
                    index = index_for(engine, claim, arguments_for(library, row, way), scorer)
                    if found := measure(claim, index, set(index.sources), judge):
                        yield Example(library.name, {**row, "way": way}, row["true"], *found)


def index_for(engine: Engine, claim: Claim, given: Row, scorer: Scorer) -> EvidenceIndex:
    """The evidence that `Engine.verify` would gather for a claim, with these arguments."""
    if "sources" in given:
        return EvidenceIndex(given_sources(given["sources"]), scorer)
    workspace = engine._workspace
    search = claim_search(workspace, workspace.library(given["within"]))
    sources = search.sources_for([claim])
    return EvidenceIndex(sources, scorer, search.known_papers(sources))


def fit(
    rows: Sequence[Example],
    model: blend.Blend,
    ridge: float,
    sizes: Mapping[str, int] | None = None,
) -> blend.Blend:
    """Refit a blend: logistic regression on standardised signals, by Newton's method."""
    rows = [row for row in rows if row.eligible]
    raw = np.array([[getattr(row.signals, name) for name in model.weights] for row in rows], float)
    centre, spread = raw.mean(axis=0), raw.std(axis=0) + 1e-6
    x = np.column_stack([(raw - centre) / spread, np.ones(len(rows))])
    y = np.array([row.supported for row in rows])
    counts = Counter((row.origin, row.supported) for row in rows)
    share = np.array(
        [sizes[r.origin] / counts[r.origin, r.supported] if sizes else 1 for r in rows]
    )
    penalty = np.diag([ridge] * len(centre) + [0.0])
    w = np.zeros(len(penalty))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ w))
        curvature = x.T @ (x * (share * p * (1 - p))[:, None]) + penalty
        w += np.linalg.solve(curvature, x.T @ (share * (y - p)) - penalty @ w)
    weights = w[:-1] / spread
    named = {name: round(float(n), 3) for name, n in zip(model.weights, weights, strict=True)}
    return model._replace(weights=named, bias=round(float(w[-1] - weights @ centre), 3))


def fit_papers(arguments: argparse.Namespace, judge: Judge, scorer: Scorer) -> blend.Blend:
    """Print the figures with each library left out, and return the fit on them all."""
    rows = list(paper_examples(arguments, judge, scorer))
    papers = [row for row in rows if row.in_paper]
    ridge = PAPERS_RIDGE * len(arguments.ways)
    without = {
        name: fit([row for row in papers if row.origin != name], blend.PAPERS, ridge)
        for name in {row.origin for row in rows}
    }
    for way in arguments.ways:
        results = []
        for row in (row for row in rows if row.row["way"] == way):
            model = without[row.origin] if row.in_paper else blend.PROSE
            results.append((row.row, row.eligible and model.score(row.signals) >= model.pass_mark))
        report_papers(way, results)
    return fit(papers, blend.PAPERS, ridge)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    blends = parser.add_subparsers(dest="blend", required=True)
    prose = blends.add_parser("prose")
    prose.add_argument("data", type=Path, help="the folder of .jsonl files")
    prose.add_argument("--even", action="store_true", help="leave the odd groups out")
    papers = blends.add_parser("papers")
    add_library_arguments(papers)
    papers.add_argument("--ways", nargs="+", choices=WAYS, default=["markdown", "documents"])
    arguments = parser.parse_args()
    judge = CachedJudge(CHECKER.load(load_settings(), "en"))
    scorer = RERANKER.load(load_settings(), "en")
    if arguments.blend == "papers":
        print(fit_papers(arguments, judge, scorer))
    else:
        rows = [row for row in prose_examples(arguments, judge, scorer) if not row.in_paper]
        print(fit(rows, blend.PROSE, PROSE_RIDGE, SETS))


if __name__ == "__main__":
    main()
