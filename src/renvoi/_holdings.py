"""What one owner has in the store besides an index and threads: files, and kept responses."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple
from urllib.parse import quote

from ._errors import UsageError
from ._library.adding import Addition, Progress
from ._library.places import to_path
from ._once import Told
from ._store import SHARED, AnyStore
from ._store.passages import UPLOADS
from ._text.language import Lang, Wording
from ._text.spelling import clean
from ._types import AddReport, Document
from ._users import user_of

_RESPONSE_LIFE_S = 7 * 24 * 3600


class SharedError(UsageError):
    _messages: ClassVar[Mapping[str, Wording]] = {
        "shared_document": Wording(
            "Ce document est partagé avec tous. Seul qui administre Renvoi peut le retirer, avec "
            "« renvoi remove --shared ».",
            "This document is shared with all. Only whoever runs Renvoi can remove it, with "
            '"renvoi remove --shared".',
        )
    }


class File(NamedTuple):
    """`digest` is that of the content that was indexed."""

    path: Path
    digest: str


class Kept(NamedTuple):
    """The role and text of each message up to a response. It goes with any of its `documents`."""

    messages: Sequence[Sequence[str]]
    documents: Sequence[str]


def upload_url(name: str) -> str:
    return UPLOADS + quote(name)


class Holdings:
    def __init__(self, store: AnyStore, owner: str) -> None:
        self._store, self._owner = store, owner
        self._responses = f"responses:{owner}"

    def upload(self, name: str, data: bytes, lang: Lang, progress: Progress) -> AddReport:
        """Its vectors are left to do."""
        addition = Addition(self._store, self._owner, lang, progress)
        addition.add_upload(name, upload_url(name), data)
        return addition.report

    def uploaded_digest(self, name: str) -> str | None:
        stamp = self._store.documents.stamp(self._owner, upload_url(name))
        return stamp.digest if stamp else None

    def copy(self, document: Document) -> bytes | None:
        """The store has the file of an upload, and of a shared document."""
        return self._store.documents.original(self._owner, document.id)

    def file(self, document: Document) -> File | None:
        """One of the operator's, if Renvoi itself read it: a given text may claim any URL."""
        if user_of(self._owner) or document.shared or not document.url.startswith("file:"):
            return None
        stamp = self._store.documents.stamp(self._owner, document.url)
        return File(to_path(document.url), stamp.digest) if stamp and stamp.stat else None

    def passages(self, document: Document) -> list[str]:
        found = self._store.passages.first(
            self._owner, within=[document.id], limit=document.passages
        )
        return [passage.text for passage in found]

    def remove(self, documents: Sequence[Document]) -> list[Document]:
        """Give those that were the owner's to remove. If none was, say so."""
        own = [one for one in documents if self._owner == SHARED or not one.shared]
        if documents and not own:
            raise SharedError("shared_document")
        self._store.documents.delete(self._owner, [document.id for document in own])
        return own

    def erase(self) -> None:
        """Records go first: it is removing a thread or a document that purges the files."""
        for kind in self._responses, Told(self._store, self._owner).kind:
            for key in self._store.records.all(kind):
                self._store.records.delete(kind, key)
        for thread in self._store.threads.all(self._owner):
            self._store.threads.delete(self._owner, thread.id)
        self.remove([one for one in self._store.documents.all(self._owner) if not one.shared])

    def keep_response(self, name: str, kept: Kept) -> None:
        self._store.records.put(
            self._responses, name, kept._asdict(), _RESPONSE_LIFE_S, quoting=kept.documents
        )

    def response(self, name: str) -> Kept | None:
        record = self._store.records.get(self._responses, clean(name))
        return Kept(**record) if record else None
