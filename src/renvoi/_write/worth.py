"""How well each unit of the best passages answers a question."""

import re
from typing import NamedTuple

from .._follow.asks import Asks
from .._passage import SECTION_SEPARATOR
from .._rank.definitions import defines, devotion
from .._rank.ranking import Ranked, Ranking
from .._rank.scorers import Scorer
from .._text.language import Lang
from .._text.terms import held, keywords
from .units import SHORT_SENTENCE, Unit, dangles, is_label, is_lead_in, is_title

# All but the share are in the reranker's logits.
_PASSAGE_SHARE = 0.5
_OPENS_PASSAGE = 0.7
_OPENS_DEFINITION = 2.0
_DEFINES = 1.0
_HOLDS_THE_WORDS = 1.0
_ROW_HOLDS_THE_WORDS = 6.0
_HOLDS_A_FIGURE = 1.0
_LABEL = 2.5

_FIGURE = re.compile(
    r"\d|\b(?:deux|trois|quatre|cinq|six|sept|huit|neuf|dix|douze|quinze|vingt|trente|cent|mille"
    r"|two|three|four|five|seven|eight|nine|ten|twelve|twenty|hundred|thousand)\b",
    re.IGNORECASE,
)


class Weighed(NamedTuple):
    """`words` are those of the query that the unit holds."""

    worth: float
    unit: Unit
    neighbours: list[Unit]
    words: frozenset[str]


def weigh(
    ranking: Ranking, sources: list[tuple[Ranked, list[Unit]]], scorer: Scorer, lang: Lang
) -> list[Weighed]:
    """The units that can be an answer, best first."""
    every = [(entry, unit, units) for entry, units in sources for unit in units]
    quotable = [one for one in every if _says_something(*one[1:])] or every
    scores = scorer.score(ranking.query, [_as_read(unit, units) for _, unit, units in quotable])
    sought, asks = keywords(ranking.query, lang), ranking.reading.asks
    weighed = []
    for (entry, unit, units), score in zip(quotable, scores, strict=True):
        blended = (1 - _PASSAGE_SHARE) * score + _PASSAGE_SHARE * entry.score
        words = _words_held(unit, units, sought, lang)
        worth = blended + _signs(unit, units, asks, len(words) / len(sought))
        weighed.append(Weighed(worth, unit, units, words))
    return sorted(weighed, key=lambda one: -one.worth)


def _says_something(unit: Unit, units: list[Unit]) -> bool:
    return unit.kind != "term" and not is_title(unit, units) and not dangles(unit, units)


def _as_read(unit: Unit, units: list[Unit]) -> str:
    """A unit with what a reader of the page would know on reaching it."""
    index = units.index(unit)
    heading = unit.passage.heading.rpartition(SECTION_SEPARATOR)[2]
    label = units[0].text if units[0].kind == "term" else heading
    title = [other.text for other in units[:index][-1:] if is_label(other)]
    following = [other.text[:200] for other in units[index + 1 :][:1] if is_lead_in(unit)]
    return " ".join([*(f"{name}." for name in (label, *title)), unit.text, *following])


def _words_held(unit: Unit, units: list[Unit], sought: list[str], lang: Lang) -> frozenset[str]:
    named = f"{units[0].text if units[0].kind == 'term' else ''} {unit.text}"
    return frozenset(held(sought, named, unit.passage.lang or lang))


def _signs(unit: Unit, units: list[Unit], asks: Asks, share_held: float) -> float:
    """What the reranker overlooks in a single sentence."""
    prose = [other for other in units if other.kind == "text" and not is_label(other)]
    opens = unit == next((other for other in prose if len(other.text) > SHORT_SENTENCE), None)
    worth = _OPENS_PASSAGE * opens - _LABEL * bool(prose and is_label(unit))
    if unit.kind == "row":
        return worth + _ROW_HOLDS_THE_WORDS * share_held
    if asks.wanted == "definition":
        worth += _OPENS_DEFINITION * opens * devotion(unit.passage, asks.about)
        return worth + _DEFINES * defines(unit.text, asks.about)
    worth += _HOLDS_THE_WORDS * share_held
    return worth + _HOLDS_A_FIGURE * bool(asks.wanted == "figure" and _FIGURE.search(unit.text))
