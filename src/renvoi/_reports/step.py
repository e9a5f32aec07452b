"""The report step: find the documents that a request means, and write what it asks about them."""

import re
from dataclasses import dataclass, replace
from datetime import date

from renvoi._core.concurrency import Steps
from renvoi._core.drafts import Draft
from renvoi._core.timer import StepTimer
from renvoi._core.types import Notice
from renvoi._follow.step import InterpretedRequest
from renvoi._search.scope import SearchScope
from renvoi._search.sources import number_sources
from renvoi._text.language import Bilingual
from renvoi._write import messages
from renvoi._write.select import Selection

from . import targets
from .amendments import Amendments
from .changes import write_amendments, write_versions
from .collection import Collection, Paper
from .comparison import write_comparison
from .deadlines import window_of, write_deadlines
from .differences import share_in_common
from .listing import write_listing
from .overview import Overview, section_of
from .page import Page
from .request import ReportRequest
from .statements import Statement

# Two documents that share this much of their sentences are versions of one text.
_MIN_IN_COMMON = 0.5
_NO_POINT = Bilingual("Ce résumé n'a pas de point {number}.", "That summary has no point {number}.")


@dataclass(frozen=True)
class _FinalSelection(Selection):
    """A report that is shown as it is, even with a language model."""

    @property
    def may_be_reworded(self) -> bool:
        """Never: a model would lose a table's form, or give an outdated value as current."""
        return False


def current_day() -> date:
    """The day from which deadlines are listed, and on which terms are in force."""
    return date.today()


def select_report(
    asked: ReportRequest, request: InterpretedRequest, scope: SearchScope, timer: StepTimer
) -> Steps[Selection | None]:
    """The report, or None if the request names no document here and is better searched for."""
    library, lang = scope.attachments or scope.library, request.conversation.lang
    report = _Report(asked, request, Collection(library, lang, current_day()))
    if not report.write():
        return None
    yield timer.start("write")
    page = report.page
    sources = number_sources(page.passages, scope, in_attachments=bool(scope.attachments))
    followup = None
    if request.followup and (asked.short or asked.point):
        followup = request.followup
    elif request.followup and report.subject:
        followup = replace(request.followup, subject=report.subject.document.title)
    selection = Selection if report.may_be_prose else _FinalSelection
    return selection(
        page.draft(), "documents", followup, sources, report.notices, is_declined=not sources
    )


class _Report:
    """One report as it is written. `subject` is the document that « ce document » stood for."""

    def __init__(
        self, asked: ReportRequest, request: InterpretedRequest, collection: Collection
    ) -> None:
        self._asked, self._request, self._collection = asked, request, collection
        self._last = request.conversation.last_answer
        self.page = Page(request.conversation.lang)
        self.notices: list[Notice] = []
        self.subject: Paper | None = None
        self.may_be_prose = False

    def write(self) -> bool:
        """Write it, and return whether the documents had what it takes."""
        if not self._collection.papers:
            return False
        match self._asked.kind:
            case "summary":
                return self._detail(self._asked.point) if self._asked.point else self._summary()
            case "deadlines":
                return self._deadlines()
            case "listing":
                return write_listing(self.page, self._collection, self._asked)
            case "changes":
                return self._changes()
            case "comparison":
                return self._comparison()

    def _summary(self) -> bool:
        asked, collection = self._asked, self._collection
        overview = Overview(collection, self.page)
        papers = collection.in_folder(asked.target)
        is_plural = bool(papers) or targets.names_several(asked.target)
        if not papers and collection.names_nothing(asked.target):
            wording = asked.target or self._request.conversation.question
            papers = targets.unnamed_papers(collection, wording, self._last)
            self.subject, is_plural = papers[0] if len(papers) == 1 else None, True
        papers = papers or collection.find(asked.target)
        if asked.section:
            papers, is_plural = [each for each in papers if section_of(each, asked.section)], False
        if not papers:
            return False
        if is_plural and len(papers) > 1:
            shown = overview.of_papers(papers, short=asked.short)
            if shown < len(papers):
                self.notices.append(
                    messages.notice(
                        "overview_partial", self.page.lang, shown=shown, total=len(papers)
                    )
                )
        else:
            *others, paper = [
                each for each in papers if not collection.later_editions(each)
            ] or papers
            section = section_of(paper, asked.section) if asked.section else []
            overview.of_paper(paper, section=section, others=others, short=asked.short)
        self.may_be_prose = not overview.cites_outdated
        return any(sentence.citations for sentence in self.page.sentences)

    def _detail(self, number: int) -> bool:
        """Find the point in the last answer or, failing that, in the summary made again."""
        if self._last and re.search(r"^1\. ", self._last.text, re.MULTILINE):
            draft = Draft(self._last.text, self._last.sentences)
            texts = {source.number: (source.title, source.text) for source in self._last.sources}
        else:
            again = _Report(replace(self._asked, point=None), self._request, self._collection)
            if not again.write():
                return False
            draft = again.page.draft()
            texts = {n: (each.title, each.text) for n, each in enumerate(again.page.passages, 1)}
        line = re.search(rf"^{number}\. .*", draft.text, re.MULTILINE)
        quotes = [
            each for each in draft.sentences if line and line.start() <= each.start < line.end()
        ]
        if not quotes:
            self.page.remark(_NO_POINT(self.page.lang, number=number))
            return True
        citation = quotes[0].citations[0]
        title, text = texts[citation.source]
        for paper in (each for each in self._collection.papers if each.document.title == title):
            for statement in paper.statements:
                if statement.passage.text == text and statement.end > citation.start:
                    Overview(self._collection, self.page).of_clause(
                        *self._original(paper, statement)
                    )
                    return True
        return False

    def _original(self, paper: Paper, statement: Statement) -> tuple[Paper, Statement]:
        """The clause that a statement amends, or else the statement itself."""
        amendments = Amendments(self._collection)
        if paper not in self._collection.find(self._asked.target):
            for earlier, made in amendments.made_by(paper).items():
                for amendment in made:
                    if amendment.new is statement and amendment.old:
                        return earlier, amendment.old
        return paper, statement

    def _deadlines(self) -> bool:
        collection = self._collection
        window, target = window_of(self._asked.target, collection.today) or (
            None,
            self._asked.target,
        )
        is_whole = collection.names_nothing(target)
        papers = collection.papers if is_whole else collection.find(target, slack=0.3)
        if not papers:
            return False
        found = write_deadlines(self.page, collection, papers, window, short=self._asked.short)
        # « Les échéances du prêt » may be answered by a sentence with no date in it.
        return found or (is_whole and any(paper.card.kind for paper in papers))

    def _changes(self) -> bool:
        collection, target = self._collection, self._asked.target
        papers = targets.papers_to_compare(collection, target, self._last)
        if len(papers) == 2 and self._are_versions(*papers, is_named=True):
            write_versions(self.page, *papers, short=self._asked.short)
            return True
        best = [] if collection.names_nothing(target) else collection.find(target)
        for paper in reversed(best or papers[-2:]):
            editions = [other for other in collection.papers if collection.replaces(paper, other)]
            if editions or (later := collection.later_editions(paper)):
                pair = (editions[-1], paper) if editions else (paper, later[-1])
                write_versions(self.page, *pair, short=self._asked.short)
                return True
            if self._amendments(paper):
                return True
        if (
            len(best) == 2
            and share_in_common(*(each.statements for each in best)) >= _MIN_IN_COMMON
        ):
            # Two editions need not say that they are.
            write_versions(self.page, *best, short=self._asked.short)
            return True
        return False

    def _amendments(self, paper: Paper) -> bool:
        """Write what later papers change in one, or else what it changes in an earlier one."""
        amendments = Amendments(self._collection)
        found = {paper: amendments.of(paper)} if paper.card.kind != "amendment" else {}
        if not found.get(paper):
            found = amendments.made_by(paper)
        amended = max(
            found, key=lambda each: sum(bool(own.old) for own in found[each]), default=None
        )
        if amended is None or not found[amended]:
            return False
        write_amendments(self.page, amended, found[amended])
        return True

    def _comparison(self) -> bool:
        asked = self._asked
        papers = targets.papers_to_compare(self._collection, asked.target, self._last)
        if len(papers) < 2:
            return False
        if len(papers) == 2 and not asked.criteria:
            if self._are_versions(*papers, is_named=False):
                write_versions(self.page, *papers, short=asked.short)
                return True
            if papers[1].card.kind == "amendment":
                return self._amendments(papers[1])
        is_chosen = self._collection.names_nothing(asked.target)
        if not (is_chosen or all(paper.card.kind for paper in papers)):
            # « Compare Haïti et le Pérou » is about countries, and not about their pages.
            return False
        return write_comparison(
            self.page, self._collection, papers, asked.criteria, short=asked.short
        )

    def _are_versions(self, old: Paper, new: Paper, *, is_named: bool) -> bool:
        """Two offers from one template are no versions, unless the user asks what changed."""
        if self._collection.replaces(new, old):
            return True
        if (old.card.kind == "amendment") != (new.card.kind == "amendment"):
            return False
        if not is_named and old.card.kind in ("quote", "contract", "invoice"):
            return False
        is_chosen = self._collection.names_nothing(self._asked.target) or "." in self._asked.target
        if is_named and (is_chosen or (old.card.kind and old.card.kind == new.card.kind)):
            return new.card.kind not in ("letter", "mail") or old.card.kind == new.card.kind
        return share_in_common(old.statements, new.statements) >= _MIN_IN_COMMON
