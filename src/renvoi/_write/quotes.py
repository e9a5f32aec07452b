"""Pick the few sentences that answer a question."""

from collections.abc import Collection

from .._follow.asks import Wanted
from .._rank.ranking import Ranked, Ranking, are_alike
from .._rank.scorers import Scorer
from .._text.language import Lang
from .._text.spelling import words
from .compose import fits
from .units import Unit, context_of, dangles, is_label, units_of
from .worth import Weighed, weigh

_PASSAGES_READ = 4
_MOST_PICKS = 3
# In the reranker's logits.
_NEARLY_AS_GOOD = 2.5
# In characters: an answer reads on past its best sentence until it is this long.
_ENOUGH = {"definition": 200, "account": 450, "figure": 100, "fact": 170}


def pick(
    ranking: Ranking,
    relevant: list[Ranked],
    scorer: Scorer,
    lang: Lang,
    *,
    said: Collection[str] = (),
    brief: bool = False,
) -> list[Unit]:
    """The units to quote, from passages numbered by rank, that are in no answer already `said`."""
    read = relevant if said else relevant[:_PASSAGES_READ]
    sources = [(entry, units_of(entry.passage, number)) for number, entry in enumerate(read, 1)]
    weighed = [
        one for one in weigh(ranking, sources, scorer, lang) if not _was_said(one.unit, said)
    ]
    if not weighed:
        return []
    best, *others = weighed
    chosen = _with_context([], best.unit, best.neighbours, said)
    if brief:
        return chosen
    wanted: Wanted = "account" if said else ranking.reading.asks.wanted
    # A thing has one definition, and a second would only repeat the first.
    for other in others[: 1 if wanted == "definition" else _MOST_PICKS - 1]:
        if other.worth >= best.worth - _NEARLY_AS_GOOD and not _repeats(other.unit, chosen):
            chosen = _with_context(chosen, other.unit, other.neighbours, said)
    return _continued(_bridged(chosen, best.neighbours, said), best, wanted, said)


def _was_said(unit: Unit, answers: Collection[str]) -> bool:
    line = " ".join(words(unit.text))
    return unit.kind != "term" and any(line in " ".join(words(answer)) for answer in answers)


def _repeats(unit: Unit, chosen: list[Unit]) -> bool:
    own = set(words(unit.text))
    return any(are_alike(own, set(words(other.text))) for other in chosen)


def _with_context(
    chosen: list[Unit], unit: Unit, units: list[Unit], said: Collection[str]
) -> list[Unit]:
    """Add a unit and as much of its context as fits. Only the first may go without any."""
    context = [other for other in context_of(unit, units) if not _was_said(other, said)]
    if chosen and not fits([*chosen, unit, *context[:1]]):
        return chosen
    chosen = [*chosen, unit]
    for other in context:
        if not fits([*chosen, other]):
            break
        chosen.append(other)
    return chosen


def _bridged(chosen: list[Unit], units: list[Unit], said: Collection[str]) -> list[Unit]:
    """Quote a sentence rather than skip it between two of its paragraph."""
    for before, unit, after in zip(units, units[1:], units[2:], strict=False):
        between = before in chosen and after in chosen and before.block == after.block
        if between and not _was_said(unit, said) and fits([*chosen, unit]):
            chosen = [*chosen, unit]
    return chosen


def _continued(
    chosen: list[Unit], best: Weighed, wanted: Wanted, said: Collection[str]
) -> list[Unit]:
    """Go on reading after the best sentence, while the answer is short."""
    units = best.neighbours
    for unit in units[units.index(best.unit) + 1 :]:
        # Another paragraph, row or item is on another point, which only an account wants.
        goes_on = unit.block == best.unit.block or (wanted == "account" and best.unit.kind != "row")
        stops = _was_said(unit, said) or dangles(unit, units) or is_label(unit)
        if stops or not goes_on or not fits(chosen, _ENOUGH[wanted]):
            break
        chosen = _with_context(chosen, unit, units, said)
        if unit not in chosen:
            break
    return chosen
