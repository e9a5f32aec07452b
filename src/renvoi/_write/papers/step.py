"""The select step for papers: quotes with their sources, or what is missing."""

from dataclasses import dataclass
from datetime import date

from renvoi._core.concurrency import Steps
from renvoi._core.passage import Passage
from renvoi._core.timer import StepTimer
from renvoi._core.types import FollowUp, Notice
from renvoi._follow.step import InterpretedRequest
from renvoi._models.loader import Loader
from renvoi._models.scorers import Scorer, WordScorer
from renvoi._search.papers.search import PaperSearch
from renvoi._search.scope import SearchScope
from renvoi._search.sources import number_sources
from renvoi._search.step import embedder_for
from renvoi._write.select import MAX_SOURCES, Selection

from .choice import Choice
from .compose import compose
from .parts import Part, answer_parts
from .ranking import PaperTools
from .thread import Asked, asked_in_thread
from .weights import fitted_weights
from .wording import what_is_missing

_MAX_CLOSEST = 3
# In log-odds: a passage this far behind the best is not listed.
_MAX_LISTED_GAP = 4.0


@dataclass(frozen=True)
class FromPapers:
    """What papers have for a question, and the chance that it is right."""

    selection: Selection
    confidence: float
    notices: list[Notice]


def select_from_papers(
    request: InterpretedRequest,
    search: PaperSearch,
    scope: SearchScope,
    reranker: Loader[Scorer],
    timer: StepTimer,
) -> Steps[FromPapers]:
    """Answer each part of a request from the papers that `search` covers, or decline."""
    lang, today = request.conversation.lang, date.today()
    yield timer.start("search")
    search.embedder, notices = embedder_for(search.library, lang)
    asked = asked_in_thread(request, search, today)
    yield timer.start("rank")
    scorer, failures = reranker.get(lang)
    parts = answer_parts(asked, PaperTools(search, scorer or WordScorer(), fitted_weights()), today)
    yield timer.start("write")
    choices = [part.choice for part in parts if part.choice]
    answered = [choice for choice in choices if not choice.lack]
    in_attachments = search.library is scope.attachments
    followup = _followup(request, asked, parts)
    if not choices:
        return FromPapers(Selection("off_topic", "documents", followup), 0.0, notices + failures)
    if answered:
        draft, quoted = compose(parts, lang, shortest=request.intent == "shorter")
        passages = list(dict.fromkeys(quoted + _closest(answered)))[: max(len(quoted), MAX_SOURCES)]
        sources = number_sources(passages, scope, in_attachments=in_attachments)
        selection = Selection(draft, "documents", followup, sources)
    else:
        sources = number_sources(
            _closest(choices)[:_MAX_CLOSEST], scope, in_attachments=in_attachments
        )
        missing = what_is_missing(choices[0], lang)
        selection = Selection("not_stated", "documents", followup, sources, missing=missing)
    confidence = max((choice.confidence for choice in answered), default=0.0)
    return FromPapers(selection, confidence, notices + failures)


def _closest(choices: list[Choice]) -> list[Passage]:
    """The passages of the best candidates."""
    entries = (
        entry
        for choice in choices
        for entry in choice.ranking.best
        if entry.log_odds >= choice.best.log_odds - _MAX_LISTED_GAP
    )
    return list(dict.fromkeys(entry.candidate.passage for entry in entries))


def _followup(request: InterpretedRequest, asked: Asked, parts: list[Part]) -> FollowUp | None:
    return request.followup
