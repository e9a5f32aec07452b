"""What an owner has asked to be watched, and what they have removed from it since."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from renvoi._library.files import stat_of
from renvoi._library.folders import is_skipped_folder
from renvoi._library.places import is_under
from renvoi._library.reading import digest_of
from renvoi._store import Stamp, Store
from renvoi._store.interface import Record
from renvoi._store.passages import MAILBOXES

from .mailbox import Mailbox


class Folder(NamedTuple):
    """An added folder. `identity` is the one that it had then."""

    url: str
    identity: str


def identity_of(folder: Path) -> str | None:
    """Return a folder's inode, disk and machine, or None if it cannot be reached."""
    with suppress(OSError):
        status = folder.stat()
        return f"{status.st_ino}:{stat_of(status).rpartition(':')[2]}"
    return None


def key_of(text: str) -> str:
    """Return a digest that stands for a URL or a content, so that a record need not name it."""
    return digest_of(text.encode())[:32]


class Coverage:
    """Which places are watched and which were removed, at one moment."""

    def __init__(self, folders: Iterable[str], removals: dict[str, Record]) -> None:
        self._folders = set(folders)
        self._removals = removals

    def folder_of(self, url: str) -> str | None:
        """Return the watched folder that brings this place into the library, if any."""
        for place in _upwards(url):
            if place in self._folders:
                return place
            if self.is_removed(place) or is_skipped_folder(unquote(place.rpartition("/")[2])):
                break
        return None

    def is_removed(self, url: str) -> bool:
        """Whether the user removed this very file, mail or folder."""
        return bool(self._removals) and key_of(url) in self._removals

    def is_within_removal(self, url: str) -> bool:
        """Whether the user removed this place or a folder above it, and has not added it since."""
        return not self.folder_of(url) and any(map(self.is_removed, _upwards(url)))

    def is_removed_content(self, digest: str) -> bool:
        """Whether this content was removed, under whatever name."""
        return key_of(digest) in self._contents

    @cached_property
    def removed_sizes(self) -> set[str]:
        """The sizes of the removed files. A file of another size cannot be one of them."""
        return {record["size"] for record in self._removals.values() if "size" in record}

    @cached_property
    def _contents(self) -> set[str]:
        return {record["content"] for record in self._removals.values() if "content" in record}


class Registry:
    """One owner's watched folders and mailboxes, as records of the store."""

    def __init__(self, store: Store, owner: str) -> None:
        self.store, self.owner = store, owner
        self._records = store.records
        self._folders = f"watched_folders:{owner}"
        self._mailboxes = f"watched_mailboxes:{owner}"
        self._removals = f"watch_removals:{owner}"
        self._missing = f"watch_missing:{owner}"
        self.states_kind = f"watch_states:{owner}"

    def folders(self) -> list[Folder]:
        """Return the watched folders, by URL."""
        return sorted(Folder(**record) for record in self._records.all(self._folders).values())

    def mailboxes(self) -> list[Mailbox]:
        """Return the watched mailboxes, by URL."""
        mailboxes = [Mailbox(**record) for record in self._records.all(self._mailboxes).values()]
        return sorted(mailboxes, key=lambda mailbox: mailbox.url)

    def coverage(self) -> Coverage:
        """Return what is watched and what is removed just now."""
        folders = [folder.url for folder in self.folders()]
        return Coverage(folders, self._records.all(self._removals))

    def version(self) -> object:
        """Return a value that changes whenever something is added or removed."""
        return self._records.get("watch_version", self.owner)

    def add_paths(self, paths: Iterable[Path]) -> None:
        """Record files and folders that the user has just added. This undoes their removals."""
        paths = list(paths)
        self._undo_removals([path.as_uri() for path in paths])
        for path in filter(Path.is_dir, paths):
            url = path.as_uri()
            if self.coverage().folder_of(url) not in (None, url):
                continue
            folder = Folder(url, identity_of(path) or "")
            self._records.put(self._folders, key_of(url), folder._asdict())
            alone = Coverage([url], {})
            for inner in self.folders():
                if inner.url != url and alone.folder_of(inner.url):
                    self._drop(self._folders, inner.url)
        self._announce()

    def add_mailbox(self, mailbox: Mailbox) -> None:
        """Record a mailbox, or its new settings. This undoes the removals of its mail."""
        self._undo_removals([mailbox.url])
        self._records.put(self._mailboxes, key_of(mailbox.url), asdict(mailbox))
        self._announce()

    def remove_place(self, url: str) -> bool:
        """Stop watching at this URL and under it. Return whether something was watched there."""
        folders = [folder.url for folder in self.folders() if is_under(folder.url, url)]
        mailboxes = [mailbox.url for mailbox in self.mailboxes() if mailbox.url == url]
        self.exclude(url)
        for inner in folders:
            self._drop(self._folders, inner)
        for inner in mailboxes:
            self._drop(self._mailboxes, inner)
        self._announce()
        return bool(folders or mailboxes)

    def remove_documents(self, ids: list[str]) -> None:
        """Keep these documents from coming back. Call it before they are deleted."""
        table, leaving = self.store.documents, set(ids)
        selected = table.select(self.owner, ids=ids)
        stamps = [stamp for stamp in selected if stamp.owner == self.owner and _is_watchable(stamp)]
        for stamp in stamps:
            entry = stamp.entry
            twins = table.select(self.owner, states=["library"], digest=entry.digest)
            # Who removes one of two copies still wants the other, wherever it is moved.
            if any(twin.id not in leaving for twin in twins):
                self.exclude(entry.url)
            else:
                size = (entry.stat or "").partition(":")[0]
                self.exclude(entry.url, content=key_of(entry.digest), size=size)
        if stamps:
            self._announce()

    def exclude(self, url: str, **details: str) -> None:
        """Record that a place must stay out of the library, until it or its folder is added."""
        places = [key_of(place) for place in _upwards(url)]
        self._records.put(self._removals, key_of(url), {"places": places, **details})

    def single_files(self) -> list[Stamp]:
        """Return the documents whose files are in no watched folder, with those that may return."""
        coverage, missing = self.coverage(), self._records.all(self._missing)
        return [
            stamp
            for stamp in self.store.documents.select(self.owner, states=["library", "retired"])
            if stamp.owner == self.owner
            and stamp.entry.stat
            and (stamp.entry.state == "library" or stamp.id in missing)
            and not coverage.folder_of(stamp.entry.url)
        ]

    def await_return(self, stamp: Stamp) -> None:
        """Record that a gone file was the library's: once retired, it looks like the cache's."""
        self._records.put(self._missing, stamp.id, {}, quoting=[stamp.id])

    def _undo_removals(self, urls: list[str]) -> None:
        added = set(map(key_of, urls))
        for key, record in self._records.all(self._removals).items():
            if added.intersection(record["places"]):
                self._records.delete(self._removals, key)

    def _drop(self, kind: str, url: str) -> None:
        self._records.delete(kind, key_of(url))
        self._records.delete(self.states_kind, key_of(url))

    def _announce(self) -> None:
        self._records.put("watch_version", self.owner, {"version": secrets.token_hex(8)})


def _is_watchable(stamp: Stamp) -> bool:
    entry = stamp.entry
    return entry.state != "cached" and bool(entry.stat or entry.url.startswith(MAILBOXES))


def _upwards(url: str) -> Iterator[str]:
    """Yield a URL, then that of each folder above it."""
    yield url
    while url.count("/") > len("///"):
        url = url.rpartition("/")[0]
        yield url
    if url.startswith("file:///"):
        yield "file:///"
