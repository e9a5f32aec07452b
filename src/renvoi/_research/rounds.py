"""The searches of a report, in rounds, until nothing is left to ask or the budget is spent."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol, TypeVar

from renvoi._check.cited import mark_cited
from renvoi._core.concurrency import Cancelled, Steps
from renvoi._core.drafts import Draft
from renvoi._core.events import ProgressEvent
from renvoi._core.types import Notice
from renvoi._follow.conversation import Conversation
from renvoi._follow.step import InterpretedRequest, follow
from renvoi._search.papers.search import PaperSearch
from renvoi._search.scope import SearchScope
from renvoi._search.sources import number_sources
from renvoi._search.step import SearchTools, search
from renvoi._text.language import Lang
from renvoi._text.spelling import words
from renvoi._text.terms import keywords
from renvoi._web.errors import WebError
from renvoi._write.computed import select_computed
from renvoi._write.select import Selection

from .findings import Finding, Section
from .leads import is_paper, leads_among, leads_in_papers
from .plan import Plan

MAX_SEARCHES = 18
MAX_WEB_SEARCHES = 8
MAX_SECONDS = 120
_MAX_SECTIONS = 10
_PASSAGES_FOR_LEADS = 60
# A finding must bring this share of quotes that the report does not have yet.
_MIN_NEW_SHARE = 0.5

_Result = TypeVar("_Result")
Ending = Literal["done", "budget", "stopped", "web_failed"]


class LookUp(Protocol):
    """The function that answers one question, as an ordinary turn does."""

    def __call__(
        self,
        request: InterpretedRequest,
        scope: SearchScope,
        tools: SearchTools,
        *,
        for_model: bool,
    ) -> Steps[tuple[Selection, list[Notice]]]: ...


@dataclass(frozen=True)
class Outcome:
    """What the rounds found, how many searches they made, and why they ended."""

    sections: list[Section]
    searches: int
    ending: Ending
    notices: list[Notice]


class _OverBudgetError(Exception):
    """Ends the rounds."""


def request_for(question: str, lang: Lang, quoted: Sequence[str] = ()) -> InterpretedRequest:
    """Return a sub-question as a request that stands alone, and avoids the passages `quoted`."""
    request = follow(Conversation(question, lang, [], [], None))
    first = replace(request.interpretations[0], rejected_answers=tuple(quoted))
    return replace(request, intent="search", interpretations=[first])


def early_notices_of(steps: Steps[_Result]) -> Steps[_Result]:
    """Run a step, and pass on its notices alone: they name who is about to receive something."""
    while True:
        try:
            event = next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result
        if event.kind == "notice":
            yield event


class Rounds:
    """One report's searches. Setting the cancellation of `tools` ends them, and loses nothing."""

    def __init__(
        self, plan: Plan, lang: Lang, scope: SearchScope, look_up: LookUp, tools: SearchTools
    ) -> None:
        self._plan, self._lang, self._scope = plan, lang, scope
        self._look_up, self._tools = look_up, tools
        self._sections = [Section(point.title, point.question) for point in plan.points]
        self._notices: list[Notice] = []
        self._searches = self._web_searches = 0
        self._deadline = time.monotonic() + MAX_SECONDS
        self._paper_search = PaperSearch(scope.attachments or scope.library)
        self._papers = set(self._paper_search.shelf.cards)

    def run(self) -> Steps[Outcome]:
        """Ask each point, try again for the missing ones, seek second sources, follow leads."""
        ending: Ending = "done"
        try:
            for section in self._sections:
                yield from self._ask(section, section.question, self._scope)
            for section in self._in_state("not_found"):
                yield from self._try_again(section)
            for section in self._in_state("found"):
                yield from self._seek_second_source(section)
            yield from self._follow_leads()
        except _OverBudgetError:
            ending = "budget"
        except Cancelled:
            ending = "stopped"
        except WebError as error:
            if not (self._in_state("found") and self._scope.web):
                raise
            self._scope.web.note_failure(error)
            ending = "web_failed"
        return Outcome(self._sections, self._searches, ending, self._notices)

    def _in_state(self, state: str) -> list[Section]:
        return [section for section in self._sections if section.state == state]

    def _findings(self) -> list[Finding]:
        return [finding for section in self._sections for finding in section.findings]

    def _try_again(self, section: Section) -> Steps[None]:
        """Ask a point without its subject, in the documents that are known to be about it."""
        sources = [source for finding in self._findings() for source in finding.sources]
        documents = [source.document for source in sources if source.document]
        if self._plan.subject and section.title != self._plan.subject:
            if documents and self._papers.isdisjoint(documents):
                yield from self._ask(section, section.title, self._only_in(documents))
        elif (bare := " ".join(keywords(section.question, self._lang))) != section.question:
            yield from self._ask(section, bare, self._scope)

    def _seek_second_source(self, section: Section) -> Steps[None]:
        """Papers get none: the next best is last month's payslip, or the rent before it rose."""
        findings = section.findings
        if not (self._cites_a_paper(findings) or any(each.is_computed for each in findings)):
            quoted = [finding.draft.text for finding in findings]
            yield from self._ask(section, section.question, self._scope, quoted)

    def _follow_leads(self) -> Steps[None]:
        subject = self._plan.subject
        # Whoever lists their points has said what they want.
        if len(self._plan.points) > 1 or not keywords(subject, self._lang):
            return
        yield self._begin(subject, self._scope)
        steps = search(
            request_for(subject, self._lang), self._scope, self._tools, _PASSAGES_FOR_LEADS
        )
        found = yield from early_notices_of(steps)
        leads = []
        if self._scope.name != "web":
            leads += leads_in_papers(self._paper_search, subject, self._lang)
        if found.ranking.relevant(1) or self._findings():
            passages = [entry.passage for entry in found.ranking.ranked]
            leads += leads_among(passages, subject, self._lang)
        for title, passage in leads:
            if any(section.title == title for section in self._sections[1:]):
                continue
            if len(self._in_state("found")) >= _MAX_SECTIONS:
                raise _OverBudgetError
            question = title if title == passage.title else f"{subject} : {title}"
            if is_paper(passage) and title != passage.title:
                # The capital of a heading would make it a name.
                question = f"{subject} : {title[:1].lower()}{title[1:]}"
            if passage.kind == "web" and self._scope.web:
                self._scope.web.allow(title)
                scope = self._scope
            elif is_paper(passage) or found.in_attachments:
                scope = self._only_in(self._scope.library.within)
            else:
                scope = self._only_in([passage.document])
            [lead] = number_sources([passage], self._scope, in_attachments=found.in_attachments)
            self._sections.append(Section(title, question, lead))
            yield from self._ask(self._sections[-1], question, scope)

    def _only_in(self, documents: Sequence[str] | None) -> SearchScope:
        """A scope with no web in it, for a question that holds words of private documents."""
        library = replace(self._scope.library, within=documents)
        return SearchScope("documents", library, attachments=self._scope.attachments)

    def _begin(self, question: str, scope: SearchScope) -> ProgressEvent:
        """Count a search against the budget, and return its event."""
        if self._tools.cancellation.is_set:
            raise Cancelled
        is_web_spent = scope.web and self._web_searches >= MAX_WEB_SEARCHES
        if self._searches >= MAX_SEARCHES or is_web_spent or time.monotonic() > self._deadline:
            raise _OverBudgetError
        self._searches += 1
        if scope.web:
            self._web_searches += 1
        return ProgressEvent("search", question, self._searches, len(self._findings()))

    def _ask(
        self, section: Section, question: str, scope: SearchScope, quoted: Sequence[str] = ()
    ) -> Steps[None]:
        yield self._begin(question, scope)
        request = request_for(question, self._lang, quoted)
        selection = None if section.lead or quoted else select_computed(request, scope)
        if selection is None:
            steps = self._look_up(request, scope, self._tools, for_model=False)
            selection, notices = yield from early_notices_of(steps)
            self._notices += notices
        if isinstance(selection.content, Draft) and not selection.is_declined:
            marked = mark_cited(selection.sources, selection.content.sentences)
            finding = Finding(selection.content, [source for source in marked if source.cited])
            if finding.sources:
                section.findings += self._worth_keeping(finding, section)
        section.state = "found" if section.findings else "not_found"

    def _worth_keeping(self, finding: Finding, section: Section) -> list[Finding]:
        """A point gets its first answer whole. Anything else must say something new."""
        parts = finding.by_source()
        if not (section.lead or section.findings):
            return parts
        if not section.lead and self._cites_a_paper([finding]):
            return []
        known = {quote for other in self._findings() for quote in other.quotes}
        new = [
            part
            for part in parts
            if len(part.quotes - known) > _MIN_NEW_SHARE * len(part.quotes)
            and not _is_a_heading(part)
        ]
        # Past its best passage, a second search strays from the point.
        return new if section.lead else new[:1]

    def _cites_a_paper(self, findings: Sequence[Finding]) -> bool:
        sources = (source for finding in findings for source in finding.sources)
        return any(source.document in self._papers for source in sources)


def _is_a_heading(finding: Finding) -> bool:
    headings = " ".join(words(" ".join(source.section for source in finding.sources)))
    return all(quote in headings for quote in finding.quotes)
