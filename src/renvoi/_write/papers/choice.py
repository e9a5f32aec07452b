"""Answer one question, or one part of it, from papers."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from .confidence import MIN_CONFIDENCE, confidence_features, is_of_period
from .in_force import Succession, value_in_force
from .ranking import PaperRanking, PaperTools, Ranked
from .thread import Asked
from .weights import probability

_MAX_GAP_FOR_CONSTRAINT = 3.0
_ENOUGH = 0.7

# What keeps the best candidate from answering.
Lack = Literal["period", "identifier", "confidence"]


@dataclass(frozen=True)
class Choice:
    """The `best` candidate of a ranking, the value in force, and the chance that it is right."""

    ranking: PaperRanking
    best: Ranked
    succession: Succession
    confidence: float
    lack: Lack | None

    @property
    def lead(self) -> Ranked:
        """What the answer opens with."""
        return self.succession.lead


def choose(asked: Asked, tools: PaperTools, today: date) -> Choice | None:
    """The best answer that papers have, however poor; None if they have no candidate."""
    gathered = tools.search.gather(asked.question, _papers_meant(asked, tools))
    ranking = PaperRanking(replace(asked, question=gathered.question), gathered, tools)
    ranking.read_shortlist()
    if not ranking.best:
        return None
    best = _best_of(ranking)
    confidence = probability(confidence_features(ranking, best), tools.weights.confidence)
    lack = "confidence" if best.features["has_a_later"] else lack_of(best, confidence)
    succession = Succession(best) if lack else value_in_force(ranking, best, tools.weights, today)
    return Choice(ranking, best, succession, confidence, lack)


def _best_of(ranking: PaperRanking) -> Ranked:
    """The first candidate or, if it breaks a constraint, one that says as much and does not."""
    first = ranking.best[0]
    if ranking.question.periods and not (is_of_period(first) or breaks_a_constraint(first)):
        # Rather than a quote's total for « net à payer en juillet », say which payslips there are.
        for entry in ranking.best:
            says_more = entry.features["terms_as_typed"] > first.features["terms_as_typed"]
            if says_more and entry.features["misses_period"]:
                return entry
    if breaks_a_constraint(first):
        for entry in ranking.best:
            is_close = entry.log_odds >= first.log_odds - _MAX_GAP_FOR_CONSTRAINT
            says_as_much = (
                entry.features["terms_in_card"] >= _ENOUGH * first.features["terms_in_card"]
            )
            if is_close and says_as_much and not breaks_a_constraint(entry):
                return entry
    return first


def breaks_a_constraint(entry: Ranked) -> bool:
    """Whether it is of another period or reference than was asked, or not of the latest paper."""
    return bool(lack_of(entry, 1.0) or entry.features["has_a_later"])


def lack_of(best: Ranked, confidence: float) -> Lack | None:
    """With no payslip for January, December's is not the answer, however well it matches."""
    if best.features["misses_identifier"]:
        return "identifier"
    if best.features["misses_period"]:
        return "period"
    return "confidence" if confidence < MIN_CONFIDENCE else None


def _papers_meant(asked: Asked, tools: PaperTools) -> list[str]:
    """The paper of the last answer and, for « l'autre » or a fragment, the closest of its kind."""
    shelf = tools.search.shelf
    if not asked.is_follow_up or asked.document is None or asked.document not in shelf.cards:
        return []
    kind = shelf.cards[asked.document].kind
    alike = [id for id, card in shelf.cards.items() if card.kind == kind and id != asked.document]
    fits = shelf.fits(asked.question)
    alike.sort(key=lambda id: -fits[id])
    return [asked.document, *alike[: 3 if asked.question.wants_other else 1]]
