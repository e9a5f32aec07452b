"""Pick the few sentences that answer a question."""

import re
from collections.abc import Collection

from .._rank.ranking import Ranked, are_alike
from .._rank.scorers import Scorer
from .._text.spelling import fold, words
from .compose import fits
from .units import Unit, context_of, is_lead_in, units_of

_PASSAGES_READ = 4
_MOST_PICKS = 4
# In the reranker's logits.
_PASSAGE_SHARE = 0.5
_NEARLY_AS_GOOD = 2.0
_OPENING_BONUS = 0.7

# Questions that one sentence seldom settles.
_OPEN_QUESTION = re.compile(
    r"\b(?:raconte|explique|decri|presente|parle.moi|pourquoi|comment(?! s.appel)|resume|tell me"
    r"|explain|describe|why|how (?:do|does|can|to|is|are|should))"
)


def pick(
    query: str,
    ranked: list[Ranked],
    scorer: Scorer,
    *,
    said: Collection[str] = (),
    brief: bool = False,
) -> list[Unit]:
    """The units to quote, from passages numbered by rank, that are in no answer already `said`."""
    by_source = {
        number: units_of(entry.passage, number)
        for number, entry in enumerate(ranked[: None if said else _PASSAGES_READ], 1)
    }
    scored = _scored(query, ranked, by_source, scorer)
    scored = [(score, unit) for score, unit in scored if not _was_said(unit, said)]
    chosen: list[Unit] = []
    for score, unit in scored[: 1 if brief else _MOST_PICKS]:
        if score < scored[0][0] - _NEARLY_AS_GOOD:
            break
        if not _repeats(unit, chosen):
            chosen = _with_context(chosen, unit, by_source[unit.source])
    if chosen and not brief and _OPEN_QUESTION.search(fold(query)):
        chosen = _continued(chosen, by_source[chosen[0].source], said)
    return chosen


def _scored(
    query: str, ranked: list[Ranked], by_source: dict[int, list[Unit]], scorer: Scorer
) -> list[tuple[float, Unit]]:
    pairs = [(unit, units) for units in by_source.values() for unit in units if unit.kind != "term"]
    # A lead-in with nothing after it says nothing.
    pairs = [pair for pair in pairs if not _dangles(*pair)] or pairs
    scores = scorer.score(query, [_as_read(*pair) for pair in pairs])
    scored = []
    for (unit, units), score in zip(pairs, scores, strict=True):
        opens = unit == next(other for other in units if other.kind != "term")
        blended = (1 - _PASSAGE_SHARE) * score + _PASSAGE_SHARE * ranked[unit.source - 1].score
        scored.append((blended + _OPENING_BONUS * opens, unit))
    return sorted(scored, key=lambda pair: -pair[0])


def _was_said(unit: Unit, answers: Collection[str]) -> bool:
    line = " ".join(words(unit.text))
    return any(line in " ".join(words(answer)) for answer in answers)


def _dangles(unit: Unit, units: list[Unit]) -> bool:
    return unit == units[-1] and unit.text.endswith(":")


def _as_read(unit: Unit, units: list[Unit]) -> str:
    """A unit with what a reader of the page would know on reaching it."""
    label = units[0].text if units[0].kind == "term" else unit.passage.heading.rpartition(" › ")[2]
    following = units[units.index(unit) + 1 :][:1] if is_lead_in(unit) else []
    return " ".join([f"{label}.", unit.text, *(other.text[:200] for other in following)])


def _repeats(unit: Unit, chosen: list[Unit]) -> bool:
    own = set(words(unit.text))
    return any(other != unit and are_alike(own, set(words(other.text))) for other in chosen)


def _with_context(chosen: list[Unit], unit: Unit, units: list[Unit]) -> list[Unit]:
    """Add a unit and as much of its context as fits. Only the first may go without any."""
    context = context_of(unit, units)
    if chosen and not fits([*chosen, unit, *context[:1]]):
        return chosen
    chosen = [*chosen, unit]
    for other in context:
        if not fits([*chosen, other]):
            break
        chosen.append(other)
    return chosen


def _continued(chosen: list[Unit], units: list[Unit], said: Collection[str]) -> list[Unit]:
    """Go on reading after the best sentence, while there is room."""
    for unit in units[units.index(chosen[0]) + 1 :][:3]:
        if _was_said(unit, said) or _dangles(unit, units):
            break
        chosen = _with_context(chosen, unit, units)
        if unit not in chosen:
            break
    return chosen
