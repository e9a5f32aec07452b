"""Order the candidates of one reading, and choose among readings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._follow.resolve import Reading
from .._passage import Passage
from .._search import CANDIDATES, Candidates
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
_LEAD = 1.0
_PER_COSINE = 8.0
_PROMISE = 40.0
_HINTED = 1.5
_HOPELESS = 8.0
_MOST_FOR_VARIETY = 3
_RIVAL = 1.0
_DEVOTED = 2.0
_DEFINES = 1.0
_OTHER_LANGUAGE = 0.7
_SUBJECT_ELSEWHERE_IN_DOCUMENT = 2.0
_SUBJECT_ABSENT = 8.0
_UNBEATABLE = 7.0
# How many candidates are reranked, and the score that is then enough to stop.
_WAVES = ((6, 2.0), (10, -1.0), (CANDIDATES, 0.0))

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
        return [entry for entry in self.ranked if entry.score >= floor][:limit]


class _Candidate(NamedTuple):
    """`signs` is added to the reranker's score, which `ceiling` then caps."""

    passage: Passage
    promise: float
    signs: float
    ceiling: float


def best_reading(
    readings: Sequence[Reading], found: Sequence[Candidates], scorer: Scorer, lang: Lang, least: int
) -> Ranking:
    """The ranking of the likeliest reading, unless another finds clearly better."""
    best = rank(readings[0], found[0], scorer, lang, least)
    to_beat = max(best.best, _RELEVANT)
    for reading, candidates in zip(readings[1:], found[1:], strict=True):
        if to_beat + reading.doubt < _UNBEATABLE:
            other = rank(reading, candidates, scorer, lang, least, _WAVES[:1])
            if other.best - reading.doubt > to_beat:
                best, to_beat = other, other.best - reading.doubt
    return best


def rank(
    reading: Reading,
    candidates: Candidates,
    scorer: Scorer,
    lang: Lang,
    least: int,
    waves: Sequence[tuple[int, float]] = _WAVES,
) -> Ranking:
    """Rerank the most promising candidates, and go on to the next while none is convincing."""
    query = respell(reading.query, (passage.headed for passage in candidates.passages), lang)
    waiting = _in_order(reading, candidates, lang)
    ranked: list[Ranked] = []
    for depth, enough in waves if candidates.promises else [(len(waiting), 0)]:
        wave = waiting[: max(0, depth - len(ranked))] if ranked else _first_wave(waiting, depth)
        waiting = [one for one in waiting if one not in wave]
        ranked += _scored(wave, query, scorer)
        if any(entry.score >= enough for entry in ranked):
            break
    ranked.sort(key=lambda entry: -entry.score)
    kept = _varied(_without_duplicates(ranked))
    # A longer list has the same start.
    if len(kept) < least:
        rest = _scored(waiting[: least - len(kept) + 1], query, scorer)
        floor = min((entry.score for entry in kept), default=0)
        rest.sort(key=lambda entry: -entry.score)
        kept = _without_duplicates(kept + [Ranked(p, min(score, floor)) for p, score in rest])
    return Ranking(reading, query, kept, _bar(query, kept[0].passage, lang) if kept else _RELEVANT)


def _first_wave(waiting: list[_Candidate], size: int) -> list[_Candidate]:
    """The first candidates, and a few more if those come from too few documents."""
    wave = waiting[:size]
    for one in waiting[size:]:
        documents = {other.passage.document for other in wave}
        if len(documents) >= size or one.promise < wave[0].promise - _HOPELESS:
            break
        if one.passage.document not in documents and len(wave) < size + _MOST_FOR_VARIETY:
            wave.append(one)
    return wave


def _varied(ranked: list[Ranked]) -> list[Ranked]:
    """A document's later passages make way for other documents, unless they rival the best."""
    seen: set[str] = set()
    first, later = [], []
    for entry in ranked:
        repeats = entry.passage.document in seen and entry.score < ranked[0].score - _RIVAL
        (later if repeats else first).append(entry)
        seen.add(entry.passage.document)
    return first + later


def _scored(wave: list[_Candidate], query: str, scorer: Scorer) -> list[Ranked]:
    scores = scorer.score(query, [one.passage.headed for one in wave])
    return [
        Ranked(one.passage, min(score + one.signs, one.ceiling))
        for one, score in zip(wave, scores, strict=True)
    ]


def _in_order(reading: Reading, candidates: Candidates, lang: Lang) -> list[_Candidate]:
    """The candidates by what is known of them before the reranker runs."""
    passages, promises = candidates.passages, candidates.promises
    top = max(promises or [0])
    waiting = []
    for place, passage in enumerate(passages):
        signs, ceiling = _signs(passage, reading, passage.document in candidates.on_subject, lang)
        behind = top - promises[place] if promises else 0
        lead = _LEAD - _PER_COSINE * behind if promises else _LEAD / (1 + place / 3)
        waiting.append(_Candidate(passage, signs - _PROMISE * behind, signs + lead, ceiling))
    return sorted(waiting, key=lambda one: -one.promise) if promises else waiting


def _signs(passage: Passage, reading: Reading, elsewhere: bool, lang: Lang) -> tuple[float, float]:
    """What the reranker overlooks, and the most that the passage may score.

    `elsewhere` says that its document names the subject.
    """
    own = passage.lang or lang
    signs, ceiling = -_OTHER_LANGUAGE * (own != lang), math.inf
    if reading.asks.wanted == "definition":
        signs += _as_definition(passage, reading.asks.about)
    if reading.hints:
        signs += _HINTED * coverage(list(reading.hints), passage.headed, own)
    if reading.subject and reading.followup:
        missing = 1 - coverage(list(reading.subject), passage.headed, own)
        # Another language keeps a name, but not a common noun.
        excused = elsewhere or (own != lang and reading.followup.subject.islower())
        signs -= missing * (_SUBJECT_ELSEWHERE_IN_DOCUMENT if excused else _SUBJECT_ABSENT)
        if missing == 1 and not excused:
            ceiling = _RELEVANT_WITH_EVERY_WORD - 1
    return signs, ceiling


def _bar(query: str, best: Passage, lang: Lang) -> float:
    """The reranker overrates a passage that shares a few words with an unrelated question."""
    share = coverage(keywords(query, lang), best.headed, best.lang or lang)
    return _RELEVANT_WITH_EVERY_WORD + _FOR_MISSING_WORDS * (1 - share) if share else _RELEVANT


def _as_definition(passage: Passage, about: list[str]) -> float:
    blocks = (passage.text[start:end] for kind, start, end in passage.parts if kind == "text")
    return _DEVOTED * devotion(passage, about) + _DEFINES * any(defines(b, about) for b in blocks)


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
