"""The folders of a library, as a client may see them: by id, and with no path of the server."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from urllib.parse import unquote

from renvoi._core.types import Document
from renvoi._library.places import file_name_of
from renvoi._store.passages import MAILBOXES, UPLOADS
from renvoi._text.spelling import fold, one_line

# A URL's pieces up to `/home/name` or `/mnt/disk`. Files that differ there have no common folder.
_VOLUME_DEPTH = 5
_UPLOADS_DEPTH = UPLOADS.count("/")

_Pieces = tuple[str, ...]


@dataclass
class _Folder:
    """A folder, with the ids of all the documents in it or below it."""

    name: str
    parent: str | None
    is_listed: bool
    documents: list[str] = field(default_factory=list)


class Folders:
    """The tree of the folders that hold some documents.

    On a disk, it starts at the deepest folder that holds them all. For shared documents it starts
    below that one. A folder's id comes from its whole URL, so it lasts when the top moves.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self._folders: dict[str, _Folder] = {}
        self._folder_of: dict[str, str | None] = {}
        self._folded_paths: dict[str | None, str] = {}
        places: dict[tuple[bool, _Pieces], list[str]] = defaultdict(list)
        for document in documents:
            if _is_file(document):
                places[document.shared, tuple(document.url.split("/")[:-1])].append(document.id)
        volumes: dict[tuple[bool, _Pieces], list[_Pieces]] = defaultdict(list)
        for shared, pieces in places:
            volumes[shared, pieces[:_VOLUME_DEPTH]].append(pieces)
        depths = {volume: len(common_start(paths)) for volume, paths in volumes.items()}
        for (shared, pieces), ids in places.items():
            if pieces[0] != "file:":
                hidden = _UPLOADS_DEPTH
            else:
                depth = depths[shared, pieces[:_VOLUME_DEPTH]]
                hidden = depth if shared else depth - 1
            self._add(pieces, hidden, ids, shared=shared)

    def __contains__(self, folder: str) -> bool:
        return folder in self._folders

    def name(self, folder: str) -> str:
        """Return a folder's last name."""
        return self._folders[folder].name

    def folder_of(self, document: str) -> str | None:
        """Return the folder that a document is in, or None if it is at the top."""
        return self._folder_of.get(document)

    def documents_under(self, folder: str) -> list[str]:
        """Return the ids of the documents of a folder and of its subfolders."""
        return self._folders[folder].documents

    def children(self, parent: str | None) -> list[str]:
        """Return the subfolders of a folder, or the top ones, by name."""
        ids = [id for id, f in self._folders.items() if f.is_listed and f.parent == parent]
        return sorted(ids, key=lambda id: fold(self.name(id)))

    def trail(self, folder: str | None) -> list[str]:
        """Return the folders from the top down to this one."""
        return list(self._upwards(folder))[::-1]

    def path(self, document: str) -> str:
        """Return the names of the folders above a document, joined by slashes."""
        return "/".join(map(self.name, self.trail(self.folder_of(document))))

    def folded_path(self, document: str) -> str:
        """Return `path`, folded for a search."""
        folder = self.folder_of(document)
        if folder not in self._folded_paths:
            self._folded_paths[folder] = fold(self.path(document))
        return self._folded_paths[folder]

    def _upwards(self, folder: str | None) -> Iterator[str]:
        while folder:
            yield folder
            folder = self._folders[folder].parent

    def _add(self, pieces: _Pieces, hidden: int, documents: list[str], *, shared: bool) -> None:
        """Put documents in a folder and in those above it, of which the first are not listed."""
        parent = None
        for depth in range(_UPLOADS_DEPTH + 1, len(pieces) + 1):
            is_listed = depth > hidden
            # A folder that is no longer listed may still be a thread's scope, and the top one
            # can only move down from it. Shared ones would tell a user about the server's disk.
            if shared and not is_listed:
                continue
            id = hashlib.sha256(repr((shared, pieces[:depth])).encode()).hexdigest()[:16]
            name = one_line(unquote(pieces[depth - 1]))
            self._folders.setdefault(id, _Folder(name, parent, is_listed)).documents += documents
            parent = id if is_listed else None
        self._folder_of |= dict.fromkeys(documents, parent)


def common_start(sequences: Sequence[Sequence[str]]) -> list[str]:
    """Return the items with which all these sequences start."""
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return [column[0] for column in columns]


def is_upload(document: Document) -> bool:
    """Whether a document was uploaded, and so has its copy in the store."""
    return document.url.startswith(UPLOADS)


def name_of(document: Document) -> str:
    """The last name of a document's file, or nothing if it does not come from one."""
    return file_name_of(document.url) if _is_file(document) else ""


def _is_file(document: Document) -> bool:
    return document.url.startswith(("file://", MAILBOXES)) or is_upload(document)
