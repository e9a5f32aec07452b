"""What both stores offer.

Every call on documents or threads says whose they are. An owner reads its own documents and those
of `SHARED`, and changes only its own. Threads are never shared.

A call that names no document sees those of the library alone, never those of the cache.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from renvoi._core.card import Card
from renvoi._core.passage import Excerpt, Passage
from renvoi._core.types import Answer, Document, Thread
from renvoi._text.language import Lang

SHARED = "shared"

# Folded words that must follow one another; most phrases are a single word.
Phrase = tuple[str, ...]
# The ids of the documents to look in, or None for all those of the library.
Within = Sequence[str] | None
Record = dict[str, Any]
# A `cached` document was read for `--in`. A `retired` one has lost its file and its text: only its
# id and its place remain, so that removing it can still erase what answers quoted of it.
State = Literal["library", "cached", "retired"]


@dataclass(frozen=True)
class Entry:
    """What is stored of a document besides its passages.

    `key` identifies it to its owner. `stat` is None unless it was read from a file. `reader` is the
    version of the readers that read it, and `read_at` the Unix time, if that was recorded.
    `card` is None if the document is retired, or if release 0.1.0 stored it.
    """

    key: str
    url: str
    title: str
    lang: Lang | None
    date: str | None
    digest: str
    stat: str | None
    state: State = "library"
    reader: int = 1
    read_at: float | None = None
    card: Card | None = None


class Stamp(NamedTuple):
    """A stored document, with what tells whether it is still the one on disk."""

    id: str
    owner: str
    entry: Entry
    passages: int


class WholeDocument(NamedTuple):
    """A document with all that is stored of it. `scanned` lists the pages that await OCR."""

    id: str
    owner: str
    entry: Entry
    passages: Sequence[Passage]
    scanned: Sequence[int]
    original: bytes | None


class WholeThread(NamedTuple):
    """A thread with all its turns."""

    owner: str
    thread: Thread
    turns: Sequence[Answer]


class WholeRecord(NamedTuple):
    """A record with all that is stored of it. `expires` is a Unix time."""

    kind: str
    key: str
    expires: float | None
    quoting: Sequence[str]
    value: Record


class UnfinishedAddition(NamedTuple):
    """A file, a folder or a page whose indexing began and has not ended."""

    owner: str
    url: str


# What a copy carries from one store to another.
Item = WholeDocument | WholeThread | WholeRecord | UnfinishedAddition


class Documents(Protocol):
    """The documents of a store, and the work still to do on them."""

    def put(
        self,
        owner: str,
        entry: Entry,
        excerpts: Sequence[Excerpt],
        scanned: Sequence[int] = (),
        original: bytes | None = None,
        *,
        replacing: Stamp | None = None,
    ) -> bool:
        """Store a document or replace it, all at once, with the bytes of an upload.

        It keeps its id, and the vectors of the passages that have not changed. With `replacing`,
        nothing is stored if that document has been changed or removed since: the result says so.
        """

    def restamp(self, owner: str, document: str, stat: str | None) -> None:
        """Record that a document was found unchanged just now."""

    def forget(self, owner: str, documents: Sequence[str]) -> None:
        """Drop those of these documents that are retired, and that no turn quotes."""

    def delete(self, owner: str, documents: Sequence[str]) -> None:
        """Remove documents, and what any turn quotes of them."""

    def stamp(self, owner: str, key: str) -> Stamp | None:
        """Return the owner's own document with this key, never a shared one, or None."""

    def stamps(self, owner: str, root: str) -> dict[str, Stamp]:
        """Return by key the owner's own documents at this URL or under it."""

    def select(
        self,
        owner: str,
        *,
        ids: Sequence[str] | None = None,
        states: Sequence[State] | None = None,
        digest: str | None = None,
        reader_below: int | None = None,
    ) -> list[Stamp]:
        """The owner's documents and the shared ones, in any state, that meet each condition."""

    def all(self, owner: str, within: Within = None) -> list[Document]:
        """Return the documents in scope, by URL and then by title."""

    def original(self, owner: str, document: str) -> bytes | None:
        """Return the bytes of an uploaded document, or None if none are kept."""

    def scanned_pages(self, owner: str, within: Within = None) -> dict[str, list[int]]:
        """The pages that await OCR, by document."""

    def put_page(self, owner: str, stamp: Stamp, page: int, excerpts: Sequence[Excerpt]) -> None:
        """Store what OCR read, unless another process did, or the document has changed."""

    def begin_addition(self, owner: str, url: str) -> None:
        """Record that the indexing of this URL has begun, so that a kill shows."""

    def end_addition(self, owner: str, url: str) -> None:
        """Record that the indexing of this URL has ended."""

    def unfinished_additions(self, owner: str) -> list[str]:
        """Return the URLs whose indexing this owner began and did not end."""


class Passages(Protocol):
    """The passages of a store, and their lexical index."""

    def search(
        self,
        owner: str,
        phrases: Sequence[Phrase],
        *,
        within: Within,
        limit: int,
        requiring: Sequence[str] = (),
        opening: Sequence[str] = (),
    ) -> list[Passage]:
        """The best passages that hold any of the phrases and all the words in `requiring`.

        With `opening`, only those that come first under a heading with all these words.
        """

    def first(self, owner: str, *, within: Within, limit: int) -> list[Passage]:
        """The first passages of the scope, in reading order."""


class Vectors(Protocol):
    """The vectors of a store's passages, for search by meaning."""

    def lacking(self, owner: str, *, within: Within, limit: int) -> list[Passage]:
        """Return up to `limit` passages in scope that have no vector yet."""

    def count_lacking(self, owner: str, *, within: Within) -> int:
        """Return how many passages in scope have no vector yet."""

    def put(self, owner: str, passages: Sequence[Passage]) -> None:
        """Store the vectors of passages that `lacking` gave, unless these have changed since."""

    def nearest(
        self, owner: str, vector: bytes, phrases: Sequence[Phrase], *, within: Within, limit: int
    ) -> list[Passage]:
        """Return the passages nearest to a vector by cosine, best first.

        A store with no vector index looks among those with `phrases`.
        """


class Threads(Protocol):
    """The threads of a store. Naming one that the owner lacks raises `NotFoundError`."""

    def append(self, owner: str, answer: Answer) -> Answer:
        """Store a turn in its thread or in a new one, and return it with that thread's id."""

    def turns(self, owner: str, thread: str, *, last: int = -1) -> list[Answer]:
        """Return a thread's turns, oldest first: all of them, or the `last` few."""

    def all(self, owner: str, matching: str | None = None) -> list[Thread]:
        """Return the owner's threads, latest first.

        Each word of `matching` must be in the title, a question or an answer.
        """

    def rename(self, owner: str, thread: str, title: str) -> None:
        """Give a thread a title, which is cut if it is long."""

    def delete(self, owner: str, thread: str) -> None:
        """Delete a thread and its turns."""


class Records(Protocol):
    """Small JSON objects, each under a kind and a key."""

    def put(
        self,
        kind: str,
        key: str,
        value: Record,
        lifetime: float | None = None,
        quoting: Sequence[str] = (),
    ) -> None:
        """Store a record, or replace it.

        It lasts `lifetime` seconds, or until one of the documents in `quoting` is removed.
        """

    def count(self, kind: str, key: str, lifetime: float) -> int:
        """Add one to a counter and return it. It starts afresh every `lifetime` seconds."""

    def get(self, kind: str, key: str) -> Record | None:
        """Return a record, or None if there is none or it has expired."""

    def all(self, kind: str) -> dict[str, Record]:
        """Return by key the records of a kind that have not expired."""

    def delete(self, kind: str, key: str) -> bool:
        """Delete a record, and return whether there was one."""


class Store(Protocol):
    """All that Renvoi keeps, in SQLite or in OpenSearch."""

    # Where it is, with no password.
    name: str

    @property
    def documents(self) -> Documents:
        """Its documents."""

    @property
    def passages(self) -> Passages:
        """Its passages, and their lexical index."""

    @property
    def vectors(self) -> Vectors:
        """The vectors of its passages."""

    @property
    def threads(self) -> Threads:
        """Its threads."""

    @property
    def records(self) -> Records:
        """Its small records."""

    def owners(self) -> list[str]:
        """Return the owners that have a document or a thread."""

    def dump(self) -> Generator[Item, None, None]:
        """All that was stored before the call, each item whole, while others go on writing."""

    def load(self, items: Sequence[Item]) -> None:
        """Store items that are not here yet."""

    def clear(self, sparing: str) -> None:
        """Drop everything but one kind of record."""

    def ping(self) -> None:
        """Raise a `StoreError` unless the store answers."""

    def is_sound(self) -> bool:
        """Whether the whole store passes its checks, which may take long."""

    def close(self) -> None:
        """Release the store. Any later call raises a `StoreError`."""
