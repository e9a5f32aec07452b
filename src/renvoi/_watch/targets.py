"""What a watch of files covers: a whole folder, or files that were added one by one."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from renvoi._core.errors import ReadError
from renvoi._library.files import content_of
from renvoi._library.missing import MissingFiles
from renvoi._library.places import file_name_of, path_of
from renvoi._library.reading import digest_of
from renvoi._store import Stamp

from .changes import files_in, is_document_name
from .registry import Coverage, Folder, Registry, identity_of
from .states import SINGLE_FILES, Kind


class Listing(NamedTuple):
    """The files that are at some places now, and by URL the documents that were there."""

    files: set[Path]
    stamps: dict[str, Stamp]


class Target(Protocol):
    """The files that a watch keeps current."""

    url: str
    kind: Kind
    name: str
    is_recursive: bool

    def all_folders(self) -> set[Path]:
        """Return the folders in which it has files, be they there or not."""

    def reachable_folders(self) -> dict[Path, str]:
        """Return the folders to listen to now, each with its identity."""

    def is_available(self) -> bool:
        """Whether what the user added is there, and not an empty mount point or another disk."""

    def listing(self, paths: Iterable[Path], coverage: Coverage) -> Listing:
        """Return what it covers at these paths and under them."""

    def is_removed(self, url: str, coverage: Coverage) -> bool:
        """Whether the user has taken a file out of the library."""

    def is_gone(self, stamp: Stamp, missing: MissingFiles) -> bool:
        """Whether a missing file was deleted or moved, and is not merely out of reach."""

    def note_gone(self, stamp: Stamp) -> Path | None:
        """Prepare for a document's retirement. Return its file's new name, if it must be added."""


class WholeFolder:
    """A folder that the user added, with all that comes into it."""

    kind: Kind = "folder"
    is_recursive = True

    def __init__(self, registry: Registry, folder: Folder) -> None:
        self.url, self.name = folder.url, file_name_of(folder.url) or "/"
        self._root, self._identity = path_of(folder.url), folder.identity
        self._documents, self._owner = registry.store.documents, registry.owner

    def all_folders(self) -> set[Path]:
        return {self._root}

    def reachable_folders(self) -> dict[Path, str]:
        identity = identity_of(self._root)
        return {self._root: identity} if identity else {}

    def is_available(self) -> bool:
        identity = identity_of(self._root)
        if identity in (None, self._identity):
            return identity is not None
        # A disk may get another number each time it is plugged in, so its files must tell.
        stamps = self._documents.stamps(self._owner, self.url).values()
        urls = [stamp.entry.url for stamp in stamps if stamp.entry.state == "library"]
        if urls and not any(os.path.exists(path_of(url)) for url in urls):
            return False
        self._identity = identity or ""
        return True

    def listing(self, paths: Iterable[Path], coverage: Coverage) -> Listing:
        files, stamps = set[Path](), dict[str, Stamp]()
        names_in = cache(_names_in)
        for path in paths:
            if coverage.folder_of(path.as_uri()) != self.url:
                continue
            stamps |= self._documents.stamps(self._owner, path.as_uri())
            if path != self._root and path.name not in names_in(path.parent):
                continue
            if os.path.isdir(path) and not os.path.islink(path):
                entries = files_in(str(path), recursive=True)
                files.update(Path(entry.path) for entry in entries if is_document_name(entry.name))
            elif is_document_name(path.name):
                files.add(path)
        return Listing(
            {file for file in files if coverage.folder_of(file.as_uri()) == self.url},
            {url: stamp for url, stamp in stamps.items() if coverage.folder_of(url) == self.url},
        )

    def is_removed(self, url: str, coverage: Coverage) -> bool:
        return coverage.is_within_removal(url)

    def is_gone(self, stamp: Stamp, missing: MissingFiles) -> bool:
        return missing.is_gone(stamp)

    def note_gone(self, stamp: Stamp) -> Path | None:
        return None


class SingleFiles:
    """The library's files that are in no watched folder. Their neighbours are never added.

    They were named one by one, or else added by release 0.1.0, which kept no list of folders.
    """

    url, name = SINGLE_FILES, ""
    kind: Kind = "files"
    is_recursive = False

    def __init__(self, registry: Registry, urls: Iterable[str]) -> None:
        self._registry = registry
        self._by_folder: dict[Path, set[Path]] = defaultdict(set)
        for file in map(path_of, urls):
            self._by_folder[file.parent].add(file)

    def all_folders(self) -> set[Path]:
        return set(self._by_folder)

    def reachable_folders(self) -> dict[Path, str]:
        identities = {folder: identity_of(folder) for folder in self._by_folder}
        return {folder: identity for folder, identity in identities.items() if identity}

    def is_available(self) -> bool:
        return True

    def listing(self, paths: Iterable[Path], coverage: Coverage) -> Listing:
        files = set[Path]()
        for path in paths:
            files |= self._by_folder.get(path, set())
            files |= self._by_folder.get(path.parent, set()) & {path}
        table, owner = self._registry.store.documents, self._registry.owner
        found = [table.stamp(owner, file.as_uri()) for file in files]
        stamps = {stamp.entry.url: stamp for stamp in found if stamp}
        return Listing(set(filter(os.path.lexists, map(path_of, stamps))), stamps)

    def is_removed(self, url: str, coverage: Coverage) -> bool:
        return coverage.is_removed(url)

    def is_gone(self, stamp: Stamp, missing: MissingFiles) -> bool:
        return os.path.isdir(path_of(stamp.entry.url).parent) and missing.is_gone(stamp)

    def note_gone(self, stamp: Stamp) -> Path | None:
        self._registry.await_return(stamp)
        folder = path_of(stamp.entry.url).parent
        size, modified = (stamp.entry.stat or "").split(":")[:2]
        for entry in files_in(str(folder), recursive=False):
            with suppress(OSError, ReadError):
                status, file = entry.stat(), Path(entry.path)
                if (
                    (str(status.st_size), str(status.st_mtime_ns)) == (size, modified)
                    # A renaming sets this time, except on Windows. An old copy is a neighbour.
                    and (os.name == "nt" or status.st_ctime > (stamp.entry.read_at or 0))
                    and is_document_name(entry.name)
                    and digest_of(content_of(file)) == stamp.entry.digest
                ):
                    self._by_folder[folder].add(file)
                    return file
        return None


def _names_in(folder: Path) -> set[str]:
    """Return the names in a folder as it spells them, or none if a link leads to it."""
    with suppress(OSError):
        if os.path.realpath(folder) == str(folder):
            return set(os.listdir(folder))
    return set()
