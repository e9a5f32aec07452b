"""For a question whose answer changes with time, put recent pages first."""

import math
from dataclasses import replace
from datetime import date

from .._passage import Passage
from .ranking import Ranked, Ranking

RECENT_DAYS = 183
# In the reranker's logits: 2 at six months, 3 at a year, and the most from three and a half.
_PER_DOUBLING = 2.0
_MOST = 6.0
_SUPERSEDED_DAYS = 365


def days_since(day: str) -> int:
    return max(0, (date.today() - date.fromisoformat(day)).days)


def recent_first(ranking: Ranking) -> Ranking:
    """The newest page that answers loses nothing, so age alone never causes an abstention."""
    answering = [entry.passage for entry in ranking.ranked if entry.score >= ranking.bar]
    least = min((_handicap(one) for one in answering if one.kind == "web"), default=_MOST)
    ranked = [Ranked(one, score - max(0, _handicap(one) - least)) for one, score in ranking.ranked]
    ranked.sort(key=lambda entry: -entry.score)
    # Beside a recent answer, an old page would only contradict it.
    if answering and ranked[0].passage.date and (age := _age(ranked[0].passage)) <= RECENT_DAYS:
        ranked = [entry for entry in ranked if _age(entry.passage) <= age + _SUPERSEDED_DAYS]
    return replace(ranking, ranked=ranked)


def _age(passage: Passage) -> int:
    """The user's own documents are taken for current, and an undated page for barely recent."""
    if passage.kind == "document":
        return 0
    return days_since(passage.date) if passage.date else RECENT_DAYS


def _handicap(passage: Passage) -> float:
    return min(_MOST, _PER_DOUBLING * math.log2(1 + _age(passage) / RECENT_DAYS))
