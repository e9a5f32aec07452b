"""Keep a list of sources from saying one thing several times."""

from typing import NamedTuple

from .._follow.resolve import Reading
from .._passage import Passage
from .._text.spelling import words

_SAME_WORDS = 0.9
# In the reranker's logits.
_RIVALS_THE_BEST = 1.0


class Ranked(NamedTuple):
    passage: Passage
    score: float


def varied(ranked: list[Ranked], reading: Reading) -> tuple[list[Ranked], list[Ranked]]:
    """With no duplicates: the passages that bring something new, then the others.

    Those come from a document that is listed already, or were given by an earlier answer.
    """
    fresh: list[Ranked] = []
    stale: list[Ranked] = []
    for entry in _without_duplicates(ranked):
        listed = any(entry.passage.document == other.passage.document for other in fresh)
        repeats = listed and entry.score < fresh[0].score - _RIVALS_THE_BEST
        said = bool(fresh) and reading.was_said(entry.passage.text)
        (stale if repeats or said else fresh).append(entry)
    return fresh, stale


def are_alike(first: set[str], second: set[str]) -> bool:
    """Whether two sets of words say the same. Texts that differ by a figure never do."""
    differing = first ^ second
    figures = any(word[0].isdigit() for word in differing)
    return not figures and len(differing) <= (1 - _SAME_WORDS) * len(first | second)


def _without_duplicates(ranked: list[Ranked]) -> list[Ranked]:
    kept: list[tuple[Ranked, set[str]]] = []
    for entry in ranked:
        own = set(words(entry.passage.text))
        if not any(are_alike(own, other) for _, other in kept):
            kept.append((entry, own))
    return [entry for entry, _ in kept]
