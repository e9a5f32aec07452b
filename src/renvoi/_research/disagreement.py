"""Two sources that say the same thing with another figure or date."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from renvoi._core.types import Sentence, Source
from renvoi._question.values import ValueKind, values_in
from renvoi._text.language import Lang
from renvoi._text.terms import keywords

from .findings import Finding

_KINDS: tuple[ValueKind, ...] = ("amount", "percent", "date", "duration", "number")
# The share of their words, figures aside, that two sentences must have in common.
_MIN_LIKENESS = 0.6
_MIN_SHARED_WORDS = 2


class Side(NamedTuple):
    """A quoted sentence, and its source."""

    sentence: Sentence
    source: Source


def find_disagreement(findings: Sequence[Finding], lang: Lang) -> tuple[Side, Side] | None:
    """Return two quotes from two documents that give different values in like words.

    A finding that names its papers has already said which of them prevails.
    """
    sides = [side for each in findings if len(each.sources) == 1 for side in _sides(each)]
    for left, right in combinations(sides, 2):
        quotes = left.sentence.citations[0].quote, right.sentence.citations[0].quote
        is_one_document = _origin(left.source) == _origin(right.source)
        if not is_one_document and _are_alike(*quotes, lang) and _values_differ(*quotes):
            return left, right
    return None


def _origin(source: Source) -> str:
    return source.document or source.url.partition("#")[0]


def _sides(finding: Finding) -> list[Side]:
    sources = {source.number: source for source in finding.sources}
    return [
        Side(sentence, sources[sentence.citations[0].source])
        for sentence in finding.draft.sentences
        if sentence.citations and "\n" not in sentence.text
    ]


def _are_alike(first: str, second: str, lang: Lang) -> bool:
    ours, theirs = (set(filter(str.isalpha, keywords(text, lang))) for text in (first, second))
    return len(ours & theirs) >= max(_MIN_SHARED_WORDS, _MIN_LIKENESS * len(ours | theirs))


def _values_differ(first: str, second: str) -> bool:
    for kind in _KINDS:
        ours, theirs = (
            {value.replace(" ", "") for value in values_in(text, kind)} for text in (first, second)
        )
        if ours and theirs:
            return bool(ours - theirs and theirs - ours)
    return False
