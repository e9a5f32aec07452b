"""What tells whether the best candidate answers, or is only the closest thing."""

from renvoi._question.question import Term

from .features import Features
from .ranking import PaperRanking, Ranked

# Under this probability of being right, Renvoi declines. A wrong answer costs more than none.
MIN_CONFIDENCE = 0.5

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
)


def confidence_features(ranking: PaperRanking, best: Ranked) -> Features:
    """What is measured of the best candidate, against the question and against the others."""
    question, measures, candidate = ranking.question, ranking.measures, best.candidate
    telling = [term for term in question.terms if not (term.inherited or term.names_a_value)]
    missing = missing_terms(ranking, best)
    weights = dict(zip(question.terms, measures.weights, strict=True))
    nowhere = [term for term in missing if not weights[term]]
    is_translated = candidate.lang != question.lang
    is_plain = not (question.tells_a_story or is_translated)
    return {name: best.features.get(name, 0.0) for name in _KEPT_FEATURES} | {
        "constant": 1.0,
        "share": ranking.share(best),
        "log_odds": best.log_odds / 10,
        "missing_share": len(missing) / len(telling) if telling else 0.0,
        "missing_in_plain_question": is_plain and bool(missing),
        "missing_noun": is_plain and any(term.is_noun for term in missing),
        "missing_noun_in_story": not is_plain and any(term.is_noun for term in missing),
        "missing_notion": is_plain and any(term.synonyms for term in missing),
        "missing_last_term": bool(telling) and telling[-1] in missing and is_plain,
        "nowhere_share": len(nowhere) / len(telling) if telling else 0.0,
        "nowhere_noun": is_plain and any(term.is_noun for term in nowhere),
        "lacks_wanted_value": bool(question.wanted) and not measures.has_wanted_value(candidate),
        "lacks_likeliest_value": bool(question.wanted)
        and not measures.has_wanted_value(candidate, 1),
        "period_is_unconfirmed": bool(question.periods)
        and not (best.features["names_period"] or best.features["card_has_period"]),
        "is_translated": is_translated,
        "is_yes_or_no": question.is_yes_or_no,
        "is_follow_up": measures.asked.is_follow_up,
        "is_fragment": measures.asked.is_fragment,
        "few_terms": 1 / (1 + len(telling)),
    }


def missing_terms(ranking: PaperRanking, best: Ranked) -> list[Term]:
    """The question's own terms that neither a candidate's passage nor its card has."""
    matches = zip(ranking.question.terms, ranking.measures.matches(best.candidate), strict=True)
    return [
        term
        for term, match in matches
        if not (match.passage or term.inherited or term.names_a_value)
    ]
