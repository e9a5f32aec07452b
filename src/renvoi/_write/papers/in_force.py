"""Which of two values is in force: an amendment, a later edition or a correction overrides."""

import re
from datetime import date
from typing import NamedTuple

from renvoi._papers.changes import states_a_change, states_no_change
from renvoi._question.values import ValueKind
from renvoi._text.spelling import fold

from .candidates import Candidate
from .features import Features
from .ranking import PaperRanking, Ranked
from .weights import Weights, probability

_MIN_PROBABILITY = 0.5
_MAX_REVISERS = 5
_MAX_LATER_READ = 6
_MAX_REVISIONS = 3
_FIGURES: tuple[ValueKind, ...] = ("amount", "percent", "date", "time", "duration")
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
    while len(chain) <= _MAX_REVISIONS and (later := _successor(ranking, chain[-1], weights)):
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

    def promise(entry: Ranked) -> float:
        shared = own.intersection(entry.candidate.context.content_stems())
        is_sure = revisers[entry.candidate.document] != "may_amend"
        return entry.log_odds + min(len(shared), 4) + 2 * is_sure

    entries = ranking.in_papers(documents) if documents else []
    entries = [
        entry
        for entry in entries
        if entry.features["terms_in_passage"] or promise(entry) > entry.log_odds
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
    return {
        "constant": 1.0,
        "replaces": revision == "replaces",
        "amends": revision == "amends",
        "states_a_change": states_a_change(new.in_context),
        "states_no_change": states_no_change(new.snippet.text),
        "has_another_value": any(new.values(kind) - old.values(kind) for kind in kinds[:1]),
        "shared_words": min(shared, 5) / 5,
        "shared_share": shared / max(1, min(len(old_stems), len(new_stems))),
        "same_label": is_same_label,
        "other_label": has_labels and not is_same_label,
        "names_its_article": _names_its_article(new, old),
        "likeness": ranking.likeness(old, new),
        "behind": min(max(earlier.log_odds - later.log_odds, 0), 10) / 5,
        "terms_in_later": later.features["terms_in_context"],
        "terms_lost": max(
            0, earlier.features["terms_in_paragraph"] - later.features["terms_in_paragraph"]
        ),
    }


def _successor(ranking: PaperRanking, earlier: Ranked, weights: Weights) -> Ranked | None:
    pairs = [(earlier, later) for later in later_candidates(ranking, earlier)]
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
        return max(0, len(chain) - 2)
    else:
        day = today
    cards = [shelf.cards[entry.candidate.document] for entry in chain]
    started = [
        n for n, card in enumerate(cards) if (card.effective or card.since or "") <= str(day)
    ]
    return started[-1] if started else len(chain) - 1 if day == today else 0


def _names_its_article(later: Candidate, earlier: Candidate) -> bool:
    texts = (earlier.heading, earlier.passage.text[earlier.part.start : earlier.part.end])
    numbers = {found[1] for text in texts if (found := _NUMBERING.match(fold(text)))}
    return not numbers.isdisjoint(_ARTICLE.findall(fold(later.in_context)))
