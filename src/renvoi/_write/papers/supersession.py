"""What tells whether a later snippet gives a new value for what an earlier one says."""

import math
import re
from datetime import date

from renvoi._papers.changes import concerns_others, states_a_change, states_no_change
from renvoi._question.question import parse_question
from renvoi._question.values import ValueKind

from .candidates import Candidate
from .features import Features
from .ranking import PaperRanking, Ranked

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
_RHYTHMS = [
    re.compile(rf"\b(?:{rhythm})\b")
    for rhythm in (
        r"par mois|mensuel\w*|mensualite|chaque mois|monthly|(?:a|per|each) month",
        r"par an|annuel\w*|l annee|l an|yearly|annual|(?:a|per) year",
        r"horaire|de l heure|par heure|hourly|(?:an|per) hour",
        r"par jour|journalier\w*|daily|(?:a|per) day|par nuit|(?:a|per) night",
    )
]
_NO_QUANTITIES = ("code", "email", "person", "phone", "place")
# A rent of 890 € becomes 965 €, not 60 €; and a date moves by weeks.
_CLOSE_RATIO, _VERY_CLOSE_RATIO = 2.0, 1.25
_CLOSE_DAYS = 130


def supersession_features(ranking: PaperRanking, earlier: Ranked, later: Ranked) -> Features:
    """Measure a pair of snippets, which the models have read."""
    old, new, shelf = earlier.candidate, later.candidate, ranking.measures.shelf
    revision, kinds = shelf.revision(old.document, new.document), kinds_at_stake(ranking, old)
    old_stems, new_stems = set(old.context.content_stems()), set(new.context.content_stems())
    is_same_label = bool(old.label and new.label and old.label.words == new.label.words)
    rhythms = [{r for r in _RHYTHMS if r.search(" ".join(each.own.words))} for each in (old, new)]
    ratio = value_ratio(old, new, kinds)
    terms_lost = earlier.features["terms_in_paragraph"] - later.features["terms_in_paragraph"]
    return {
        "constant": 1.0,
        "replaces": revision == "replaces",
        "amends": revision == "amends",
        "shares_names": min(_shared_names(ranking, old, new), 3) / 3,
        "states_a_change": states_a_change(new.in_context),
        "states_no_change": states_no_change(new.snippet.text),
        "has_another_value": any(new.values(kind) - old.values(kind) for kind in kinds[:1]),
        "repeats_the_value": any(new.values(kind) & old.values(kind) for kind in kinds[:1]),
        "has_close_value": ratio <= _CLOSE_RATIO,
        "has_very_close_value": ratio <= _VERY_CLOSE_RATIO,
        "same_rhythm": bool(rhythms[0] & rhythms[1]),
        "other_rhythm": all(rhythms) and not rhythms[0] & rhythms[1],
        "shared_notions": min(_shared_notions(old, new), 3) / 3,
        "shared_share": len(old_stems & new_stems) / max(1, min(len(old_stems), len(new_stems))),
        "same_label": is_same_label,
        "other_label": bool(old.label and new.label) and not is_same_label,
        "is_closest_change": _is_closest_change(ranking, old, new, kinds),
        "is_closest_original": _is_closest_original(ranking, old, new, kinds),
        "is_best_fitting_value": _is_best_fitting_value(ranking, old, new, kinds),
        "opens_list": bool(new.items or old.items),
        "likeness": ranking.likeness(old, new),
        "behind": min(max(earlier.log_odds - later.log_odds, 0), 10) / 5,
        "later_cosine": later.features.get("cosine", 0.0),
        "later_reranker": later.features["reranker"],
        "terms_in_later": later.features["terms_in_context"],
        "terms_lost": max(0.0, terms_lost),
        "is_no_quantity": not kinds or kinds[0] in _NO_QUANTITIES,
        "change_is_expected": revision != "may_amend" and states_a_change(new.snippet.text),
        **_other_originals(ranking, old, new),
    }


def _other_originals(ranking: PaperRanking, old: Candidate, new: Candidate) -> Features:
    """Whether a later snippet is more about something else, anywhere in the library."""
    shelf, originals = ranking.measures.shelf, ranking.originals(new)
    first_papers = [found[0].document for found in originals if found]
    others = {passage.document for found in originals for passage in found} - {old.document}
    named = {*new.paragraph.words, *new.context.words}
    if shelf.cards[new.document].kind != "minutes":
        named.update(shelf.cards[new.document].names)
    own_names = shelf.rare_names(old.document) & named
    rival_names = max(
        (len(shelf.rare_names(id) & named - own_names) for id in others),
        default=0,
    )
    return {
        "is_never_its_original": not any(old.passage in found for found in originals),
        "is_in_its_original_paper": first_papers.count(old.document) / len(originals),
        "names_its_parties": min(len(own_names), 2) / 2,
        "names_other_parties": rival_names > len(own_names),
    }


def may_supersede(ranking: PaperRanking, old: Candidate, new: Candidate) -> bool:
    """A new rent for one tenant is no news of another's, however alike the two sentences are."""
    measures = ranking.measures
    revision = measures.shelf.revision(old.document, new.document)
    if revision is None or old.own.words == new.own.words or concerns_others(new.snippet.text):
        return False
    rows = zip(ranking.question.terms, measures.matches(old), measures.matches(new), strict=True)
    loses_a_name = any(
        term.word in measures.names and was.passage and not now.passage for term, was, now in rows
    )
    return revision != "may_amend" or not loses_a_name


def kinds_at_stake(ranking: PaperRanking, old: Candidate) -> list[ValueKind]:
    """The kinds of value that a snippet gives, of those that are wanted."""
    return [kind for kind in ranking.question.wanted or _FIGURES if old.values(kind)]


def value_ratio(old: Candidate, new: Candidate, kinds: list[ValueKind]) -> float:
    """How many times the one value is the other. Two dates within a season count as close."""
    if kinds and kinds[0] in _NO_QUANTITIES:
        return math.inf
    if kinds[:1] == ["date"] and old.periods and new.periods:
        gaps = [
            abs(
                (
                    before.first
                    - (after if after.has_year else after.in_year(before.first.year)).first
                ).days
            )
            for before in old.periods
            for after in new.periods
        ]
        return 1 + min((gap for gap in gaps if gap), default=365) / _CLOSE_DAYS
    figures = [_figures(each, kinds[0]) if kinds else [] for each in (old, new)]
    ratios = (max(a, b) / min(a, b) for a in figures[0] for b in figures[1] if a != b)
    return min(ratios, default=math.inf)


def _figures(candidate: Candidate, kind: ValueKind) -> list[float]:
    found = filter(None, map(_FIGURE.search, candidate.values(kind)))
    figures = (float(re.sub(r"\D", "", each[1]) + "." + (each[2] or "0")) for each in found)
    return [figure for figure in figures if figure]


def _shared_names(ranking: PaperRanking, old: Candidate, new: Candidate) -> int:
    """How many rare names of the earlier paper the later one has: its parties, but for the user."""
    shelf = ranking.measures.shelf
    later = {*shelf.cards[new.document].names, *new.whole.words}
    return len(shelf.rare_names(old.document) & later)


def _shared_notions(old: Candidate, new: Candidate) -> int:
    """How many words of the earlier snippet the later one has, be it in other words."""
    terms = parse_question(old.in_context, old.lang, date.today()).terms
    telling = (term for term in terms if term.word.isalpha() and not term.names_a_value)
    return sum(bool(new.context.match(term)) for term in telling)


def _peers(entries: list[Ranked], of: Candidate, kinds: list[ValueKind]) -> list[Candidate]:
    """The candidates of the same paper that give the same kind of value."""
    candidates = (entry.candidate for entry in entries if entry.candidate.document == of.document)
    return [each for each in candidates if not kinds or any(map(each.values, kinds))]


def _is_closest_change(
    ranking: PaperRanking, old: Candidate, new: Candidate, kinds: list[ValueKind]
) -> bool:
    """Whether nothing else in the later paper is closer in meaning to the earlier snippet."""
    own = ranking.likeness(old, new)
    return all(ranking.likeness(old, other) <= own for other in _peers(ranking.best, new, kinds))


def _is_closest_original(
    ranking: PaperRanking, old: Candidate, new: Candidate, kinds: list[ValueKind]
) -> bool:
    """Whether nothing else in the earlier paper shares more words with the later snippet."""
    stems = set(new.own.content_stems())

    def shared(candidate: Candidate) -> int:
        return len(stems.intersection(candidate.context.content_stems()))

    own = shared(old)
    return all(shared(other) <= own for other in _peers(ranking.every, old, kinds))


def _is_best_fitting_value(
    ranking: PaperRanking, old: Candidate, new: Candidate, kinds: list[ValueKind]
) -> bool:
    """Whether no other value of either paper is nearer to that of the other snippet."""
    own = value_ratio(old, new, kinds)
    ratios = [value_ratio(other, new, kinds) for other in _peers(ranking.every, old, kinds)]
    ratios += [value_ratio(old, other, kinds) for other in _peers(ranking.every, new, kinds)]
    return own <= min([_CLOSE_RATIO, *ratios])
