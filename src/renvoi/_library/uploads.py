"""One owner's files in the store: uploads, the originals of documents, and their removal."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple
from urllib.parse import quote

from renvoi._core.errors import NotFoundError, UsageError
from renvoi._core.passage import Part, Passage
from renvoi._core.types import AddReport, Document
from renvoi._store import SHARED, Store
from renvoi._store.notices_shown import NoticesShown
from renvoi._store.passages import UPLOADS
from renvoi._store.responses import ResponseStore
from renvoi._store.revisions import Revisions
from renvoi._store.turn_notes import TurnNotes
from renvoi._store.users import user_of
from renvoi._text.language import Bilingual, Lang

from .derived import forget_derived
from .indexer import Indexer, Progress
from .places import Location, documents_named, is_under, path_of, to_path
from .versions import Standing, standing_of


class SharedError(UsageError):
    """A shared document cannot be removed by one of its readers."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "shared_document": Bilingual(
            "Ce document est partagé avec tous. Seul qui administre Renvoi peut le retirer, avec "
            "« renvoi remove --shared ».",
            "This document is shared with all. Only whoever runs Renvoi can remove it, with "
            '"renvoi remove --shared".',
        ),
        "shared_copy_remains": Bilingual(
            "Vos propres documents sont retirés, mais {count} document(s) partagé(s) de {name} "
            "répondent encore. Retirez-les avec « renvoi remove --shared ».",
            "Your own documents are removed, but {count} shared document(s) of {name} still "
            'answer. Remove them with "renvoi remove --shared".',
        ),
    }


class File(NamedTuple):
    """`digest` is that of the content that was indexed."""

    path: Path
    digest: str


def upload_url(name: str) -> str:
    """The URL under which an upload of this name is stored."""
    return UPLOADS + quote(name)


class Uploads:
    """One owner's uploaded files, and the originals of their documents."""

    def __init__(self, store: Store, owner: str) -> None:
        self._store, self._owner = store, owner

    def upload(self, name: str, data: bytes, lang: Lang, progress: Progress) -> AddReport:
        """Index a file and keep it. Its vectors are left to do."""
        addition = Indexer(self._store, self._owner, lang, progress)
        addition.add_upload(name.rpartition("/")[2], upload_url(name), data)
        return addition.report

    def uploaded_digest(self, name: str) -> str | None:
        """The digest of the upload of this name, if there is one."""
        stamp = self._store.documents.stamp(self._owner, upload_url(name))
        return stamp.entry.digest if stamp and stamp.entry.state != "retired" else None

    def copy(self, document: Document) -> bytes | None:
        """The store has the file of an upload, and of a shared document."""
        return self._store.documents.original(self._owner, document.id)

    def file(self, document: Document) -> File | None:
        """One of the operator's, if Renvoi itself read it: a given text may claim any URL."""
        if user_of(self._owner) or document.shared or not document.url.startswith("file:"):
            return None
        stamp = self._store.documents.stamp(self._owner, document.url)
        if not (stamp and stamp.entry.stat):
            return None
        return File(path_of(document.url), stamp.entry.digest)

    def standing(self, document: str, version: str) -> Standing:
        """What has become of the version of a document that an answer cited."""
        return standing_of(self._store, self._owner, document, version)

    def passages(self, document: Document) -> list[str]:
        """The text of each of a document's passages."""
        return [passage.text for passage in self._passages(document)]

    def parts(self, document: Document, text: str, page: int) -> tuple[Part, ...]:
        """The parts of the passage that has this text, on this page if several have it."""
        same = [passage for passage in self._passages(document) if passage.text == text]
        starting = [passage for passage in same if passage.page == page]
        reaching = [
            passage
            for passage in same
            if any(box.page == page for part in passage.parts for box in part.boxes)
        ]
        found = starting or reaching or same
        return found[0].parts if found else ()

    def _passages(self, document: Document) -> list[Passage]:
        within, limit = [document.id], document.passages
        return self._store.passages.first(self._owner, within=within, limit=limit)

    def remove_named(self, name: Location) -> list[Document]:
        """Remove what an id or a place stands for, be it in the library, cached or retired."""
        table = self._store.documents
        documents = documents_named(self._everything(), name)
        root = to_path(name).as_uri()
        abandoned = [url for url in table.unfinished_additions(self._owner) if is_under(url, root)]
        if not documents and not abandoned:
            raise NotFoundError("document_not_found", name=name)
        removed = self.remove(documents)
        for url in abandoned:
            table.end_addition(self._owner, url)
        if remaining := len(documents) - len(removed):
            raise SharedError("shared_copy_remains", count=remaining, name=name)
        return removed

    def remove(self, documents: Sequence[Document]) -> list[Document]:
        """Give those that were the owner's to remove. If none was, say so."""
        own = [document for document in documents if self._owner == SHARED or not document.shared]
        if documents and not own:
            raise SharedError("shared_document")
        table, ids = self._store.documents, [document.id for document in own]
        # Answers may have quoted the same file before it was moved.
        retired = table.select(self._owner, states=["retired"])
        stamps = table.select(self._owner, ids=ids) if retired else []
        digests = {stamp.entry.digest for stamp in stamps}
        earlier = [stamp.id for stamp in retired if stamp.entry.digest in digests]
        table.delete(self._owner, list(dict.fromkeys(ids + earlier)))
        forget_derived(self._store)
        return own

    def erase(self) -> None:
        """Records go first: it is removing a thread or a document that purges the files."""
        responses = ResponseStore(self._store, self._owner)
        revisions = Revisions(self._store, self._owner)
        for kind in responses.kind, revisions.kind, NoticesShown(self._store, self._owner).kind:
            for key in self._store.records.all(kind):
                self._store.records.delete(kind, key)
        for thread in self._store.threads.all(self._owner):
            TurnNotes(self._store, self._owner).erase(thread.id)
            self._store.threads.delete(self._owner, thread.id)
        self.remove([document for document in self._everything() if not document.shared])

    def _everything(self) -> list[Document]:
        """The library, then the owner's cached and retired documents."""
        table = self._store.documents
        others = table.select(self._owner, states=["cached", "retired"])
        ids = [stamp.id for stamp in others if stamp.owner == self._owner]
        return table.all(self._owner) + table.all(self._owner, ids)
