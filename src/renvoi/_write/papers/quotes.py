"""What to quote for a candidate: itself, and only what changes its meaning."""

import re

from renvoi._text.sentences import leans_back
from renvoi._text.spelling import fold
from renvoi._write.quote.lists import items_after
from renvoi._write.quote.snippets import Snippet

from .candidates import Candidate
from .ranking import PaperRanking, Ranked

_QUALIFIES = re.compile(
    r"(?:toutefois|cependant|neanmoins|en revanche|par exception|sauf|mais|a defaut|passe ce delai"
    r"|au-dela|ce delai|however|but|except|unless|otherwise|beyond|after that)\b"
)
_SHORT_SENTENCE = 30
# The chance of being the answer from which a neighbour of the best is quoted with it.
_MIN_NEIGHBOUR_SHARE = 0.12


def snippets_for(entry: Ranked, ranking: PaperRanking) -> list[Snippet]:
    """The snippets that make an entry an answer, the most needed first."""
    candidate = entry.candidate
    snippet, neighbours = candidate.snippet, candidate.neighbours
    # An earlier mail is never quoted without its sender and the reply to it.
    needed = [snippet, *(other for other in neighbours if other.kind == "context")]
    if candidate.items:
        return needed + candidate.items
    if candidate.lead_in:
        needed.append(candidate.lead_in)
    if ranking.question.wants_list and snippet.kind == "item":
        return needed + _list_around(candidate)
    if candidate.before and (leans_back(snippet.text) or len(snippet.text) < _SHORT_SENTENCE):
        needed.append(candidate.before)
    index = neighbours.index(snippet)
    for following in neighbours[index + 1 : index + 2]:
        if following.block == snippet.block and _QUALIFIES.match(fold(following.text)):
            needed.append(following)
    for other in ranking.best:
        is_beside = other.candidate.snippet in neighbours[max(0, index - 1) : index + 2]
        is_prose = other.candidate.snippet.block == snippet.block
        is_same_passage = other.candidate.passage is candidate.passage
        if (
            is_same_passage
            and is_beside
            and is_prose
            and ranking.share(other) >= _MIN_NEIGHBOUR_SHARE
        ):
            needed.append(other.candidate.snippet)
    return list(dict.fromkeys(needed))


def _list_around(item: Candidate) -> list[Snippet]:
    """The whole list of an item, unless its items are paragraphs that each stand alone."""
    for opening in item.neighbours:
        items = items_after(opening, item.neighbours)
        if item.snippet in items and (item.lead_in or len(items) == len({i.block for i in items})):
            return [opening, *items]
    return []
