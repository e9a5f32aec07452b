"""The research step: from a request to a finished report, which a turn then sends and stores."""

from dataclasses import replace

from renvoi._core.concurrency import Cancelled, Steps
from renvoi._core.drafts import Draft
from renvoi._core.events import ProgressEvent
from renvoi._core.timer import StepTimer
from renvoi._core.types import Notice
from renvoi._follow.step import InterpretedRequest
from renvoi._search.scope import SearchScope
from renvoi._search.step import SearchTools
from renvoi._text.language import Bilingual, Lang
from renvoi._write.quote.layout import join_drafts
from renvoi._write.select import Selection
from renvoi._write.step import WriteTools, write

from .findings import Finding, Section
from .layout import SourceList, lay_out, with_numbers
from .plan import make_plan
from .rounds import LookUp, Outcome, Rounds, early_notices_of, request_for

_IN_SECTION = Bilingual("« {title} ». ", '"{title}". ')


def research(
    request: InterpretedRequest,
    scope: SearchScope,
    look_up: LookUp,
    tools: SearchTools,
    write_tools: WriteTools | None,
) -> Steps[Selection]:
    """Return a report. The cancellation of `tools` cuts it short, and keeps what it had."""
    lang, timer = request.conversation.lang, tools.timer
    # A follow-up's subject may be private. The user then approves the whole query, once.
    if scope.web and not scope.web.sendable(request.interpretations):
        if scope.name == "web":
            return Selection("off_topic", "web", request.followup)
        scope = replace(scope, name="documents", web=None)

    yield timer.start("search")
    query = request.followup.query if request.followup else request.conversation.question
    inner_tools = replace(tools, timer=StepTimer())
    outcome = yield from Rounds(make_plan(query, lang), lang, scope, look_up, inner_tools).run()

    yield timer.start("write")
    notices = list(outcome.notices)
    if write_tools:
        write_tools = replace(write_tools, cancellation=tools.cancellation)
        notices += yield from _write_sections(outcome, scope, lang, write_tools)
    listed = SourceList()
    draft = lay_out(outcome, listed, lang)
    for section in outcome.sections:
        numbers = listed.numbers_for(section.prose) if section.prose else {}
        for repair in section.repairs:
            message = with_numbers(repair.message, numbers)
            notices.append(Notice(repair.code, _IN_SECTION(lang, title=section.title) + message))
    is_empty = not listed.sources
    return Selection(
        draft, scope.name, request.followup, listed.sources, notices, is_declined=is_empty
    )


def _write_sections(
    outcome: Outcome, scope: SearchScope, lang: Lang, tools: WriteTools
) -> Steps[list[Notice]]:
    """Give each section its prose. It keeps its quotes unless a sentence passes its check."""
    notices: list[Notice] = []
    found = sum(len(section.findings) for section in outcome.sections)
    for section in outcome.sections:
        if tools.cancellation.is_set or any(map(_is_failure, notices)):
            break
        if not section.findings or any(finding.is_computed for finding in section.findings):
            continue
        yield ProgressEvent("write", section.question, outcome.searches, found)
        quotes = _as_one_finding(section)
        selection = Selection(quotes.draft, scope.name, None, quotes.sources)
        steps = write(request_for(section.question, lang), selection, quotes.draft, tools)
        try:
            written = yield from early_notices_of(steps)
        except Cancelled:
            break
        repairs = [notice for notice in written.notices if notice.code.startswith("citation_")]
        notices += [notice for notice in written.notices if notice not in repairs]
        is_supported = any(sentence.verdict == "supported" for sentence in written.sentences)
        if is_supported and written.text != quotes.draft.text:
            section.prose = Finding(Draft(written.text, written.sentences), quotes.sources)
            section.repairs = repairs
    return notices


def _is_failure(notice: Notice) -> bool:
    """A model that fails would make each of the next sections wait as long."""
    return notice.code.startswith(("model_", "writer_")) and notice.code != "model_hosted"


def _as_one_finding(section: Section) -> Finding:
    sources = SourceList()
    draft = join_drafts([sources.adopt(finding) for finding in section.findings])
    return Finding(draft, sources.sources)
