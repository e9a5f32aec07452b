"""One turn, from a question to its answer.

    follow   `_follow`   what is asked, and about what, given the thread
    route    `.route`    small talk, a rework of the last answer, a report, or a search
    search   `_search`   passages from attachments, the library or the web (see `.look_up`)
    select   `_write`    the sources and their best sentences, or a reason to abstain
    write    `_write`    those quotes, or a model's text with each sentence checked by `_check`

A step that takes time is a generator: it yields events, and returns a value.
"""

from dataclasses import dataclass, replace
from functools import partial

from renvoi._check.cited import mark_cited
from renvoi._core.concurrency import Cancellation, Steps
from renvoi._core.drafts import Draft, own_words
from renvoi._core.events import EARLY_NOTICES, FollowUpEvent, NoticeEvent, SourcesEvent
from renvoi._core.timer import StepTimer
from renvoi._core.types import Answer, Notice
from renvoi._follow.conversation import Conversation
from renvoi._follow.step import InterpretedRequest, follow
from renvoi._research.step import research
from renvoi._search.scope import SearchScope
from renvoi._search.sources import notices_on_sources
from renvoi._search.step import SearchTools
from renvoi._store.notices_shown import NoticesShown
from renvoi._write import messages, select
from renvoi._write.abstentions import abstention_text
from renvoi._write.computed import select_computed
from renvoi._write.step import WriteTools, Written, is_for_model, write

from .look_up import look_up
from .route import Abstain, Report, Rework, Route, Search, SmallTalk, route
from .services import Services


@dataclass(frozen=True)
class TurnOptions:
    """How one turn runs. `strict` leaves out the sentences of a model that fail their check."""

    strict: bool
    scope_hints: messages.ScopeHints
    cancellation: Cancellation
    # Only a research report has one. Setting it ends the report with what it had.
    research_stop: Cancellation | None = None


def answer_turn(
    conversation: Conversation, scope: SearchScope, services: Services, options: TurnOptions
) -> Steps[Answer]:
    """Yield the events of a turn, and return its answer. The caller stores it."""
    timer = StepTimer()
    yield timer.start("follow")
    request = follow(conversation)
    chosen_route = route(request, scope)
    notices = _opening_notices(request, chosen_route, scope, has_model=bool(services.llm))
    is_research = bool(options.research_stop) and _may_research(request, chosen_route)
    report = None
    if isinstance(chosen_route, Report) and not is_research:
        # Imported here, as an ordinary question must not pay for it.
        from renvoi._reports.step import select_report

        report = yield from select_report(chosen_route.asked, request, scope, timer)

    search_notices: list[Notice] = []
    if report:
        selection, request = report, replace(request, intent="overview")
    elif options.research_stop and is_research:
        tools = SearchTools(services.reranker, timer, options.research_stop, announce=True)
        write_tools = _write_tools(scope, services, options)
        selection = yield from research(request, scope, look_up, tools, write_tools)
    else:
        if request.intent == "overview" and isinstance(chosen_route, Search | Report):
            request = replace(request, intent="search")
        tools = SearchTools(services.reranker, timer, options.cancellation, announce=True)
        selection, search_notices = yield from _select(
            request, chosen_route, scope, tools, services
        )

    if selection.followup:
        yield FollowUpEvent(selection.followup)
    is_written = is_for_model(selection, services.llm) and not is_research
    if selection.sources:
        yield SourcesEvent(selection.sources, quote=_best_quote(selection) if is_written else "")
    draft = _draft_of(selection, conversation, scope, services, options)
    write_tools = _write_tools(scope, services, options) if is_written else None
    written = yield from write(request, selection, draft, write_tools)

    answer = _assemble(conversation, scope, selection, written, search_notices, notices)
    for notice in answer.notices:
        if notice.code not in EARLY_NOTICES:
            yield NoticeEvent(notice)
    return replace(answer, timings=timer.stop(written.checking_seconds))


def _may_research(request: InterpretedRequest, chosen_route: Route) -> bool:
    """Thanks, « plus court » and a summary are answered as usual, even if research is on."""
    if isinstance(chosen_route, Report):
        return request.intent == "search"
    return isinstance(chosen_route, Search)


def _select(
    request: InterpretedRequest,
    chosen_route: Route,
    scope: SearchScope,
    tools: SearchTools,
    services: Services,
) -> Steps[tuple[select.Selection, list[Notice]]]:
    """Return what an ordinary answer is made of, and the notices of its search."""
    proposer = None
    if services.llm and services.llm is services.writer:
        # Imported here, as a quoted answer must not load the model's client.
        from .writer import propose

        proposer = partial(propose, services.writer, request.conversation.lang, tools.cancellation)
    if selection := select_computed(request, scope, proposer):
        yield tools.timer.start("write")
        return selection, []
    match chosen_route:
        case Abstain(reason):
            return select.Selection(reason, scope.name, request.followup), []
        case SmallTalk():
            yield tools.timer.start("write")
            return select.select_small_talk(request, scope), []
        case Rework(last):
            yield tools.timer.start("write")
            return select.select_last_answer(request, last, scope), []
    return (yield from look_up(request, scope, tools, for_model=bool(services.llm)))


def _best_quote(selection: select.Selection) -> str:
    """Return the quotes of the first paragraph of the answer that no model would write."""
    if not (isinstance(selection.content, Draft) and selection.brief):
        return ""
    text, sentences = selection.content
    first = [each for each in sentences if "\n\n" not in text[: each.start]]
    return " ".join(citation.quote for sentence in first for citation in sentence.citations)


def _opening_notices(
    request: InterpretedRequest, chosen_route: Route, scope: SearchScope, *, has_model: bool
) -> list[Notice]:
    """Return what is known to be missing before the turn searches."""
    codes: list[messages.NoticeCode] = []
    if scope.web_refused:
        codes.append("web_unavailable")
    if request.intent == "rewrite" and not has_model:
        codes.append("needs_model")
    reads_library = isinstance(chosen_route, Report | Search) and scope.name != "web"
    if reads_library and scope.library.is_incomplete():
        codes.append("indexing_incomplete")
    return [messages.notice(code, request.conversation.lang) for code in codes]


def _draft_of(
    selection: select.Selection,
    conversation: Conversation,
    scope: SearchScope,
    services: Services,
    options: TurnOptions,
) -> Draft:
    """Return the answer that needs no model: the quotes, or the words of an abstention."""
    if isinstance(selection.content, Draft):
        return selection.content
    text = abstention_text(
        selection.content,
        selection.scope,
        scope,
        conversation.lang,
        options.scope_hints,
        services.web_recipients,
        selection.missing,
    )
    return own_words(text, conversation.lang)


def _write_tools(
    scope: SearchScope,
    services: Services,
    options: TurnOptions,
) -> WriteTools | None:
    if services.llm is None:
        return None
    # Imported here, as a quoted answer must not load the checker.
    from .claim_search import known_papers

    return WriteTools(
        model=services.llm,
        checker=services.checker,
        reranker=services.reranker,
        notices_shown=NoticesShown(services.store, scope.library.owner),
        cancellation=options.cancellation,
        strict=options.strict,
        papers_of=partial(known_papers, scope.library),
    )


def _assemble(
    conversation: Conversation,
    scope: SearchScope,
    selection: select.Selection,
    written: Written,
    search_notices: list[Notice],
    opening_notices: list[Notice],
) -> Answer:
    sources = mark_cited(selection.sources, written.sentences)
    notices = search_notices + notices_on_sources(sources, scope, conversation.lang)
    notices += opening_notices + selection.notices + written.notices
    return Answer(
        thread=None,
        question=conversation.question,
        lang=conversation.lang,
        scope=selection.scope,
        text=written.text,
        abstained=written.declined
        or selection.is_declined
        or not (isinstance(selection.content, Draft) or written.is_by_model),
        followup=selection.followup,
        sentences=written.sentences,
        sources=sources,
        notices=list(dict.fromkeys(notices)),
        timings={},
        withheld_query=scope.web.withheld_query if scope.web else None,
        usage=written.usage,
    )
