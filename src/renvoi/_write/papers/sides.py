"""The other side of a comparison, or the paper that disagrees."""

from renvoi._papers.kinds import PERIODIC
from renvoi._search.papers.matching import SAME_WORD

from .choice import Choice
from .ranking import PaperRanking, Ranked

_MAX_SIDES = 4
_MAX_RIVAL_PAPERS = 3
_MAX_READ = 8
# In log-odds. The other side is worded otherwise, but two papers that disagree answer as well.
_MAX_SIDE_GAP = 8.0
_MAX_DISAGREEMENT_GAP = 1.5
_LIKENESS_WEIGHT = 1.5
_MIN_LIKENESS = 1.5


def other_sides(choice: Choice) -> list[Ranked]:
    """What a comparison sets beside the best candidate: what else it names, or its like."""
    sides = [choice.best]
    while len(sides) < _MAX_SIDES and (side := _closest(choice, _named(choice.ranking, sides))):
        sides.append(side)
    if len(sides) == 1 and (side := _closest(choice, _of_same_kind(choice))):
        sides.append(side)
    return sides[1:]


def disagreeing(choice: Choice) -> Ranked | None:
    """Another paper's different value for the very same thing, if neither is known to prevail."""
    ranking, best = choice.ranking, choice.best
    measures, own = ranking.measures, best.candidate
    if choice.succession != (best, None, None) or measures.asked.is_follow_up:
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


def _named(ranking: PaperRanking, sides: list[Ranked]) -> list[Ranked]:
    """The candidates that have a term of the question which no side has yet."""
    measures, shelf = ranking.measures, ranking.measures.shelf
    taken = [measures.matches(side.candidate) for side in sides]
    left = [
        (index, term)
        for index, term in enumerate(ranking.question.terms)
        if not term.names_a_value and not any(matches[index].passage for matches in taken)
    ]
    papers = [
        id
        for id in shelf.best_fitting(ranking.question, 2 * _MAX_SIDES)
        if any(
            shelf.names(id, term) == SAME_WORD and term.word in shelf.title_words(id)
            for _, term in left
        )
    ]
    if papers:
        return ranking.in_papers(papers[:_MAX_RIVAL_PAPERS])
    # Two rows of one table: « Compare les programmes laine et coton ».
    own = sides[0].candidate
    lacking = [
        index
        for index, _ in enumerate(ranking.question.terms)
        if not any(m[index].card for m in taken)
    ]
    return [
        entry
        for entry in ranking.every
        if entry.candidate.document == own.document
        and own.part.table is not None
        and entry.candidate.part.table == own.part.table
        and any(measures.matches(entry.candidate)[index].own == SAME_WORD for index in lacking)
    ]


def _of_same_kind(choice: Choice) -> list[Ranked]:
    ranking, own = choice.ranking, choice.best.candidate.document
    cards = ranking.measures.shelf.cards
    kinds = {cards[own].kind}
    if kinds <= {"contract", "quote"}:
        kinds = {"contract", "quote"}
    found = dict.fromkeys(entry.candidate.document for entry in ranking.every)
    papers = [id for id in found if cards[id].kind in kinds and _are_unrelated(ranking, own, id)]
    return ranking.in_papers(papers[:_MAX_RIVAL_PAPERS]) if papers else []


def _closest(choice: Choice, entries: list[Ranked]) -> Ranked | None:
    """The entry that answers best, and is most like the best candidate."""
    ranking, best = choice.ranking, choice.best
    read = ranking.read(entries[:_MAX_READ])
    read = [entry for entry in read if entry.log_odds >= best.log_odds - _MAX_SIDE_GAP]
    if ranking.question.wanted:
        read = [entry for entry in read if entry.features["has_wanted_value"]]

    def closeness(entry: Ranked) -> float:
        return entry.log_odds + _LIKENESS_WEIGHT * ranking.likeness(best.candidate, entry.candidate)

    return max(read, key=closeness, default=None)


def _are_unrelated(ranking: PaperRanking, first: str, second: str) -> bool:
    shelf = ranking.measures.shelf
    revisions = {shelf.revision(first, second), shelf.revision(second, first)}
    return first != second and revisions <= {None, "may_amend"}
