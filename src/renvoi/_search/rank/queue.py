"""The order in which the reranker reads passages, and the bonuses for what it overlooks."""

import math
from typing import NamedTuple

from renvoi._core.passage import Passage
from renvoi._follow.resolve.interpret import Interpretation
from renvoi._search.library import SearchResults
from renvoi._text.language import Lang
from renvoi._text.terms import coverage

from . import weights
from .definitions import defines, heading_match


class RerankItem(NamedTuple):
    """A passage that waits for the reranker, which reads `text`.

    A higher `priority` is read sooner. `score_bonus` is added to its score, which `ceiling` caps.
    """

    passage: Passage
    text: str
    priority: float
    score_bonus: float
    ceiling: float


def rerank_queue(
    interpretation: Interpretation, results: SearchResults, lang: Lang
) -> list[RerankItem]:
    """Return the search's results, highest priority first."""
    per_cosine = weights.SCORE_PER_COSINE
    if interpretation.followup:
        per_cosine = weights.SCORE_PER_COSINE_IN_FOLLOW_UP
    queue = []
    for position, passage in enumerate(results.passages):
        item = _item_for(passage, interpretation, results, lang)
        if results.hybrid_scores:
            behind = max(results.hybrid_scores) - results.hybrid_scores[position]
            priority = item.score_bonus - weights.PRIORITY_PER_COSINE * behind
            search_bonus = weights.FIRST_RESULT_BONUS - per_cosine * behind
        else:
            priority = 0
            search_bonus = weights.FIRST_RESULT_BONUS / (1 + position / 3)
        queue.append(item._replace(priority=priority, score_bonus=item.score_bonus + search_bonus))
    return sorted(queue, key=lambda item: -item.priority)


def prefix_subject(text: str, interpretation: Interpretation, lang: Lang) -> str:
    """Put a follow-up's subject before a text that does not name it.

    The reranker scores « Il mesure 67 m » low, though a reader knows what « il » is.
    """
    followup, subject = interpretation.followup, list(interpretation.subject)
    if followup and subject and coverage(subject, text, lang) < 1:
        return f"{followup.subject}. {text}"
    return text


def _item_for(
    passage: Passage, interpretation: Interpretation, results: SearchResults, lang: Lang
) -> RerankItem:
    passage_lang, text = passage.lang or lang, passage.headed
    if passage.document in results.subject_documents:
        text = prefix_subject(text, interpretation, passage_lang)
    bonus, ceiling = 0.0, math.inf
    if passage_lang != lang:
        bonus -= weights.OTHER_LANGUAGE_PENALTY
    if interpretation.question_type.wanted == "definition":
        bonus += _definition_bonus(passage, interpretation.question_type.about)
    if hints := list(interpretation.hints):
        bonus += weights.HINTS_BONUS * coverage(hints, passage.headed, passage_lang)
    if interpretation.subject and interpretation.followup:
        missing = 1 - coverage(list(interpretation.subject), text, passage_lang)
        # Another language keeps a name, but not a common noun.
        is_translated = passage_lang != lang and interpretation.followup.subject.islower()
        if is_translated or passage.document in results.on_subject:
            bonus -= missing * weights.SUBJECT_ELSEWHERE_IN_DOCUMENT_PENALTY
        else:
            bonus -= missing * weights.SUBJECT_ABSENT_PENALTY
            if missing == 1:
                ceiling = weights.MAX_SCORE_WITHOUT_SUBJECT
    return RerankItem(passage, text, 0, bonus, ceiling)


def _definition_bonus(passage: Passage, about: list[str]) -> float:
    bonus = weights.HEADING_MATCH_BONUS * heading_match(passage, about)
    paragraphs = (passage.text[p.start : p.end] for p in passage.parts if p.kind == "text")
    if any(defines(paragraph, about) for paragraph in paragraphs):
        bonus += weights.DEFINITION_BONUS
    return bonus
