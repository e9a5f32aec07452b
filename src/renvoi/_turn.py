"""One turn: follow, search, rank, write."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ._cancel import Cancellation, Steps
from ._chat.prompt import Brief, Task
from ._cited import with_cited
from ._conversation import Conversation, without_failed
from ._events import FollowUpEvent, NoticeEvent, SourcesEvent, StepEvent
from ._follow.intent import REWORK, SMALL_TALK, intent_of
from ._follow.resolve import parse, readings
from ._models.loader import Loader
from ._passage import Passage
from ._rank.ranking import Ranking, best_of, rank
from ._rank.scorers import Scorer, WordScorer
from ._search import LibrarySearch
from ._text.language import Wording
from ._text.markers import strip_markers
from ._text.spelling import fold, wordset
from ._text.terms import keywords
from ._types import Answer, Document, Notice, Source
from ._write import remarks
from ._write.compose import Draft, again, compose, remark
from ._write.manuscript import Manuscript
from ._write.overview import overview
from ._write.quotes import pick
from ._write.units import Unit

if TYPE_CHECKING:
    from ._chat.author import Author

_SOURCES = 5
_OVERVIEW_DOCUMENTS = 4
_OVERVIEW_PASSAGES = 600
_PLURALS = wordset("ces mes les des these documents files")
_TASKS: dict[str, Task] = {"shorter": "rework", "rewrite": "rework", "more": "more"}

# The answer without a model. With one, it is only worked out if the model fails.
Plan = Callable[[], Draft]


@dataclass(frozen=True)
class Writing:
    """With no `author`, the answer is quoted."""

    author: "Author | None"
    strict: bool
    cancellation: Cancellation


class Turn:
    def __init__(
        self,
        conversation: Conversation,
        library: LibrarySearch,
        reranker: Loader[Scorer],
        subject: str | None,
    ) -> None:
        self._conversation = conversation
        self._lang = conversation.lang
        self._library = library
        self._reranker = reranker
        self._scorer: Scorer = WordScorer()
        self._subject = subject
        self._intent = intent_of(parse(conversation.question, self._lang))
        self._notices: list[Notice] = []
        self._timings: dict[str, float] = {}
        self._step, self._since = "", 0.0
        self._sources: list[Source] = []
        self._abstained = False

    def notify(self, code: str, **details: object) -> None:
        self._notices.append(Notice(code, remarks.NOTICES[code](self._lang, **details)))

    def answer(self, writing: Writing) -> Steps[Answer]:
        self._has_model = writing.author is not None
        yield from self._follow()
        plan = yield from self._plan()
        if self._followup:
            yield FollowUpEvent(self._followup)
        if self._sources:
            yield SourcesEvent(self._sources)
        manuscript = yield from self._write(plan, writing)
        # The notice on a hosted model came before anything was sent to it.
        yield from (NoticeEvent(one) for one in self._notices if one.code != "model_hosted")
        self._begin("")
        return Answer(
            thread=None,
            question=self._conversation.question,
            lang=self._lang,
            scope="documents",
            text=manuscript.text,
            abstained=self._abstained,
            followup=self._followup,
            sentences=manuscript.sentences,
            sources=with_cited(self._sources, manuscript.sentences),
            notices=self._notices,
            timings={**self._timings, "total": round(sum(self._timings.values()), 4)},
        )

    def search(self, limit: int) -> Steps[list[Source]]:
        yield from self._follow()
        ranking = yield from self._rank(limit)
        return _numbered([entry.passage for entry in ranking.ranked[:limit]])

    def _follow(self) -> Steps[None]:
        yield self._begin("follow")
        question, past = self._conversation.question, self._conversation.past
        self._readings = readings(question, past, self._lang, self._subject)
        self._followup = self._readings[0].followup

    def _write(self, plan: Plan, writing: Writing) -> Steps[Manuscript]:
        if not (writing.author and self._sources):
            yield from (manuscript := Manuscript()).append(plan())
            return manuscript
        manuscript, notices, declined = yield from writing.author.write(
            self._brief(), plan, writing.cancellation, strict=writing.strict
        )
        self._notices = list(dict.fromkeys(self._notices + notices))
        self._abstained = self._abstained or declined
        return manuscript

    def _brief(self) -> Brief:
        conversation = self._conversation
        task = "overview" if self._intent == "overview" else _TASKS.get(self._intent, "answer")
        last = ""
        if task == "rework" and (answer := conversation.last_answer):
            last = without_failed(answer)
        elif task == "rework":
            # The numbers in a client's history are not those of this turn's sources.
            last = strip_markers(conversation.past[-1].sound) if conversation.past else ""
        task = "answer" if task == "rework" and not last else task
        reminder = self._followup.reminder if self._followup and task in ("answer", "more") else ""
        question, whole = conversation.question, conversation.whole
        return Brief(task, question, self._lang, self._sources, reminder, last, whole)

    def _plan(self) -> Steps[Plan]:
        last = self._conversation.last_answer
        if self._intent in SMALL_TALK:
            yield self._begin("write")
            return self._saying(remarks.SMALL_TALK[self._intent])
        if self._intent in REWORK and not self._followup:
            self._intent = "overview" if self._intent == "shorter" else "search"
        if self._intent == "rewrite" and not self._has_model:
            self.notify("needs_model")
        # An answer that failed as a whole is searched for again.
        if (
            self._intent in ("shorter", "rewrite")
            and last
            and last.sources
            and without_failed(last)
        ):
            yield self._begin("write")
            self._sources = last.sources
            return lambda: again(last, shorter=self._intent == "shorter")
        if not self._library.first(1):
            return self._abstain(remarks.NO_DOCUMENTS)
        if self._intent == "overview":
            return (yield from self._overview())
        if not keywords(self._readings[0].query, self._lang):
            return self._abstain(remarks.NO_SUBJECT)
        return (yield from self._quote())

    def _rank(self, at_least: int) -> Steps[Ranking]:
        yield self._begin("search")
        found = [self._library.candidates(one, self._lang, at_least) for one in self._readings]
        yield self._begin("rank")
        if any(candidates.passages for candidates in found):
            reranker, notices = self._reranker.get(self._lang)
            self._scorer = reranker or self._scorer
            self._notices += notices
        pairs = zip(self._readings, found, strict=True)
        ranking = best_of([rank(*pair, self._scorer, self._lang) for pair in pairs])
        self._followup = ranking.reading.followup
        return ranking

    def _quote(self) -> Steps[Plan]:
        self._note_coverage()
        ranking = yield from self._rank(_SOURCES)
        relevant = ranking.relevant(_SOURCES)
        if not relevant:
            return self._abstain(remarks.NOTHING_FOUND)
        yield self._begin("write")
        said = [exchange.answer for exchange in self._conversation.past] * (self._intent == "more")
        brief = self._intent == "shorter"
        picked = partial(pick, ranking, relevant, self._scorer, self._lang, said=said, brief=brief)
        if self._has_model and not said:
            self._sources = _numbered([entry.passage for entry in relevant])
            return lambda: self._composed(picked())
        if not (units := picked()):
            return self._abstain(remarks.NOTHING_MORE)
        # Sources are numbered in the order in which the answer cites them.
        order = list(
            dict.fromkeys([*(unit.source for unit in units), *range(1, len(relevant) + 1)])
        )
        self._sources = _numbered([relevant[number - 1].passage for number in order])
        return partial(
            self._composed, [replace(u, source=order.index(u.source) + 1) for u in units]
        )

    def _composed(self, units: list[Unit]) -> Draft:
        return compose(units, self._lang) if units else self._abstain(remarks.NOTHING_FOUND)()

    def _overview(self) -> Steps[Plan]:
        self._note_coverage()
        yield self._begin("search")
        documents = self._documents_meant()
        shown = sorted(documents, key=lambda document: -document.passages)[:_OVERVIEW_DOCUMENTS]
        passages = [self._library.first(_OVERVIEW_PASSAGES, document.id) for document in shown]
        yield self._begin("write")
        units = overview(passages)
        if not units:
            return self._abstain(remarks.NOTHING_FOUND)
        self._sources = _numbered(list(dict.fromkeys(unit.passage for unit in units)))
        covered = len({source.document for source in self._sources})
        if covered < len(documents):
            self.notify("overview_partial", shown=covered, total=len(documents))
        if self._followup and len(documents) == 1:
            self._followup = replace(self._followup, subject=documents[0].title)
        else:
            self._followup = None
        return partial(self._composed, units)

    def _documents_meant(self) -> list[Document]:
        """The file that the request names, or the one last cited, or all those in scope."""
        documents = self._library.documents()
        keys = parse(self._conversation.question, self._lang).keys
        if names := tuple(key for key in keys if "." in key):
            return [one for one in documents if fold(unquote(one.url)).endswith(names)]
        last = self._conversation.last_answer
        cited = [source.document for source in last.sources if source.cited] if last else []
        if _PLURALS.intersection(keys):
            cited = []
        return [one for one in documents if one.id in cited[:1]] or documents

    def _note_coverage(self) -> None:
        if self._library.is_incomplete():
            self.notify("indexing_incomplete")

    def _abstain(self, wording: Wording) -> Plan:
        self._abstained = True
        return self._saying(wording)

    def _saying(self, wording: Wording) -> Plan:
        return partial(remark, wording(self._lang), self._lang)

    def _begin(self, step: str) -> StepEvent:
        now = time.perf_counter()
        if self._step:
            self._timings[self._step] = round(now - self._since, 4)
        self._step, self._since = step, now
        return StepEvent(step)


def _numbered(passages: list[Passage]) -> list[Source]:
    return [
        Source(
            n,
            "document",
            p.document,
            p.title,
            p.url,
            p.page,
            p.lang,
            p.date,
            p.text,
            False,
            p.section,
        )
        for n, p in enumerate(passages, 1)
    ]
