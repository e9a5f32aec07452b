"""What both stores offer.

Every call on documents or threads says whose they are. An owner reads its own documents and those
of `SHARED`, and changes only its own. Threads are never shared.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from .._passage import Excerpt, Passage
from .._text.language import Lang
from .._types import Answer, Document, Thread

SHARED = "shared"

# Folded words that must follow one another; most phrases are a single word.
Phrase = tuple[str, ...]
# The ids of the documents to look in, or None for all.
Within = Sequence[str] | None
Record = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """`key` identifies a document to its owner. `stat` is None unless it was read from a file."""

    key: str
    url: str
    title: str
    lang: Lang | None
    date: str | None
    digest: str
    stat: str | None


class Stamp(NamedTuple):
    """What tells whether a stored document is still the one on disk."""

    id: str
    digest: str
    stat: str | None


class WholeDocument(NamedTuple):
    id: str
    owner: str
    entry: Entry
    passages: Sequence[Passage]
    scanned: Sequence[int]
    original: bytes | None


class WholeThread(NamedTuple):
    owner: str
    thread: Thread
    turns: Sequence[Answer]


class WholeRecord(NamedTuple):
    """`expires` is a Unix time."""

    kind: str
    key: str
    expires: float | None
    quoting: Sequence[str]
    value: Record


class UnfinishedAddition(NamedTuple):
    owner: str
    url: str


# What a copy carries from one store to another.
Item = WholeDocument | WholeThread | WholeRecord | UnfinishedAddition


class Documents(Protocol):
    def put(
        self,
        owner: str,
        entry: Entry,
        excerpts: Sequence[Excerpt],
        scanned: Sequence[int] = (),
        original: bytes | None = None,
    ) -> None:
        """Store a document or replace it, all at once, with the bytes of an upload.

        It keeps its id, and the vectors of the passages that have not changed.
        """

    def restamp(self, owner: str, document: str, stat: str) -> None: ...

    def delete(self, owner: str, documents: Sequence[str]) -> None:
        """Remove documents, and what any turn quotes of them."""

    def stamp(self, owner: str, key: str) -> Stamp | None:
        """Of the owner's own document, never a shared one."""

    def stamps(self, owner: str, root: str) -> dict[str, Stamp]:
        """By key, those of the owner's own documents at this URL or under it."""

    def all(self, owner: str) -> list[Document]: ...

    def original(self, owner: str, document: str) -> bytes | None: ...

    def scanned_pages(self, owner: str) -> dict[str, list[int]]:
        """The pages that await OCR, by document."""

    def put_page(self, owner: str, stamp: Stamp, page: int, excerpts: Sequence[Excerpt]) -> None:
        """Store what OCR read, unless another process did, or the document has changed."""

    def begin_addition(self, owner: str, url: str) -> None: ...

    def end_addition(self, owner: str, url: str) -> None: ...

    def unfinished_additions(self, owner: str) -> list[str]:
        """The owner's own."""


class Passages(Protocol):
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
    def lacking(self, owner: str, *, within: Within, limit: int) -> list[Passage]: ...

    def count_lacking(self, owner: str, *, within: Within) -> int: ...

    def put(self, owner: str, passages: Sequence[Passage]) -> None:
        """Store the vectors of passages that `lacking` gave, unless these have changed since."""

    def nearest(
        self, owner: str, vector: bytes, phrases: Sequence[Phrase], *, within: Within, limit: int
    ) -> list[Passage]:
        """By cosine, best first. A store with no vector index looks among those with `phrases`."""


class Threads(Protocol):
    def append(self, owner: str, answer: Answer) -> Answer:
        """Store a turn in its thread, or in a new one if it has none."""

    def turns(self, owner: str, thread: str, *, last: int = -1) -> list[Answer]: ...

    def all(self, owner: str, matching: str | None = None) -> list[Thread]:
        """Latest first. Each word of `matching` must be in the title, a question or an answer."""

    def rename(self, owner: str, thread: str, title: str) -> None: ...

    def delete(self, owner: str, thread: str) -> None: ...


class Records(Protocol):
    """Small JSON objects."""

    def put(
        self,
        kind: str,
        key: str,
        value: Record,
        lifetime: float | None = None,
        quoting: Sequence[str] = (),
    ) -> None:
        """It lasts `lifetime` seconds, or until one of the documents in `quoting` is removed."""

    def count(self, kind: str, key: str, lifetime: float) -> int:
        """Add one to a counter and return it. It starts afresh every `lifetime` seconds."""

    def get(self, kind: str, key: str) -> Record | None: ...

    def all(self, kind: str) -> dict[str, Record]: ...

    def delete(self, kind: str, key: str) -> bool:
        """Whether there was one."""


class AnyStore(Protocol):
    # Where it is, with no password.
    name: str

    @property
    def documents(self) -> Documents: ...

    @property
    def passages(self) -> Passages: ...

    @property
    def vectors(self) -> Vectors: ...

    @property
    def threads(self) -> Threads: ...

    @property
    def records(self) -> Records: ...

    def owners(self) -> list[str]:
        """Those that have a document or a thread."""

    def dump(self) -> Generator[Item, None, None]:
        """All that was stored before the call, each item whole, while others go on writing."""

    def load(self, items: Sequence[Item]) -> None:
        """Store items that are not here yet."""

    def clear(self, sparing: str) -> None:
        """Drop everything but one kind of record."""

    def ping(self) -> None:
        """Raise a `StoreError` unless the store answers."""

    def is_sound(self) -> bool:
        """Check the whole store, which may take long."""

    def close(self) -> None: ...
