"""Keep a list of sources from saying one thing several times."""

from typing import NamedTuple

from .._follow.resolve import Reading
from .._passage import Passage
from .._text.spelling import words
from .signs import Candidate

_SAME_WORDS = 0.9


class Ranked(NamedTuple):
    passage: Passage
    score: float


def varied(ranked: list[Ranked], reading: Reading) -> list[Ranked]:
    """Put last what comes from a section that is listed already, or was in an earlier answer."""
    fresh = ranked[:1]
    stale: list[Ranked] = []
    for entry in ranked[1:]:
        place = entry.passage.document, entry.passage.section
        listed = any(place == (one.passage.document, one.passage.section) for one in fresh)
        (stale if listed or reading.was_said(entry.passage.text) else fresh).append(entry)
    return fresh + stale


def without_duplicates(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[tuple[Candidate, set[str]]] = []
    for candidate in candidates:
        own = set(words(candidate.passage.text))
        if not any(are_alike(own, other) for _, other in kept):
            kept.append((candidate, own))
    return [candidate for candidate, _ in kept]


def are_alike(first: set[str], second: set[str]) -> bool:
    """Whether two sets of words say the same. Texts that differ by a figure never do."""
    differing = first ^ second
    figures = any(word[0].isdigit() for word in differing)
    return not figures and len(differing) <= (1 - _SAME_WORDS) * len(first | second)
