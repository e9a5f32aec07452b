"""The public entry point, for Python programs."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from typing import TYPE_CHECKING, Self, Unpack

from renvoi._core.concurrency import Stream
from renvoi._core.events import Event
from renvoi._core.settings import load_settings
from renvoi._core.types import AddReport, Answer, Document, FollowUp, Scope, Source, Thread
from renvoi._follow.conversation import History
from renvoi._library.indexer import Progress
from renvoi._library.places import Location
from renvoi._web.query import Recency

from .services import Services
from .workspace import AskOptions, Within, Workspace

if TYPE_CHECKING:
    from .verify import GivenSources


class Engine:
    """Answers questions from a library of documents or the web. It may be shared between threads.

    `home` is the folder of its data. `web=False` forbids the web, whatever the settings say.
    With a `model`, answers are written and checked, not quoted. It is `local`, a GGUF file, or one
    on the server at `model_url`.
    """

    def __init__(
        self,
        home: Location | None = None,
        *,
        web: bool = True,
        model: str | None = None,
        model_url: str | None = None,
    ) -> None:
        settings = load_settings(home, web=None if web else False, model=model, model_url=model_url)
        self._services = Services(settings)
        self._workspace = Workspace(self._services)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the store. The engine cannot be used afterwards."""
        self._services.close()

    def add(
        self, *paths: Location | Iterable[Location], progress: Progress | None = None
    ) -> AddReport:
        """Index files, folders and URLs: skip the unchanged, and replace the changed.

        A file that is gone no longer answers, and past answers keep their quotes of it.
        One that cannot be read is in the report's `failed`, and does not stop the others.
        """
        return self._workspace.add(*paths, progress=progress)

    def add_documents(self, documents: Iterable[Mapping[str, object]]) -> AddReport:
        """Index texts, each a dict with `title`, `url` and `text`. A known URL is replaced."""
        return self._workspace.add_documents(documents)

    def documents(self) -> list[Document]:
        """Return the documents of the library."""
        return self._workspace.documents()

    def remove(self, id_or_path: Location) -> list[Document]:
        """Erase a document, or those of a folder, and what answers quoted of them.

        Files are not touched, and no watch adds them again. A shared document is not this
        engine's to remove.
        """
        return self._workspace.remove(id_or_path)

    def threads(self, matching: str | None = None) -> list[Thread]:
        """Return the stored conversations, latest first; or only those that hold these words."""
        return self._workspace.threads(matching)

    def thread(self, thread: str) -> list[Answer]:
        """Return the turns of a stored conversation."""
        return self._workspace.thread(thread)

    def rename_thread(self, thread: str, title: str) -> None:
        """Give a stored conversation another title."""
        self._workspace.rename_thread(thread, title)

    def delete_thread(self, thread: str) -> None:
        """Erase a stored conversation."""
        self._workspace.delete_thread(thread)

    def stream(self, question: str, **options: Unpack[AskOptions]) -> Stream:
        """Return the events of one turn; the last holds the answer. Closing them cancels the turn.

        The turn is stored in `thread` or in a new one, unless `history` is given. `scope` is
        `documents`, `web` or `both`, and `within` limits it to some documents (ids, URLs, files or
        folders). `subject` overrides a follow-up's, and `lang` the question's language. `strict`
        holds back the sentences of a model that fail their check. `attachments` are texts that are
        searched first, for this turn alone. `research` asks for a report, made of many searches.

        On the web, `domains` are the only hosts to read, or with a `-` those not to, and `recency`
        is a page's top age. `approved_query` is a `withheld_query` that the user agreed to send.
        """
        return self._workspace.stream(question, **options)

    def ask(self, question: str, **options: Unpack[AskOptions]) -> Answer:
        """Answer a question. The options are those of `stream`."""
        return self._workspace.ask(question, **options)

    def astream(self, question: str, **options: Unpack[AskOptions]) -> AsyncGenerator[Event, None]:
        """Return the events of `stream`, for `async for`. Cancelling the task cancels the turn."""
        return self._workspace.astream(question, **options)

    async def aask(self, question: str, **options: Unpack[AskOptions]) -> Answer:
        """Answer a question without blocking the event loop."""
        events = self.astream(question, **options)
        [answer] = [event.answer async for event in events if event.kind == "answer"]
        return answer

    def follow(self, question: str, history: History) -> FollowUp | None:
        """Return how a question leans on a history of messages, or None if it stands alone."""
        return self._workspace.follow(question, history)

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
        """Return the best passages, ranked as `ask` ranks them, before any abstention.

        It gives no notice, so it only goes to the web when told to.
        """
        return self._workspace.search(
            question,
            history=history,
            within=within,
            limit=limit,
            scope=scope,
            domains=domains,
            recency=recency,
        )

    def verify(
        self,
        text: str,
        sources: "GivenSources | None" = None,
        *,
        within: Within = None,
        lang: str | None = None,
        question: str | None = None,
    ) -> Answer:
        """Check each sentence of a text against its sources, and repair its markers.

        Sources are dicts with `title`, `url` and `text`, an answer's, or links to fetch; `[1]` is
        the first. With none, the text is checked against the library, or its part `within`. Given
        the `question` that it answers, « Oui » and « Non » are checked too. Nothing is stored.
        """
        return self._workspace.verify(text, sources, within=within, question=question, lang=lang)
