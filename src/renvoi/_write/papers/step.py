"""The select step for papers: quotes with their sources, or what is missing."""

import math
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from renvoi._core.concurrency import Steps
from renvoi._core.passage import Passage
from renvoi._core.timer import StepTimer
from renvoi._core.types import FollowUp, Notice
from renvoi._follow.reminder import write_reminder
from renvoi._follow.step import InterpretedRequest
from renvoi._models.loader import Loader
from renvoi._models.scorers import Scorer, WordScorer
from renvoi._search.papers.search import PaperSearch
from renvoi._search.scope import SearchScope
from renvoi._search.sources import number_sources
from renvoi._search.step import embedder_for
from renvoi._text.terms import coverage, keywords
from renvoi._write.abstentions import AbstentionReason
from renvoi._write.select import MAX_CLOSEST, MAX_SOURCES, Selection

from .briefing import brief_in_doubt, brief_of, contenders
from .choice import Choice
from .compose import compose
from .confidence import share_found
from .parts import Part, answer_parts
from .ranking import LOGITS_PER_UNIT, PaperTools
from .relevance import answers_from_papers
from .thread import Asked, asked_in_thread
from .weights import fitted_weights
from .wording import what_is_missing

# In log-odds: a passage this far behind the best is not listed.
_MAX_LISTED_GAP = 4.0


@dataclass(frozen=True)
class FromPapers:
    """What papers have for a question.

    `confidence` is the chance that it is right, or 0 for an abstention. Of the best candidate,
    `share_found` is the share of the question's terms that it has, and `score` the reranker's
    logit.
    """

    selection: Selection
    notices: list[Notice]
    confidence: float = 0.0
    share_found: float = 0.0
    score: float = -math.inf


def select_from_papers(
    request: InterpretedRequest,
    search: PaperSearch,
    scope: SearchScope,
    reranker: Loader[Scorer],
    timer: StepTimer,
    *,
    for_model: bool,
) -> Steps[FromPapers]:
    """Answer each part of a request from the papers that `search` covers, or decline."""
    lang, today = request.conversation.lang, date.today()
    yield timer.start("search")
    search.embedder, notices = embedder_for(search.library, lang)
    asked = asked_in_thread(request, search, today)
    yield timer.start("rank")
    scorer, failures = reranker.get(lang)
    tools = PaperTools(search, scorer or WordScorer(), fitted_weights())
    parts = answer_parts(asked, tools, today)
    yield timer.start("write")
    choices = [part.choice for part in parts if part.choice]
    answered = [choice for choice in choices if not choice.lack]
    in_attachments = search.library is scope.attachments
    followup = _followup(request, asked, parts)
    if not any(map(_is_on_topic, choices)):
        return FromPapers(
            Selection(_reason(request, "off_topic"), "documents", followup), notices + failures
        )
    if answered:
        composed = compose(parts, lang, shortest=request.intent == "shorter")
        passages = list(dict.fromkeys(composed.passages + _closest(answered)))
        passages = passages[: max(len(composed.passages), MAX_SOURCES)]
        sources = number_sources(passages, scope, in_attachments=in_attachments)
        brief = brief_of(composed, answered, passages, lang) if for_model else None
        selection = Selection(composed.draft, "documents", followup, sources, brief=brief)
    else:
        is_asked = for_model and len(parts) == 1 and request.intent == "search"
        rivals = contenders(choices[0], tools.weights, today) if is_asked else []
        of_rivals = [entry.candidate.passage for entry in rivals]
        passages = list(dict.fromkeys(of_rivals + _closest(choices)))[:MAX_CLOSEST]
        selection = Selection(
            _reason(request, "not_stated"),
            "documents",
            followup,
            number_sources(passages, scope, in_attachments=in_attachments),
            missing=what_is_missing(choices[0], request.conversation.question, lang),
            brief=brief_in_doubt(choices[0], rivals, passages) if rivals else None,
        )
    test = partial(answers_from_papers, answered or choices, passages, tools)
    selection = replace(selection, answers_question=test)
    confidence = max((choice.confidence for choice in answered), default=0.0)
    first = (answered or choices)[0]
    score = first.best.features["reranker"] * LOGITS_PER_UNIT
    found = share_found(first.ranking, first.best)
    return FromPapers(selection, notices + failures, confidence, found, score)


def _reason(request: InterpretedRequest, reason: AbstentionReason) -> AbstentionReason:
    return "no_other_answer" if request.intent == "correction" else reason


def _is_on_topic(choice: Choice) -> bool:
    """Whether the best candidate is an answer, or at least worth showing as the closest."""
    features = choice.best.features
    return (
        choice.lack != "confidence"
        or bool(features["terms_in_passage"])
        or features["reranker"] > -0.6
    )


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
    """The subject to show is the one that was answered about: « Et la pompe ? » changes it."""
    followup, choice = request.followup, parts[0].choice
    conversation = request.conversation
    if choice is None or conversation.subject or request.intent != "search":
        return followup
    if not asked.is_follow_up:
        return None
    if followup is None:
        last = conversation.past[-1]
        reminder = write_reminder(None, last.question, last.sound, conversation.lang)
        followup = FollowUp(None, "", "", reminder)
    candidate = choice.best.candidate
    named = keywords(followup.subject, conversation.lang)
    is_there = named and coverage(named, candidate.passage.headed, candidate.lang) == 1
    if asked.new_subject:
        return replace(followup, subject=asked.new_subject, query=asked.question.text)
    if asked.is_fragment:
        followup = replace(followup, query=asked.question.text)
    if is_there or (choice.lack and named):
        return followup
    subject = asked.question.text if choice.lack else candidate.passage.label
    query = (
        asked.question.text
        if asked.is_fragment or choice.lack
        else f"{subject} : {conversation.question}"
    )
    return replace(followup, subject=subject, query=query)
