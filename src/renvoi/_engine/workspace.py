"""All that one owner can do. The server has a workspace for each user, and `Engine` one."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypedDict, Unpack

from renvoi._core.card import Card
from renvoi._core.concurrency import Cancellation, Steps, Stream, result_of
from renvoi._core.errors import NotFoundError, StoreError, UsageError, errors_in
from renvoi._core.events import AnswerEvent, Event
from renvoi._core.settings import Settings
from renvoi._core.types import AddReport, Answer, Document, FollowUp, Scope, Source, Thread
from renvoi._follow.conversation import (
    REMEMBERED_TURNS,
    Conversation,
    History,
    load_conversation,
)
from renvoi._follow.detect.intent import SMALL_TALK
from renvoi._follow.step import follow
from renvoi._library.cache import SelectedDocuments, tidy_cache
from renvoi._library.freshness import Freshness
from renvoi._library.indexer import Indexer, Progress
from renvoi._library.places import Location, as_on_disk, documents_named, existing_path, web_url
from renvoi._library.uploads import Uploads
from renvoi._search.attachments import Attachments, index_in_memory
from renvoi._search.library import LibrarySearch
from renvoi._search.scope import SearchScope, resolve_scope
from renvoi._search.sources import number_sources
from renvoi._search.step import SearchTools, search
from renvoi._store import State
from renvoi._store.responses import ResponseStore
from renvoi._store.revisions import Revisions
from renvoi._store.turn_notes import TurnNotes
from renvoi._text.spelling import clean
from renvoi._watch.registry import Registry
from renvoi._watch.removal import remove_documents, remove_named
from renvoi._web.query import Filters, Recency
from renvoi._write import messages

from .services import Services
from .turn import TurnOptions, answer_turn

if TYPE_CHECKING:
    from .verify import GivenSources

# Documents by id, URL, file or folder; or else as the command has already resolved them.
Within = Location | Iterable[Location] | SelectedDocuments | LibrarySearch | None

LOCAL_USER = "local"
_MAX_RESULTS = 100
_WRITE_FAILURES = ("store_unavailable", "cluster_unavailable", "cluster_refused")


class AskOptions(TypedDict, total=False):
    """The options of a turn. `Engine.stream` explains them."""

    thread: str | None
    history: History | None
    scope: Scope | None
    within: Within
    subject: str | None
    strict: bool
    lang: str | None
    domains: Iterable[str] | None
    recency: Recency | None
    approved_query: str | None
    attachments: Attachments | None
    research: bool


@dataclass(frozen=True)
class Workspace:
    """One owner's documents and threads. Every call to the store names that owner.

    `scope_hints` is how its abstentions tell the user to choose another scope. `append_turn`, if
    given, stores its turns in place of the store's own call.
    """

    services: Services
    owner: str = LOCAL_USER
    scope_hints: messages.ScopeHints = messages.DEFAULT_SCOPE_HINTS
    append_turn: Callable[[Answer], Answer] | None = None

    @property
    def settings(self) -> Settings:
        """The settings of the process."""
        return self.services.settings

    @property
    def uploads(self) -> Uploads:
        """The owner's uploaded files, and the originals of their documents."""
        return Uploads(self.services.store, self.owner)

    @property
    def responses(self) -> ResponseStore:
        """The responses that the Responses API keeps for the owner."""
        return ResponseStore(self.services.store, self.owner)

    @property
    def revisions(self) -> Revisions:
        """What the owner has said of which document replaces which."""
        return Revisions(self.services.store, self.owner)

    @property
    def turn_notes(self) -> TurnNotes:
        """The ids and the limits of the owner's turns."""
        return TurnNotes(self.services.store, self.owner)

    @property
    def watches(self) -> Registry:
        """The owner's watched folders and mailboxes."""
        return Registry(self.services.store, self.owner)

    # The library

    def add(
        self, *paths: Location | Iterable[Location], progress: Progress | None = None
    ) -> AddReport:
        """Index files, folders and URLs, then compute their vectors."""
        with errors_in(self.settings.lang):
            report = self.index([path for group in paths for path in _as_list(group)], progress)
            tidy_cache(self.services.store, self.owner)
            self.services.rereader.upgrade_all(self.owner, progress)
            self.services.vectors.fill(self.owner, progress)
        return report

    def index(
        self, locations: Sequence[Location], progress: Progress | None, state: State = "library"
    ) -> AddReport:
        """Index the words of files, folders and URLs. The caller sees to their vectors."""
        lang = self.settings.lang
        with errors_in(lang):
            roots = [existing_path(location) for location in locations if not web_url(location)]
            indexer = Indexer(self.services.store, self.owner, lang, progress, state)
            if urls := list(dict.fromkeys(filter(None, map(web_url, locations)))):
                indexer.add_urls(urls, partial(self.services.web().download, lang))
            indexer.add_paths(roots)
            # What all users read is only ever published by `add --shared`.
            if roots and state == "library" and self.owner == LOCAL_USER:
                self.watches.add_paths(map(as_on_disk, roots))
        return indexer.report

    def add_documents(self, documents: Iterable[Mapping[str, object]]) -> AddReport:
        """Index given texts, then compute their vectors."""
        with errors_in(self.settings.lang):
            indexer = Indexer(self.services.store, self.owner, self.settings.lang, None)
            indexer.add_texts(documents)
            self.services.vectors.fill(self.owner)
        return indexer.report

    def documents(self, ids: Sequence[str] | None = None) -> list[Document]:
        """Return the owner's library and the shared one, or those of them that have these ids."""
        table = self.services.store.documents
        if ids is None:
            return table.all(self.owner)
        # Named by its id, a cached or a retired document would be given too.
        stamps = table.select(self.owner, ids=[clean(id) for id in ids], states=["library"])
        return table.all(self.owner, [stamp.id for stamp in stamps])

    def cards(self, ids: Sequence[str]) -> dict[str, Card]:
        """Return by id the cards of those of these documents that have one."""
        stamps = self.services.store.documents.select(self.owner, ids=ids)
        return {stamp.id: stamp.entry.card for stamp in stamps if stamp.entry.card}

    def remove(self, id_or_path: Location) -> list[Document]:
        """Erase a document, or those of a folder, and what answers quoted of them."""
        with errors_in(self.settings.lang):
            return remove_named(self.watches, id_or_path)

    def remove_documents(self, documents: Sequence[Document]) -> list[Document]:
        """Erase these documents, and what answers quoted of them."""
        return remove_documents(self.watches, documents)

    def library(self, within: Within) -> LibrarySearch:
        """Return a search of the library, or of a part of it, for one question."""
        if isinstance(within, LibrarySearch):
            return within
        ids = within.ids if isinstance(within, SelectedDocuments) else self._ids(within)
        store, vectors = self.services.store, self.services.vectors
        freshness = Freshness(store, self.owner, self.services.rereader, vectors)
        return LibrarySearch(store, self.owner, ids, vectors, freshness)

    # Threads

    def threads(self, matching: str | None = None) -> list[Thread]:
        """Return the stored threads, latest first; or only those that hold these words."""
        return self.services.store.threads.all(self.owner, matching)

    def thread(self, thread: str) -> list[Answer]:
        """Return the turns of a stored thread."""
        with errors_in(self.settings.lang):
            return self.services.store.threads.turns(self.owner, thread)

    def rename_thread(self, thread: str, title: str) -> None:
        """Give a thread another title."""
        with errors_in(self.settings.lang):
            self.services.store.threads.rename(self.owner, thread, title)

    def delete_thread(self, thread: str) -> None:
        """Erase a thread."""
        with errors_in(self.settings.lang):
            # Its notes go first: it is deleting the thread that purges the store's files.
            self.turn_notes.erase(clean(str(thread)))
            self.services.store.threads.delete(self.owner, thread)

    # Questions

    def stream(
        self,
        question: str,
        *,
        thread: str | None = None,
        history: History | None = None,
        scope: Scope | None = None,
        within: Within = None,
        subject: str | None = None,
        strict: bool = False,
        lang: str | None = None,
        domains: Iterable[str] | None = None,
        recency: Recency | None = None,
        approved_query: str | None = None,
        attachments: Attachments | None = None,
        research: bool = False,
    ) -> Stream:
        """Return the events of one turn. Wrong arguments raise here, before any event."""
        conversation = self._conversation(question, thread, history, lang, subject, approved_query)
        stop = Cancellation() if research else None
        options = TurnOptions(strict, self.scope_hints, Cancellation(), stop)
        places = self._scope(conversation, scope, within, domains, recency, bool(attachments))

        def events() -> Steps[None]:
            with (
                errors_in(conversation.lang),
                self.services.vectors.paused(),
                index_in_memory(attachments, conversation.lang) as attached,
            ):
                search_scope = replace(places, attachments=attached)
                answer = yield from answer_turn(conversation, search_scope, self.services, options)
                if history is None and not options.cancellation.is_set:
                    answer = self._store_turn(replace(answer, thread=thread))
            yield AnswerEvent(answer)

        return Stream(events(), conversation.lang, options.cancellation, stop)

    def ask(self, question: str, **options: Unpack[AskOptions]) -> Answer:
        """Run a turn to its end, and return its answer."""
        with closing(self.stream(question, **options)) as events:
            [answer] = [event.answer for event in events if event.kind == "answer"]
        return answer

    async def astream(
        self, question: str, **options: Unpack[AskOptions]
    ) -> AsyncGenerator[Event, None]:
        """Yield the events of one turn, without blocking the event loop."""
        # A turn may wait minutes for a model, so it must not take a thread of the loop's own.
        pool, run = ThreadPoolExecutor(1), asyncio.get_running_loop().run_in_executor
        try:
            with closing(await run(pool, partial(self.stream, question, **options))) as events:
                while event := await run(pool, lambda: next(events, None)):
                    yield event
        finally:
            pool.shutdown(wait=False)

    def follow(self, question: str, history: History) -> FollowUp | None:
        """Return how a question leans on a history, or None if it stands alone."""
        return follow(self._conversation(question, None, history)).followup

    def search(
        self,
        question: str,
        *,
        history: History | None = None,
        within: Within = None,
        limit: int = 5,
        scope: Scope | None = "documents",
        domains: Iterable[str] | None = None,
        recency: Recency | None = None,
    ) -> list[Source]:
        """Run a turn's follow and search steps alone, and return the best passages."""
        conversation = self._conversation(question, None, history)
        with errors_in(conversation.lang), self.services.vectors.paused():
            if not isinstance(limit, int) or not 1 <= limit <= _MAX_RESULTS:
                raise UsageError("bad_argument", name="limit", expected=f"1…{_MAX_RESULTS}")
            search_scope = self._scope(conversation, scope, within, domains, recency)
            request = follow(conversation)
            is_bare_correction = request.intent == "correction" and not request.followup
            if search_scope.web and (request.intent in SMALL_TALK or is_bare_correction):
                return []
            tools = SearchTools(self.services.reranker)
            found = result_of(search(request, search_scope, tools, limit))
            passages = [entry.passage for entry in found.ranking.ranked[:limit]]
            return number_sources(passages, search_scope, in_attachments=False)

    def verify(
        self,
        text: str,
        sources: "GivenSources | None" = None,
        *,
        within: Within = None,
        lang: str | None = None,
        question: str | None = None,
    ) -> Answer:
        """Check each sentence of a text against its sources, or else against the library."""
        # Imported here, as a quoted answer must not load the checker.
        from .verify_request import verify

        return verify(self, text, sources, within, lang, question)

    def _conversation(
        self,
        question: str,
        thread: str | None,
        history: History | None,
        lang: str | None = None,
        subject: str | None = None,
        approved_query: str | None = None,
    ) -> Conversation:
        def stored_turns(thread: str) -> list[Answer]:
            # Where a model's history is trimmed depends on all of it.
            count = -1 if self.services.llm else REMEMBERED_TURNS
            return self.services.store.threads.turns(self.owner, thread, last=count)

        return load_conversation(
            question,
            thread,
            history,
            lang,
            subject,
            self.settings.lang,
            stored_turns,
            approved_query,
        )

    def _scope(
        self,
        conversation: Conversation,
        scope: Scope | None,
        within: Within,
        domains: Iterable[str] | None,
        recency: Recency | None,
        has_attachments: bool = False,
    ) -> SearchScope:
        with errors_in(conversation.lang):
            return resolve_scope(
                scope,
                Filters.checked(domains, recency),
                conversation,
                self.library(within),
                self.settings,
                self.services.web,
                has_attachments=has_attachments,
            )

    def _store_turn(self, answer: Answer) -> Answer:
        """Store a turn. If the store cannot be written, the answer is still given, and says so."""
        try:
            if self.append_turn:
                return self.append_turn(answer)
            return self.services.store.threads.append(self.owner, answer)
        except StoreError as error:
            if error.code not in _WRITE_FAILURES:
                raise
            notice = messages.notice("turn_not_stored", answer.lang)
            return replace(answer, notices=[*answer.notices, notice])

    def _ids(self, within: Location | Iterable[Location] | None) -> list[str] | None:
        if within is None:
            return None
        documents = self.documents()
        known = {document.id for document in documents}
        ids = []
        for name in _as_list(within):
            if isinstance(name, str) and name in known:
                ids.append(name)
            elif named := documents_named(documents, name):
                ids += [document.id for document in named]
            else:
                raise NotFoundError("document_not_found", name=name)
        return list(dict.fromkeys(ids))


def _as_list(locations: Location | Iterable[Location]) -> list[Location]:
    """Return one location or several as a list. A wrong type is refused later, by its name."""
    if isinstance(locations, str | bytes | os.PathLike) or not isinstance(locations, Iterable):
        return [locations]
    return list(locations)
