"""Which of two values is in force: an amendment, a later edition or a correction overrides."""

import re
from datetime import date
from typing import NamedTuple

from renvoi._papers.changes import states_a_change, states_no_change
from renvoi._papers.dating import stated_start
from renvoi._papers.kinds import PERIODIC
from renvoi._question.question import parse_question
from renvoi._question.values import ValueKind
from renvoi._search.papers.shelf import Shelf
from renvoi._text.spelling import fold

from .candidates import Candidate
from .features import Features
from .ranking import PaperRanking, Ranked
from .weights import Weights, probability

# An outdated value is the worst answer, and a later one comes with the earlier beside it.
_MIN_PROBABILITY = 0.35
_MAX_RATIO = 2.0
_MAX_REVISERS = 7
_MAX_LATER_READ = 8
_MAX_REVISIONS = 3
_FIGURES: tuple[ValueKind, ...] = (
    "amount",
    "percent",
    "phone",
    "date",
    "time",
    "duration",
    "number",
)
_FIGURE = re.compile(r"(\d+(?:[ ,.]\d{3})*)(?:[.,](\d\d?)\b)?")
_ARTICLE = re.compile(r"\b(?:article|clause|section|paragraphe) (\d+(?:\.\d+)?)")
_NUMBERING = re.compile(r"(?:article |clause )?(\d+(?:\.\d+)?)\b")


class Succession(NamedTuple):
    """The value that answers, with the one that it replaced, or the one that replaces it."""

    lead: Ranked
    earlier: Ranked | None = None
    later: Ranked | None = None


def value_in_force(
    ranking: PaperRanking, best: Ranked, weights: Weights, today: date
) -> Succession:
    """Start from the best candidate, and follow the papers that change it.

    A question on the past gets the value of that time, and so does one whose change is to come.
    """
    chain = [best]
    while len(chain) <= _MAX_REVISIONS and (later := _successor(ranking, chain, weights)):
        chain.append(later)
    if earlier := _predecessor(ranking, best, weights):
        chain.insert(0, earlier)
    position = _position_asked(ranking, chain, today)
    if position is None:
        return Succession(best)
    if position < len(chain) - 1:
        is_upcoming = not (ranking.question.periods or ranking.question.wants_past)
        return Succession(chain[position], later=chain[position + 1] if is_upcoming else None)
    return Succession(chain[position], earlier=chain[position - 1] if position else None)


def later_candidates(ranking: PaperRanking, earlier: Ranked) -> list[Ranked]:
    """The likeliest candidates of the papers that may revise that of an earlier one."""
    shelf = ranking.measures.shelf
    revisers = shelf.revisers(earlier.candidate.document)
    found = {entry.candidate.document for entry in ranking.every}
    documents = sorted(
        revisers,
        key=lambda id: (revisers[id] != "may_amend", id in found, shelf.cards[id].since or ""),
    )[-_MAX_REVISERS:]
    own = set(earlier.candidate.context.content_stems())
    kinds = [kind for kind in ranking.question.wanted if earlier.candidate.values(kind)]

    def promise(entry: Ranked) -> float:
        shared = own.intersection(entry.candidate.context.content_stems())
        is_sure = revisers[entry.candidate.document] != "may_amend"
        changes = states_a_change(entry.candidate.snippet.text)
        is_close = _has_close_value(earlier.candidate, entry.candidate, kinds or list(_FIGURES[:1]))
        return entry.log_odds / 3 + 2 * is_close + min(len(shared), 4) + 2 * is_sure + 2 * changes

    entries = [
        entry
        for entry in (ranking.in_papers(documents) if documents else [])
        if not kinds or any(map(entry.candidate.values, kinds))
    ]
    return ranking.read(sorted(entries, key=promise)[-_MAX_LATER_READ:])


def supersession_features(ranking: PaperRanking, earlier: Ranked, later: Ranked) -> Features:
    """What tells whether a later snippet gives a new value for what an earlier one says."""
    old, new = earlier.candidate, later.candidate
    revision = ranking.measures.shelf.revision(old.document, new.document)
    kinds = [kind for kind in ranking.question.wanted or _FIGURES if old.values(kind)]
    old_stems, new_stems = set(old.context.content_stems()), set(new.context.content_stems())
    shared = len(old_stems & new_stems)
    has_labels = bool(old.label and new.label)
    is_same_label = bool(old.label and new.label and old.label.words == new.label.words)
    changes = [
        entry.candidate
        for entry in ranking.best
        if entry.candidate.document == new.document and any(map(entry.candidate.values, kinds))
    ]
    is_closest = new is max(changes, key=lambda each: ranking.likeness(old, each), default=None)
    return {
        "constant": 1.0,
        "replaces": revision == "replaces",
        "later_revises": ranking.measures.shelf.cards[new.document].revises,
        "amends": revision == "amends",
        "states_a_change": states_a_change(new.in_context),
        "states_no_change": states_no_change(new.snippet.text),
        "has_another_value": any(new.values(kind) - old.values(kind) for kind in kinds[:1]),
        "has_close_value": _has_close_value(old, new, kinds),
        "shared_notions": min(_shared_notions(old, new), 3) / 3,
        "is_closest_change": is_closest,
        "is_closest_original": _is_closest_original(ranking, old, new, kinds),
        "behind": min(max(earlier.log_odds - later.log_odds, 0), 10) / 5,
        "loses_a_name": _loses_a_name(ranking, old, new),
        "shares_names": min(_shared_names(ranking, old, new), 3) / 3,
        "earlier_is_periodic": ranking.measures.shelf.cards[old.document].kind in PERIODIC,
        "opens_list": bool(new.items or old.items),
        "later_cosine": later.features.get("cosine", 0.0),
        "later_reranker": later.features["reranker"],
        "shared_words": min(shared, 5) / 5,
        "shared_share": shared / max(1, min(len(old_stems), len(new_stems))),
        "same_label": is_same_label,
        "other_label": has_labels and not is_same_label,
        "names_its_article": _names_its_article(new, old),
        "likeness": ranking.likeness(old, new),
        "terms_in_later": later.features["terms_in_context"],
        "terms_lost": max(
            0, earlier.features["terms_in_paragraph"] - later.features["terms_in_paragraph"]
        ),
    }


def _successor(ranking: PaperRanking, chain: list[Ranked], weights: Weights) -> Ranked | None:
    """A second change may be worded as the first value was, or as the first change was."""
    shelf, laters = ranking.measures.shelf, later_candidates(ranking, chain[-1])
    pairs = [
        (earlier, later)
        for earlier in chain
        for later in laters
        if shelf.revision(earlier.candidate.document, later.candidate.document)
    ]
    pair = _likeliest(ranking, pairs, weights)
    return pair[1] if pair else None


def _predecessor(ranking: PaperRanking, later: Ranked, weights: Weights) -> Ranked | None:
    """Only the best match counts: a paper that is quoted as the earlier one must be right too."""
    shelf, document = ranking.measures.shelf, later.candidate.document
    revised = [
        entry
        for entry in ranking.best
        if entry.candidate.document != document
        and shelf.revision(entry.candidate.document, document)
    ]
    pair = _likeliest(ranking, [(earlier, later) for earlier in revised[:1]], weights)
    return pair[0] if pair else None


def _likeliest(
    ranking: PaperRanking, pairs: list[tuple[Ranked, Ranked]], weights: Weights
) -> tuple[Ranked, Ranked] | None:
    chances = [
        probability(supersession_features(ranking, *pair), weights.supersession)
        if pair[0].candidate.own.words != pair[1].candidate.own.words
        else 0.0
        for pair in pairs
    ]
    if max(chances, default=0.0) < _MIN_PROBABILITY:
        return None
    return pairs[chances.index(max(chances))]


def _position_asked(ranking: PaperRanking, chain: list[Ranked], today: date) -> int | None:
    """Which of these values, oldest first, the question wants; None if the best match decides."""
    question, shelf = ranking.question, ranking.measures.shelf
    if question.periods:
        if any(entry.features["names_period"] for entry in chain):
            return None
        period = question.periods[-1]
        day = min(period.last, today) if period.has_year else today
    elif question.wants_past:
        return 0
    else:
        day = today
    started = [n for n, entry in enumerate(chain) if _start_of(entry.candidate, shelf) <= str(day)]
    return started[-1] if started else len(chain) - 1 if day == today else 0


def _start_of(candidate: Candidate, shelf: Shelf) -> str:
    """The day from which a value applies. Minutes or a mail change several, each on its own day."""
    card = shelf.cards[candidate.document]
    if own := stated_start(candidate.snippet.text):
        return own.isoformat()
    return (None if card.kind in ("mail", "minutes") else card.effective) or card.since or ""


def _loses_a_name(ranking: PaperRanking, old: Candidate, new: Candidate) -> bool:
    """Whether the question names somebody whom only the earlier paper knows."""
    measures = ranking.measures
    rows = zip(ranking.question.terms, measures.matches(old), measures.matches(new), strict=True)
    return any(
        term.word in measures.names and was.passage and not now.passage for term, was, now in rows
    )


def _shared_names(ranking: PaperRanking, old: Candidate, new: Candidate) -> int:
    """How many rare names of the earlier paper the later one has: its parties, but for the user."""
    shelf = ranking.measures.shelf
    later = {*shelf.cards[new.document].names, *new.whole.words}
    return sum(shelf.is_rare(name) for name in shelf.cards[old.document].names if name in later)


def _is_closest_original(
    ranking: PaperRanking, old: Candidate, new: Candidate, kinds: list[ValueKind]
) -> bool:
    """Whether nothing else in the earlier paper shares more words with the later snippet."""
    stems = set(new.own.content_stems())

    def shared(candidate: Candidate) -> int:
        return len(stems.intersection(candidate.context.content_stems()))

    others = (
        entry.candidate for entry in ranking.every if entry.candidate.document == old.document
    )
    own = shared(old)
    return not any(shared(other) > own for other in others if any(map(other.values, kinds)))


def _has_close_value(old: Candidate, new: Candidate, kinds: list[ValueKind]) -> bool:
    """A rent of 890 € becomes 965 €, not 60 €; and a date moves by weeks."""
    for kind in kinds[:1]:
        if kind == "date" and old.periods and new.periods:
            days = [
                abs(a.first - b.first.replace(year=a.first.year, day=min(b.first.day, 28))).days
                for a in old.periods
                for b in new.periods
            ]
            return any(count < 90 for count in days)
        figures = [_figures(each.values(kind)) for each in (old, new)]
        return any(
            1 < max(before, after) / min(before, after) <= _MAX_RATIO
            for before in figures[0]
            for after in figures[1]
        )
    return False


def _figures(values: set[str]) -> list[float]:
    """The whole part and the cents of each value, whichever way it is written."""
    found = (_FIGURE.search(value) for value in values)
    figures = (float(re.sub(r"\D", "", each[1]) + "." + (each[2] or "0")) for each in found if each)
    return [figure for figure in figures if figure]


def _shared_notions(old: Candidate, new: Candidate) -> int:
    """How many words of the earlier snippet the later one has, be it in other words."""
    terms = parse_question(old.in_context, old.lang, date.today()).terms
    return sum(
        bool(new.context.match(term))
        for term in terms
        if term.word.isalpha() and not term.names_a_value
    )


def _names_its_article(later: Candidate, earlier: Candidate) -> bool:
    texts = (earlier.heading, earlier.passage.text[earlier.part.start : earlier.part.end])
    numbers = {found[1] for text in texts if (found := _NUMBERING.match(fold(text)))}
    return not numbers.isdisjoint(_ARTICLE.findall(fold(later.in_context)))
