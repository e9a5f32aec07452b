"""The other side of a comparison, or the paper that disagrees."""

from renvoi._papers.kinds import PERIODIC
from renvoi._question.parts import may_name_sides
from renvoi._question.question import Question
from renvoi._search.papers.matching import SAME_WORD
from renvoi._search.papers.shelf import Shelf
from renvoi._text.spelling import words, wordset

from .choice import Choice
from .in_force import Succession
from .ranking import PaperRanking, Ranked

MAX_SIDES = 4
_MAX_WORDS_BETWEEN = 5
_JOINTS = wordset("et ou vs versus que contre avec rapport and or than with against")
_MAX_RIVAL_PAPERS = 3
_MAX_READ = 10
# In log-odds. The other side is worded otherwise, but two papers that disagree answer as well.
_MAX_SIDE_GAP = 12.0
_MAX_DISAGREEMENT_GAP = 2.5
_LIKENESS_WEIGHT = 2.0
_MIN_LIKENESS = 1.3


def other_sides(choice: Choice) -> list[Ranked]:
    """What a comparison sets beside the best candidate: other rows, or another paper's."""
    sides = [choice.best]
    while len(sides) < MAX_SIDES and (row := closest(choice, _other_rows(choice.ranking, sides))):
        sides.append(row)
    if len(sides) == 1 and (side := closest(choice, _of_same_kind(choice))):
        sides.append(side)
    return sides[1:]


def named_sides(question: Question, shelf: Shelf) -> list[set[str]]:
    """The names of each paper that a question sets beside another: « Mutualis ou Préviane »."""
    if not may_name_sides(question.text):
        return []
    named = [
        set(shelf.own_names(id, question)) for id in shelf.best_fitting(question, 3 * MAX_SIDES)
    ]
    # A paper that names both, such as the minutes that chose between them, is neither side.
    sides = [
        names
        for names in named
        if names
        and not any(
            other
            and other < names
            and any(third and third.isdisjoint(other) and third < names for third in named)
            for other in named
        )
    ]
    shared = set.intersection(*sides) if sides else set()
    distinct: list[set[str]] = []
    for names in (names - shared for names in sides):
        if names and all(names.isdisjoint(other) for other in distinct):
            distinct.append(names)
    order = words(question.text)
    distinct.sort(key=lambda names: min(map(order.index, names & set(order)), default=0))
    return distinct if 1 < len(distinct) <= MAX_SIDES and _are_joined(distinct, order) else []


def _are_joined(sides: list[set[str]], order: list[str]) -> bool:
    """Whether « et », « ou » or « vs » stands between the last two names, and little else."""
    before, after = ([n for n, word in enumerate(order) if word in names] for names in sides[-2:])
    if not (before and after):
        return False
    between = order[max(before) + 1 : min(after)]
    return len(between) <= _MAX_WORDS_BETWEEN and not _JOINTS.isdisjoint(between)


def disagreeing(choice: Choice) -> Ranked | None:
    """Another paper's different value for the very same thing, if neither is known to prevail."""
    ranking, best = choice.ranking, choice.best
    measures, own = ranking.measures, best.candidate
    if choice.succession != Succession(best) or measures.asked.is_follow_up:
        return None
    if not (ranking.question.wanted and best.features["has_every_term"]):
        return None
    kind = next((kind for kind in ranking.question.wanted if own.values(kind)), None)
    for entry in ranking.best[1:]:
        other = entry.candidate
        if kind is None or entry.log_odds < best.log_odds - _MAX_DISAGREEMENT_GAP:
            break
        kinds = {measures.shelf.cards[each.document].kind for each in (own, other)}
        if (
            kinds.isdisjoint(PERIODIC)
            and _are_unrelated(ranking, own.document, other.document)
            and entry.features["has_every_term"]
            and other.values(kind)
            and other.values(kind).isdisjoint(own.values(kind))
            and ranking.likeness(own, other) >= _MIN_LIKENESS
        ):
            return entry
    return None


def _other_rows(ranking: PaperRanking, sides: list[Ranked]) -> list[Ranked]:
    """The rows of the same table that have a term which no side has: « laine » beside « coton »."""
    measures, own = ranking.measures, sides[0].candidate
    taken = [measures.matches(side.candidate) for side in sides]
    lacking = [
        n for n, matches in enumerate(zip(*taken, strict=True)) if not any(m.card for m in matches)
    ]
    return [
        entry
        for entry in ranking.every
        if own.part.table is not None
        and (entry.candidate.document, entry.candidate.part.table) == (own.document, own.part.table)
        and any(measures.matches(entry.candidate)[n].own == SAME_WORD for n in lacking)
    ]


def _of_same_kind(choice: Choice) -> list[Ranked]:
    ranking, own = choice.ranking, choice.best.candidate.document
    cards = ranking.measures.shelf.cards
    found = dict.fromkeys(entry.candidate.document for entry in ranking.every)
    papers = [id for id in found if _are_unrelated(ranking, own, id)]
    alike = [id for id in papers if cards[id].kind == cards[own].kind]
    # A policy in force is compared with an offer for another.
    if len(alike) < _MAX_RIVAL_PAPERS and cards[own].kind in ("contract", "quote"):
        alike += [id for id in papers if {cards[id].kind, cards[own].kind} == {"contract", "quote"}]
    papers = alike
    return ranking.in_papers(papers[:_MAX_RIVAL_PAPERS]) if papers else []


def closest(choice: Choice, entries: list[Ranked]) -> Ranked | None:
    """The entry that answers best, and is most like the best candidate."""
    ranking, best = choice.ranking, choice.best
    cards = ranking.measures.shelf.cards
    read = ranking.read(entries[:_MAX_READ])
    read = [entry for entry in read if entry.log_odds >= best.log_odds - _MAX_SIDE_GAP]
    if ranking.question.wanted:
        read = [entry for entry in read if entry.features["has_wanted_value"]]

    def closeness(entry: Ranked) -> float:
        is_like = cards[entry.candidate.document].kind == cards[best.candidate.document].kind
        likeness = ranking.likeness(best.candidate, entry.candidate) + is_like
        return entry.log_odds + _LIKENESS_WEIGHT * likeness

    return max(read, key=closeness, default=None)


def _are_unrelated(ranking: PaperRanking, first: str, second: str) -> bool:
    shelf = ranking.measures.shelf
    revisions = {shelf.revision(first, second), shelf.revision(second, first)}
    return first != second and revisions <= {None, "may_amend"}
