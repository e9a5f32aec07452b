"""What to quote for a candidate: itself, and only what changes its meaning."""

import re

from renvoi._text.sentences import leans_back
from renvoi._text.spelling import fold
from renvoi._write.quote.lists import items_after
from renvoi._write.quote.snippets import Snippet

from .candidates import Candidate
from .features import gives_a_ruling
from .ranking import PaperRanking, Ranked

_QUALIFIES = re.compile(
    r"(?:toutefois|cependant|neanmoins|en revanche|par exception|sauf|mais|a defaut|passe ce delai"
    r"|au-dela|ce delai|however|but|except|unless|otherwise|beyond|after that)\b"
)
_EXCLUDES = re.compile(r"\b(?:pas|non|exclu\w+|interdi\w+|not|prohibited|forbidden)\b")
_PROPOSAL = re.compile(
    r"\b(?:propose[esnt]*|suggere|souhaite(?:rait)?|envisagee?"
    r"|proposed|proposes|suggested|moved that)\b"
)
_DECISION = re.compile(
    r"\b(?:(?:adopt|approuv|rejet|refus|ajourn|ecart)ee?s?|rejette|pas retenue?"
    r"|carried|approved|rejected|defeated|turned down|deferred)\b"
)
_MAX_BEFORE_DECISION = 4
_SHORT_SENTENCE = 30
# A neighbour of the best is quoted with it if it has this share of its chance to be the answer.
_MIN_NEIGHBOUR_SHARE = 0.25


def snippets_for(entry: Ranked, ranking: PaperRanking) -> list[Snippet]:
    """The snippets that make an entry an answer, the most needed first."""
    candidate, question = entry.candidate, ranking.question
    snippet, lead_in = candidate.snippet, candidate.lead_in
    # An earlier mail is never quoted without its sender and the reply to it.
    context = [other for other in candidate.neighbours if other.kind == "context"]
    if candidate.items and not (question.wanted and snippet.kind == "heading"):
        return [snippet, *context, *candidate.items]
    if question.wants_list and (whole_list := _list_around(candidate)):
        return list(dict.fromkeys([snippet, *context, *whole_list]))
    needed = [candidate.quoted, *context]
    if lead_in and (not candidate.part.cells or _EXCLUDES.search(fold(lead_in.text))):
        needed.append(lead_in)
    # Under « Ne sont pas garantis », a line means the opposite of what it seems to.
    above = [other for other in candidate.neighbours if other.kind == "heading" and other < snippet]
    needed += [heading for heading in above[-1:] if _EXCLUDES.search(fold(heading.text))]
    if candidate.before and (leans_back(snippet.text) or len(snippet.text) < _SHORT_SENTENCE):
        needed.append(candidate.before)
    needed += [other for other in candidate.after[:1] if _QUALIFIES.match(fold(other.text))]
    if question.is_yes_or_no and not gives_a_ruling(snippet.text) and not lead_in:
        needed += [other for other in candidate.after if gives_a_ruling(other.text)][:1]
    needed += _decision_on(candidate)
    beside = [candidate.before, *candidate.after[:1]]
    needed += [
        other.candidate.snippet
        for other in ranking.best
        if other.candidate.document == candidate.document
        and other.candidate.snippet in beside
        and ranking.share(other) >= _MIN_NEIGHBOUR_SHARE * ranking.share(entry)
    ]
    return list(dict.fromkeys(needed))


def _decision_on(candidate: Candidate) -> list[Snippet]:
    """A proposal is not quoted without the vote, just after it, that settled it."""
    text, neighbours = fold(candidate.snippet.text), candidate.neighbours
    if not _PROPOSAL.search(text) or _DECISION.search(text):
        return []
    start = neighbours.index(candidate.snippet) + 1
    for other in neighbours[start : start + _MAX_BEFORE_DECISION]:
        if other.kind == "heading" or _PROPOSAL.search(fold(other.text)):
            break
        if _DECISION.search(fold(other.text)):
            return [other]
    return []


def _list_around(item: Candidate) -> list[Snippet]:
    """The whole list of an item, with the line that opens it."""
    if item.snippet.kind == "item" or item.lead_in:
        for opening in item.neighbours:
            if item.snippet in (items := items_after(opening, item.neighbours)):
                return [opening, *items]
    return []
