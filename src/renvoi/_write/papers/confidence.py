"""What tells whether the best candidate answers, or is only the closest thing."""

from renvoi._papers.changes import states_a_change
from renvoi._question.question import Term

from .features import Features
from .ranking import PaperRanking, Ranked

# Under this probability of being right, Renvoi declines. A wrong answer costs twice what a right
# one gains, and an abstention still shows the closest passages.
MIN_CONFIDENCE = 0.67

_LASTING_KINDS = ("amendment", "contract", "rules")
_KEPT_FEATURES = (
    "reranker",
    "cosine",
    "terms_in_context",
    "terms_in_card",
    "terms_beyond_card",
    "has_every_term",
    "has_no_term",
    "missing_name",
    "whole_label",
    "is_in_ledger",
    "is_heading",
    "list_is_wanted",
    "rules_on_it",
    "is_not_the_latest",
    "is_main_value",
    "common_terms_in_context",
    "has_only_names",
    "label_is_asked",
    "terms_in_a_row",
    "is_periodic_unasked",
    "fragment_terms_in_context",
    "fragment_same_label",
    "fragment_was_said",
    "follow_up_terms_in_context",
    "follow_up_terms_in_passage",
    "follow_up_was_said",
    "follow_up_same_paper",
    "follow_up_beside_last",
    "is_the_other",
)


def confidence_features(ranking: PaperRanking, best: Ranked) -> Features:
    """What is measured of the best candidate, against the question and against the others."""
    question, measures, candidate = ranking.question, ranking.measures, best.candidate
    telling = [term for term in question.terms if term.is_telling]
    missing = missing_terms(ranking, best)
    weights = dict(zip(question.terms, measures.weights, strict=True))
    nowhere = [term for term in missing if not weights[term]]
    matches = dict(zip(question.terms, measures.matches(candidate), strict=True))
    unsaid = [term for term in telling if not matches[term].card]
    is_translated = candidate.lang != question.lang
    is_plain = not (question.tells_a_story or is_translated)
    is_formal = is_plain and not question.speaks_of_oneself
    # Two quotes that both answer leave no doubt that there is an answer.
    rivals_aside = [entry for entry in ranking.best if _is_same_answer(entry, best)]
    # An amendment is no rival of the clause that it changes.
    versions = [entry for entry in rivals_aside if _are_versions(entry, best, ranking)]
    passages = [entry.candidate.passage for entry in (best, *versions)]
    return {name: best.features.get(name, 0.0) for name in _KEPT_FEATURES} | {
        "constant": 1.0,
        "share": sum(map(ranking.share, rivals_aside)),
        "passage_share": sum(
            ranking.share(e) for e in ranking.best if e.candidate.passage in passages
        ),
        "log_odds": best.log_odds / 10,
        "missing_share": 1 - share_found(ranking, best),
        "few_papers": 1 / len(measures.shelf.cards),
        "missing_in_formal_question": is_formal and bool(missing),
        "unsaid_in_formal_question": is_formal and bool(unsaid),
        "missing_in_plain_question": is_plain and bool(missing),
        "missing_noun": is_plain and any(term.is_noun for term in missing),
        "missing_noun_in_story": not is_plain and any(term.is_noun for term in missing),
        "missing_notion": is_plain and any(term.synonyms for term in missing),
        "missing_last_term": bool(telling) and telling[-1] in missing and is_plain,
        "nowhere_share": len(nowhere) / len(telling) if telling else 0.0,
        "nowhere_noun": is_plain and any(term.is_noun for term in nowhere),
        "lacks_wanted_value": bool(question.wanted) and not measures.has_wanted_value(candidate),
        "lacks_likeliest_value": bool(question.wanted)
        and not measures.has_likeliest_value(candidate),
        "lacks_contact": question.wanted[:1] in (("phone",), ("email",))
        and not measures.has_wanted_value(candidate),
        "missing_in_snippet": is_plain and bool(unsaid),
        "missing_noun_in_snippet": any(term.is_noun for term in unsaid),
        "missing_first_term": is_plain and bool(telling) and telling[0] in unsaid,
        "period_is_unconfirmed": bool(question.periods) and not _holds_in_period(best, ranking),
        "is_translated": is_translated,
        "is_yes_or_no": question.is_yes_or_no,
        "is_follow_up": measures.asked.is_follow_up,
        "is_fragment": measures.asked.is_fragment,
        "missing_among_few_papers": len(missing) / max(1, len(telling)) / len(measures.shelf.cards),
        "few_terms": 1 / (1 + len(telling)),
    }


def is_of_period(entry: Ranked) -> bool:
    """Whether an entry names the period that is asked for, or its paper is of that period."""
    return bool(entry.features["names_period"] or entry.features["card_has_period"])


def _holds_in_period(entry: Ranked, ranking: PaperRanking) -> bool:
    """Whether it is of the period asked for, or a term of a contract that had begun by then."""
    if is_of_period(entry):
        return True
    card = ranking.measures.shelf.cards[entry.candidate.document]
    period = ranking.question.periods[-1]
    if not (card.kind in _LASTING_KINDS and card.since and period.has_year):
        return False
    if card.revises and states_a_change(entry.candidate.snippet.text):
        # The value of that time is then found by following the changes.
        return True
    return card.since <= period.last.isoformat() and not entry.candidate.periods


def _are_versions(first: Ranked, second: Ranked, ranking: PaperRanking) -> bool:
    """Whether the paper of one of two entries surely revises that of the other."""
    shelf, papers = ranking.measures.shelf, (first.candidate.document, second.candidate.document)
    revisions = {shelf.revision(*papers), shelf.revision(*reversed(papers))}
    return papers[0] != papers[1] and not revisions.isdisjoint(("amends", "replaces"))


def _is_same_answer(entry: Ranked, best: Ranked) -> bool:
    """Whether an entry is the best one, or its counterpart in another paper."""
    own, other = best.candidate, entry.candidate
    if own.document == other.document:
        return own is other
    return bool(entry.features["has_every_term"] and best.features["has_every_term"])


def share_found(ranking: PaperRanking, best: Ranked) -> float:
    """Of the question's own terms, the share that a candidate's passage or its card has."""
    telling = sum(term.is_telling for term in ranking.question.terms)
    return 1 - len(missing_terms(ranking, best)) / telling if telling else 1.0


def missing_terms(ranking: PaperRanking, best: Ranked) -> list[Term]:
    """The question's own terms that neither a candidate's passage nor its card has."""
    matches = zip(ranking.question.terms, ranking.measures.matches(best.candidate), strict=True)
    return [term for term, match in matches if term.is_telling and not match.passage]
