"""Read a stored document again: because its file has changed, or because the readers have.

It keeps its id and its state. Nothing is stored if it was removed or replaced meanwhile.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from renvoi._core.errors import ReadError
from renvoi._core.passage import Excerpt
from renvoi._read import ocr, reader_of, workers
from renvoi._read.limits import allowance, picture_allowance
from renvoi._store import SHARED, Stamp, Store
from renvoi._store.passages import MAILBOXES, UPLOADS

from . import READER_VERSION
from .cards import update_card
from .files import content_of, stat_of, status_of
from .indexer import Progress, entry_of
from .places import file_name_of, path_of
from .reading import ReadResult, digest_of, read_file, read_scan
from .versions import passages_of, record_first_passages

# What a question may wait for.
MAX_CHANGED_BYTES = 20 * 10**6
MAX_CHANGED_SCANS = 3
MAX_QUICK_BYTES = 10**6
# These may not happen again with the same file.
_PASSING_FAULTS = ("reader_unavailable", "reader_timeout", "reader_crashed")


class Rereader:
    """Reads documents again. It does not try twice a content that it could not store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # The digests of the contents that failed, and of those that are too slow for a question.
        self._failed: set[str] = set()
        self._slow: set[str] = set()

    def update(self, stamp: Stamp, data: bytes, stat: str) -> None:
        """Store the new content of a file, if it can be read whole while a question waits."""
        digest = digest_of(data)
        if digest in self._failed or len(data) > MAX_CHANGED_BYTES:
            return
        try:
            reading = _read(stamp, data, awaited=True)
            if len(reading.scanned_pages) > MAX_CHANGED_SCANS:
                self._failed.add(digest)
                return
            excerpts = list(reading.excerpts)
            for page in reading.scanned_pages:
                excerpts += _read_scan(data, page, awaited=True)
        except ReadError:
            excerpts = []
        if excerpts:
            self._put(stamp, reading._replace(excerpts=excerpts, scanned_pages=[]), data, stat)
        else:
            self._failed.add(digest)

    def outdated(self, owner: str) -> list[Stamp]:
        """The library's files and uploads that older readers read, and that are still to try."""
        stamps = self._store.documents.select(owner, reader_below=READER_VERSION)
        return [s for s in stamps if s.entry.state == "library" and self.is_outdated(s)]

    def upgrade_all(self, owner: str, progress: Progress | None = None) -> None:
        """Have today's readers read all that older ones read."""
        outdated = self.outdated(owner)
        for done, listed in enumerate(outdated, 1):
            # A question, or another process, may have done it since.
            for stamp in self._store.documents.select(owner, ids=[listed.id]):
                self.upgrade(stamp)
            if progress:
                progress("read", done, len(outdated))
        # A page, a given text or a file that is out of reach cannot be read again.
        for stamp in self._store.documents.select(owner, reader_below=READER_VERSION):
            if stamp.entry.card is None and stamp.entry.state == "library":
                update_card(self._store, stamp)

    def upgrade(self, stamp: Stamp, *, quick: bool = False) -> None:
        """Have today's readers read a document, or with `quick` only if it is small and no scan.

        One that cannot be reached or read keeps what it had.
        """
        digest = stamp.entry.digest
        if not self.is_outdated(stamp) or (quick and digest in self._slow):
            return
        try:
            data, stat = self._content(stamp, MAX_QUICK_BYTES if quick else None)
        except ReadError:
            return
        if data is None:
            self._slow.add(digest)
            return
        try:
            reading = _read(stamp, data, awaited=quick)
        except ReadError as error:
            self._failed.add(digest)
            if error.code not in _PASSING_FAULTS and digest_of(data) == digest:
                self._put(stamp, self._stored_reading(stamp), data, stat)
            return
        if quick and reading.scanned_pages:
            self._slow.add(digest)
            return
        if digest_of(data) != digest:
            # The file has changed too: its scanned pages await the next addition.
            self._put(stamp, reading, data, stat)
            return
        before = passages_of(self._store, stamp)
        if stamp.entry.reader == 1:
            record_first_passages(self._store, stamp, before)
        self._put(stamp, _with_scans(reading, data, before), data, stat)

    def is_outdated(self, stamp: Stamp) -> bool:
        """Whether older readers read a document, and its file or its copy is still to try."""
        entry = stamp.entry
        if entry.reader >= READER_VERSION or entry.state == "retired":
            return False
        has_content = entry.stat or entry.url.startswith((UPLOADS, MAILBOXES))
        return bool(has_content) and entry.digest not in self._failed

    def _stored_reading(self, stamp: Stamp) -> ReadResult:
        """What earlier readers made of a document."""
        entry, passages = stamp.entry, passages_of(self._store, stamp)
        scanned = self._store.documents.scanned_pages(stamp.owner, [stamp.id]).get(stamp.id, [])
        return ReadResult(entry.title, entry.lang, entry.date, list(passages), scanned, [])

    def _content(self, stamp: Stamp, max_bytes: int | None) -> tuple[bytes | None, str | None]:
        """A document's bytes, or None if there are too many, and the `stat` that goes with them."""
        if _has_copy(stamp):
            copy = self._store.documents.original(stamp.owner, stamp.id)
            if copy and max_bytes and len(copy) > max_bytes:
                return None, None
            return copy, stamp.entry.stat
        file = path_of(stamp.entry.url)
        status = status_of(file)
        if max_bytes and status.st_size > max_bytes:
            return None, None
        return content_of(file, checked=True), stat_of(status)

    def _put(self, stamp: Stamp, reading: ReadResult, data: bytes, stat: str | None) -> None:
        old = stamp.entry
        entry = replace(entry_of(old.key, old.url, reading, digest_of(data), stat), state=old.state)
        copy = None
        if _has_copy(stamp):
            # Reading the copy says nothing new of the file.
            entry, copy = replace(entry, read_at=old.read_at), data
        self._store.documents.put(
            stamp.owner, entry, reading.excerpts, reading.scanned_pages, copy, replacing=stamp
        )


def is_within_reach(stamp: Stamp) -> bool:
    """Whether there is a file or a copy from which to read a document again."""
    return _has_copy(stamp) or os.path.isfile(path_of(stamp.entry.url))


def _has_copy(stamp: Stamp) -> bool:
    return not stamp.entry.stat or stamp.owner == SHARED


def _read(stamp: Stamp, data: bytes, *, awaited: bool) -> ReadResult:
    name = file_name_of(stamp.entry.url)
    reader_of(name, data)
    call = partial(read_file, name, data, name)
    return workers.run(call, allowance(name, len(data)), awaited=awaited)


def _read_scan(data: bytes, page: int, *, awaited: bool) -> list[Excerpt]:
    if not (langs := ocr.languages()):
        raise ReadError("needs_ocr", count=1)
    call = partial(read_scan, data, page, langs, dict(os.environ))
    return workers.run(call, picture_allowance(len(data)), awaited=awaited)


def _with_scans(reading: ReadResult, data: bytes, before: Sequence[Excerpt]) -> ReadResult:
    """The reading with its scanned pages. One on which OCR fails keeps what it had, or waits."""
    excerpts, pending = list(reading.excerpts), []
    for page in reading.scanned_pages:
        found = None
        with suppress(ReadError):
            found = _read_scan(data, page, awaited=False)
        # With no other text, what OCR once read is better than nothing.
        if found is None or not (found or reading.excerpts):
            kept = [excerpt for excerpt in before if excerpt.page == page]
            if found is None and not kept:
                pending.append(page)
            found = kept
        excerpts += found
    lang = reading.lang or (excerpts[0].lang if excerpts else None)
    return reading._replace(excerpts=excerpts, scanned_pages=pending, lang=lang)
