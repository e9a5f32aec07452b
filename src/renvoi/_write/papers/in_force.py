"""Which of several values is in force: an amendment, a later edition or a correction overrides."""

from datetime import date
from itertools import islice
from typing import NamedTuple

from renvoi._papers.changes import states_a_change
from renvoi._papers.dating import stated_start

from .ranking import PaperRanking, Ranked
from .supersession import kinds_at_stake, may_supersede, supersession_features, value_ratio
from .weights import Weights, probability

# An outdated value is the worst answer, and a later one comes with the earlier beside it.
_MIN_PROBABILITY = 0.35
# From here, a later value is worth showing, though it does not lead, if it has a word of
# the question.
_MIN_DOUBT = 0.14
# An earlier value that is wrong would only mislead.
_MIN_FOR_EARLIER = 0.5
_MAX_REVISERS = 7
_MAX_LATER_READ = 8
_MAX_EARLIER_TRIED = 3
_MAX_REVISIONS = 3


class Succession(NamedTuple):
    """The value that answers, and those around it in time.

    `earlier` is the one that it replaced, and `upcoming` one that will replace it. `doubtful` is a
    later one that may be about the same thing.
    """

    lead: Ranked
    earlier: Ranked | None = None
    upcoming: Ranked | None = None
    doubtful: Ranked | None = None


def value_in_force(
    ranking: PaperRanking, best: Ranked, weights: Weights, today: date
) -> Succession:
    """Start from the best candidate, and follow the papers that change it.

    A question on the past gets the value of that time, and so does one whose change is to come.
    """
    chain, doubtful = [best], None
    while len(chain) <= _MAX_REVISIONS:
        # A second change may be worded as the first value was, or as the first change was.
        pairs = [(each, later) for later in later_candidates(ranking, chain[-1]) for each in chain]
        chance, pair = _likeliest(ranking, pairs, weights)
        if pair is None or chance < _MIN_PROBABILITY:
            if pair and chance >= _MIN_DOUBT and not pair[1].features["has_no_term"]:
                doubtful = pair[1]
            break
        chain.append(pair[1])
    if earlier := _predecessor(ranking, best, weights):
        chain.insert(0, earlier)
    position = _position_asked(ranking, chain, today)
    if ranking.question.periods or ranking.question.wants_past:
        return Succession(chain[position])
    if position < len(chain) - 1:
        return Succession(chain[position], upcoming=chain[position + 1])
    return Succession(chain[position], chain[position - 1] if position else None, doubtful=doubtful)


def later_candidates(ranking: PaperRanking, earlier: Ranked) -> list[Ranked]:
    """The likeliest candidates of the papers that may revise that of an earlier one."""
    shelf, old = ranking.measures.shelf, earlier.candidate
    revisers, kinds = shelf.revisers(old.document), kinds_at_stake(ranking, old)
    found = {entry.candidate.document for entry in ranking.every}
    stems = set(old.context.content_stems())

    def paper_promise(id: str) -> tuple[bool, bool, bool, str]:
        card = shelf.cards[id]
        return revisers[id] != "may_amend", id in found, card.revises, card.since or ""

    def promise(entry: Ranked) -> float:
        new = entry.candidate
        signs = [
            revisers[new.document] != "may_amend",
            states_a_change(new.snippet.text),
            value_ratio(old, new, kinds) <= 2,
        ]
        shared = stems.intersection(new.context.content_stems())
        return entry.log_odds / 3 + 2 * sum(signs) + min(len(shared), 4)

    documents = sorted(revisers, key=paper_promise)[-_MAX_REVISERS:]
    entries = [
        entry
        for entry in (ranking.in_papers(documents) if documents else [])
        if may_supersede(ranking, old, entry.candidate)
        and (not kinds or kinds[0] == "place" or any(map(entry.candidate.values, kinds)))
    ]
    return ranking.read(sorted(entries, key=promise)[-_MAX_LATER_READ:])


def _predecessor(ranking: PaperRanking, later: Ranked, weights: Weights) -> Ranked | None:
    """What a later snippet changes, among the best matches in the papers that it revises."""
    revised = (e for e in ranking.best if may_supersede(ranking, e.candidate, later.candidate))
    pairs = [(earlier, later) for earlier in islice(revised, _MAX_EARLIER_TRIED)]
    chance, pair = _likeliest(ranking, pairs, weights)
    needed = _MIN_PROBABILITY if ranking.question.wants_past else _MIN_FOR_EARLIER
    return pair[0] if pair and chance >= needed else None


def _likeliest(
    ranking: PaperRanking, pairs: list[tuple[Ranked, Ranked]], weights: Weights
) -> tuple[float, tuple[Ranked, Ranked] | None]:
    best_chance, best_pair = 0.0, None
    for earlier, later in pairs:
        if may_supersede(ranking, earlier.candidate, later.candidate):
            features = supersession_features(ranking, earlier, later)
            if (chance := probability(features, weights.supersession)) > best_chance:
                best_chance, best_pair = chance, (earlier, later)
    return best_chance, best_pair


def _position_asked(ranking: PaperRanking, chain: list[Ranked], today: date) -> int:
    """Which of these values, oldest first, the question wants."""
    question, day = ranking.question, today
    if question.periods:
        for sign in () if question.is_before_period else ("names_period", "card_covers_period"):
            if of_period := [n for n, entry in enumerate(chain) if entry.features[sign]]:
                return of_period[-1]
        period = question.periods[-1]
        if question.is_before_period:
            day = date.fromordinal(period.first.toordinal() - 1)
        elif period.has_year:
            day = min(period.last, today)
    elif question.wants_past:
        return 0
    started = [n for n, entry in enumerate(chain) if _start_of(entry) <= day.isoformat()]
    if started:
        return started[-1]
    return len(chain) - 1 if day == today else 0


def _start_of(entry: Ranked) -> str:
    """The day from which a value applies. Minutes or a mail change several, each on its own day."""
    card = entry.candidate.passage.card
    if own := stated_start(entry.candidate.snippet.text):
        return own.isoformat()
    if card is None:
        return ""
    return (None if card.kind in ("mail", "minutes") else card.effective) or card.since or ""
