"""Order the candidates of one reading, and choose among readings."""

from dataclasses import dataclass
from typing import NamedTuple

from .._follow.resolve import Reading
from .._passage import Passage
from .._search import Candidates
from .._text.language import Lang
from .._text.spelling import words
from .._text.terms import coverage, keywords
from .definitions import defines, devotion
from .respell import respell
from .scorers import Scorer

# All of these are in the reranker's logits; docs/quality.md says how they were chosen.
_RELEVANT = -3.0
_RELEVANT_WITH_EVERY_WORD = -4.5
_FOR_MISSING_WORDS = 4.0
_WORTH_SHOWING = 5.0
_LEXICAL_LEAD = 1.0
_DEVOTED = 2.0
_DEFINES = 1.0
_OTHER_LANGUAGE = 0.7
_SUBJECT_ELSEWHERE_IN_DOCUMENT = 2.0
_SUBJECT_ABSENT = 8.0
_LIKELIER_READING = 2.5

_SAME_WORDS = 0.9


class Ranked(NamedTuple):
    passage: Passage
    score: float


@dataclass(frozen=True)
class Ranking:
    """`query` is the reading's, as the scorer was given it. Under `bar`, nothing answers it."""

    reading: Reading
    query: str
    ranked: list[Ranked]
    bar: float

    @property
    def best(self) -> float:
        return self.ranked[0].score if self.ranked else float("-inf")

    def relevant(self, limit: int) -> list[Ranked]:
        floor = max(min(self.bar, _RELEVANT), self.best - _WORTH_SHOWING)
        if self.best < self.bar:
            return []
        return [entry for entry in self.ranked[:limit] if entry.score >= floor]


def rank(reading: Reading, candidates: Candidates, scorer: Scorer, lang: Lang) -> Ranking:
    passages = candidates.passages
    texts = [f"{passage.heading}\n{passage.text}" for passage in passages]
    query = respell(reading.query, texts, lang)
    ranked = []
    for place, (passage, text, score) in enumerate(
        zip(passages, texts, scorer.score(query, texts), strict=True)
    ):
        score += _LEXICAL_LEAD / (1 + place / 3)
        score -= _OTHER_LANGUAGE * (passage.lang not in (lang, None))
        if reading.asks.wanted == "definition":
            score += _as_definition(passage, reading.asks.about)
        if reading.subject:
            missing = 1 - coverage(list(reading.subject), text, passage.lang or lang)
            elsewhere = passage.document in candidates.on_subject
            score -= missing * (_SUBJECT_ELSEWHERE_IN_DOCUMENT if elsewhere else _SUBJECT_ABSENT)
            if missing == 1 and not elsewhere:
                score = min(score, _RELEVANT_WITH_EVERY_WORD - 1)
        ranked.append(Ranked(passage, score))
    ranked.sort(key=lambda entry: -entry.score)
    bar = _bar(query, ranked[0].passage, lang) if ranked else _RELEVANT
    return Ranking(reading, query, _without_duplicates(ranked), bar)


def _bar(query: str, best: Passage, lang: Lang) -> float:
    """The reranker overrates a passage that shares a few words with an unrelated question."""
    share = coverage(keywords(query, lang), f"{best.heading}\n{best.text}", best.lang or lang)
    return _RELEVANT_WITH_EVERY_WORD + _FOR_MISSING_WORDS * (1 - share) if share else _RELEVANT


def _as_definition(passage: Passage, about: list[str]) -> float:
    blocks = (passage.text[start:end] for kind, start, end in passage.parts if kind == "text")
    return _DEVOTED * devotion(passage, about) + _DEFINES * any(defines(b, about) for b in blocks)


def best_of(rankings: list[Ranking]) -> Ranking:
    """The likeliest reading, unless another finds clearly better."""
    likeliest = rankings[0]
    other = max(rankings, key=lambda ranking: ranking.best)
    clearly = other.best > max(likeliest.best, _RELEVANT) + _LIKELIER_READING
    return other if clearly else likeliest


def _without_duplicates(ranked: list[Ranked]) -> list[Ranked]:
    kept: list[tuple[Ranked, set[str]]] = []
    for entry in ranked:
        own = set(words(entry.passage.text))
        if not any(are_alike(own, other) for _, other in kept):
            kept.append((entry, own))
    return [entry for entry, _ in kept]


def are_alike(first: set[str], second: set[str]) -> bool:
    """Whether two sets of words say the same. Texts that differ by a figure never do."""
    differing = first ^ second
    figures = any(word[0].isdigit() for word in differing)
    return not figures and len(differing) <= (1 - _SAME_WORDS) * len(first | second)
