"""Documents whose file is missing: tell one that is gone from one that cannot be reached."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from renvoi._store import Stamp, Store

from .files import Absence, absence_of
from .places import as_on_disk, path_of


class MissingFiles:
    """A judge of missing files, for the time of one question or one addition."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._documents_under = cache(self._count_documents)

    def is_gone(self, stamp: Stamp) -> bool:
        """Whether a document's file was deleted or moved, as opposed to being out of reach."""
        file = path_of(stamp.entry.url)
        absence = absence_of(file, stamp.entry.stat or "")
        if absence is None or self.may_be_unmounted(stamp, absence):
            return False
        return absence.is_same_disk or absence.folder == file.parent

    def may_be_unmounted(self, stamp: Stamp, absence: Absence) -> bool:
        """Whether a folder is empty, for another reason than the deletion of its only document."""
        if not absence.is_empty:
            return False
        return not absence.is_same_disk or self._documents_under(stamp.owner, absence.folder) > 1

    def _count_documents(self, owner: str, folder: Path) -> int:
        stamps = self._store.documents.stamps(owner, folder.as_uri()).values()
        return sum(stamp.entry.state == "library" for stamp in stamps)


def sort_missing(
    store: Store, unseen: Iterable[Stamp], roots: Sequence[Path]
) -> tuple[list[Stamp], Counter[Path]]:
    """Of the documents that an addition did not meet: the gone, and a count by empty folder."""
    missing = MissingFiles(store)
    gone: list[Stamp] = []
    empty_folders: Counter[Path] = Counter()
    for stamp in sorted(unseen, key=lambda stamp: stamp.entry.url):
        if stamp.entry.state != "library" or not stamp.entry.stat:
            continue
        file = path_of(stamp.entry.url)
        absence = absence_of(file, stamp.entry.stat)
        if absence is None:
            # A disk that ignores case still finds a file under its former spelling.
            if as_on_disk(file) != file:
                gone.append(stamp)
        elif absence.is_empty and (
            absence.folder in roots or missing.may_be_unmounted(stamp, absence)
        ):
            empty_folders[absence.folder] += 1
        else:
            gone.append(stamp)
    return gone, empty_folders


def retire(store: Store, stamp: Stamp) -> None:
    """Drop a document's text, and leave the answers that quoted it as they are."""
    entry = replace(stamp.entry, title="", state="retired", read_at=time.time(), card=None)
    store.documents.put(stamp.owner, entry, [], replacing=stamp)
