"""Add files, pages and texts. Each document is one transaction, so a kill loses nothing stored."""

import json
import re
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from renvoi._core.arguments import parse_given_text
from renvoi._core.errors import ReadError, RenvoiError
from renvoi._core.types import AddReport
from renvoi._read import is_picture, reader_of
from renvoi._read.limits import allowance
from renvoi._read.outline import Outline, as_title
from renvoi._store import SHARED, Entry, Stamp, State, Store
from renvoi._text.language import Bilingual, Lang
from renvoi._text.spelling import one_line

from . import READER_VERSION
from .backlog import Backlog
from .cards import with_card
from .files import content_of, is_unchanged, stat_of, status_of
from .folders import PicturesWithoutText, documents_under
from .missing import retire, sort_missing
from .places import as_on_disk, is_under, path_of
from .reading import ReadResult, digest_of, read_download, read_file, reading_of
from .report import ReportWriter
from .scans import Scan, ScanReader, check_has_text

# Called with the step (`read` or `ocr`), the units done and their total.
Progress = Callable[[str, int, int], None]
# From a URL to a file name that gives the format, and the content.
Download = Callable[[str], tuple[str, bytes]]

_LOGIN = re.compile(r"//[^/]*@")
_NOT_REPLACED = Bilingual(
    " Il n'a pas remplacé la version précédente.", " It did not replace the previous version."
)
_NOT_CITED = Bilingual(
    " S'il a changé, sa version précédente ne répond plus.",
    " If it has changed, its previous version no longer answers.",
)
# How often the use of a cached document is recorded.
_RESTAMP_AFTER_S = 3600


class _Origin(NamedTuple):
    """A document of this addition, and a way to have its bytes again."""

    name: str
    url: str
    content: Callable[[], bytes]


class _File(NamedTuple):
    """A file to read. `name` is for the report, and an upload has no `stat`.

    `may_ignore` says that it is a picture met in a folder, which need not be a document.
    """

    name: str
    file_name: str
    url: str
    data: bytes
    stat: str | None
    may_ignore: bool = False


class Indexer:
    """One call to add, and its report.

    With the `state` "cached", new documents go to the cache, and the library loses none.
    """

    def __init__(
        self,
        store: Store,
        owner: str,
        lang: Lang,
        progress: Progress | None,
        state: State = "library",
    ) -> None:
        self.report = AddReport()
        self._writer = ReportWriter(self.report, lang)
        self._pictures_without_text = PicturesWithoutText(store)
        self._store = store
        self._documents = store.documents
        self._owner = owner
        self._lang = lang
        self._progress = progress or (lambda step, done, total: None)
        self._state = state

    def add_paths(self, given: list[Path]) -> None:
        """Add files and folders, and retire the documents whose files are gone from them."""
        roots = list(map(as_on_disk, given))
        urls = [root.as_uri() for root in roots]
        stamps: dict[str, Stamp] = {}
        for url in {root.as_uri() for root in given + roots}:
            stamps |= self._documents.stamps(self._owner, url)
        if self._state == "library":
            for url in urls:
                self._documents.begin_addition(self._owner, url)
        files = {
            file: file.as_uri() for root in roots for file in documents_under(root, self._writer)
        }
        named = set(roots)
        with Backlog() as backlog:
            for done, (file, url) in enumerate(files.items(), 1):
                stamp = stamps.pop(url, None)
                self._start_file(file, url, stamp, backlog, in_folder=file not in named)
                backlog.then(self._progress, "read", done, len(files))
        if self._state == "library":
            self._retire_missing(stamps.values(), roots)
            for unfinished in self._documents.unfinished_additions(self._owner):
                if any(is_under(unfinished, url) for url in urls):
                    self._documents.end_addition(self._owner, unfinished)
        self._read_scans(
            [_Origin(str(file), url, partial(content_of, file)) for file, url in files.items()]
        )

    def add_files(self, files: list[Path]) -> None:
        """Add some files of a folder, named as it lists them. Nothing is retired."""
        with Backlog() as backlog:
            for done, file in enumerate(files, 1):
                stamp = self._documents.stamp(self._owner, file.as_uri())
                self._start_file(file, file.as_uri(), stamp, backlog, in_folder=True)
                backlog.then(self._progress, "read", done, len(files))
        self._read_scans(
            [_Origin(str(file), file.as_uri(), partial(content_of, file)) for file in files]
        )

    def add_upload(self, name: str, url: str, data: bytes) -> None:
        """Add a file that is on no disk, and that the store keeps. A bad one replaces nothing."""
        known = self._if_indexed(self._documents.stamp(self._owner, url))
        with Backlog() as backlog:
            self._start_reading(_File(name, name, url, data, None), known, backlog)
        self._progress("read", 1, 1)
        self._read_scans([_Origin(name, url, lambda: data)])

    def add_urls(self, urls: list[str], download: Download) -> None:
        """Add web pages and the files that URLs lead to."""
        with Backlog() as backlog:
            for done, url in enumerate(urls, 1):
                self._start_url(url, download, backlog)
                backlog.then(self._progress, "read", done, len(urls))

    def add_texts(self, documents: Iterable[Mapping[str, object]]) -> None:
        """Add given texts. Those that share a URL are parts of one document."""
        by_key: dict[str, list[tuple[str, str, str]]] = {}
        for title, url, text in map(_fields, documents):
            key = url or f"text:{digest_of(json.dumps([title, text]).encode())}"
            by_key.setdefault(key, []).append((title, url, text))
        for key, parts in by_key.items():
            self._add_text(key, list(dict.fromkeys(parts)))

    def _start_file(
        self, file: Path, url: str, stamp: Stamp | None, backlog: Backlog, *, in_folder: bool
    ) -> None:
        name, known = str(file), self._if_indexed(stamp)
        may_ignore = in_folder and not known and is_picture(name)
        try:
            stat = stat_of(status_of(file))
            if known and is_unchanged(known.entry.stat, stat):
                backlog.then(self._keep, name, known, stat)
                return
            if may_ignore and self._pictures_without_text.has(url, stat):
                backlog.then(self._writer.ignore, name, "no_text_in_picture")
                return
            data = content_of(file, checked=True)
        except ReadError as error:
            backlog.then(self._fail_to_update, name, error, known)
        else:
            self._start_reading(_File(name, file.name, url, data, stat, may_ignore), known, backlog)

    def _if_indexed(self, stamp: Stamp | None) -> Stamp | None:
        """The document, unless it is retired, or has no text and awaits none."""
        if not stamp or stamp.entry.state == "retired":
            return None
        if stamp.passages or self._documents.scanned_pages(self._owner, [stamp.id]):
            return stamp
        return None

    def _start_reading(self, file: _File, known: Stamp | None, backlog: Backlog) -> None:
        name, file_name, url, data, stat, may_ignore = file
        digest = digest_of(data)
        if known and known.entry.digest == digest:
            backlog.then(self._keep, name, known, stat)
            return
        fail = partial(self._fail_to_update, name, known=known)

        def finish(outcome: Future[ReadResult]) -> None:
            try:
                reading = outcome.result()
                # An upload's last version has no other copy, so a blank scan must not replace it.
                if known and known.passages and not stat and not reading.excerpts:
                    check_has_text(data, reading.scanned_pages)
            except ReadError as error:
                if stat and may_ignore and error.code == "no_text_in_picture":
                    self._pictures_without_text.add(url, stat)
                    self._writer.ignore(name, error.code)
                else:
                    fail(error)
                return
            # Those who share a library are given its copies, never a path of the server.
            original = data if not stat or self._owner == SHARED else None
            self._put(name, entry_of(url, url, reading, digest, stat), reading, known, original)

        try:
            reader_of(file_name, data)
        except ReadError as error:
            backlog.then(fail, error)
        else:
            call = partial(read_file, file_name, data, file_name)
            backlog.start(call, allowance(file_name, len(data)), len(data), finish)

    def _start_url(self, url: str, download: Download, backlog: Backlog) -> None:
        known = self._documents.stamp(self._owner, url)
        fail = partial(self._fail_to_update, _LOGIN.sub("//", url), known=known)
        try:
            file_name, data = download(url)
        except RenvoiError as error:
            backlog.then(fail, error)
            return

        def finish(outcome: Future[tuple[ReadResult, str]]) -> None:
            try:
                reading, digest = outcome.result()
            except ReadError as error:
                fail(error)
                return
            if known and _is_up_to_date(known, digest):
                self._keep(url, known, None)
            else:
                self._put(url, entry_of(url, url, reading, digest), reading, known)
            self._read_scans([_Origin(url, url, lambda: data)])

        call = partial(read_download, file_name, data, unquote(url.rstrip("/").rpartition("/")[2]))
        backlog.start(call, allowance(file_name, len(data)), len(data), finish)

    def _add_text(self, key: str, parts: list[tuple[str, str, str]]) -> None:
        from renvoi._read.plain import add_text

        title, url, _ = parts[0]
        name = url or title
        digest = digest_of(json.dumps(parts).encode())
        known = self._documents.stamp(self._owner, key)
        if known and _is_up_to_date(known, digest):
            self._keep(name, known, None)
            return
        outline = Outline()
        try:
            for part_title, _, text in parts:
                if part_title != title:
                    outline.heading(0, part_title)
                add_text(text, outline)
                outline.close()
            if not outline.blocks:
                raise ReadError("empty_file")
        except ReadError as error:
            self._writer.fail(name, error)
            return
        reading = reading_of(outline, title)
        self._put(name, entry_of(key, url, reading, digest), reading, known)

    def _put(
        self,
        name: str,
        entry: Entry,
        reading: ReadResult,
        known: Stamp | None,
        original: bytes | None = None,
    ) -> None:
        entry = replace(entry, state=self._state)
        self._documents.put(self._owner, entry, reading.excerpts, reading.scanned_pages, original)
        if not known or known.entry.state not in ("library", self._state):
            self.report.added.append(name)
        elif known.entry.digest == entry.digest:
            self.report.unchanged.append(name)
        else:
            self.report.updated.append(name)
        self._writer.leave_out(name, reading.left_out)
        for attachment, error in reading.failed_attachments:
            self._writer.fail(f"{name} › {attachment}", error)

    def _keep(self, name: str, known: Stamp, stat: str | None) -> None:
        """Deal with a document whose content is the one that is stored."""
        is_cached = known.entry.state == "cached"
        if is_cached and self._state == "library":
            self._move_to_library(known, stat)
            self.report.added.append(name)
            return
        age = time.time() - (known.entry.read_at or 0)
        if (stat and stat != known.entry.stat) or (is_cached and age > _RESTAMP_AFTER_S):
            self._documents.restamp(self._owner, known.id, stat)
        self.report.unchanged.append(name)

    def _move_to_library(self, cached: Stamp, stat: str | None) -> None:
        """It keeps its id, its vectors and what OCR read."""
        within = [cached.id]
        passages = self._store.passages.first(self._owner, within=within, limit=cached.passages)
        scanned = self._documents.scanned_pages(self._owner, within).get(cached.id, [])
        entry = replace(cached.entry, state="library", stat=stat, read_at=time.time())
        self._documents.put(self._owner, entry, passages, scanned, replacing=cached)

    def _retire_missing(self, unseen: Iterable[Stamp], roots: list[Path]) -> None:
        gone, empty_folders = sort_missing(self._store, unseen, roots)
        for stamp in gone:
            retire(self._store, stamp)
            self.report.removed.append(str(path_of(stamp.entry.url)))
        for folder, documents in empty_folders.items():
            self._writer.fail(str(folder), ReadError("folder_empty", count=documents))

    def _read_scans(self, origins: list[_Origin]) -> None:
        awaited = self._documents.scanned_pages(self._owner)
        if self._state == "cached":
            cached = self._documents.select(self._owner, states=["cached"])
            awaited |= self._documents.scanned_pages(self._owner, [stamp.id for stamp in cached])
        if not awaited:
            return
        scans = []
        for name, url, content in origins:
            stamp = self._documents.stamp(self._owner, url)
            if stamp and stamp.id in awaited:
                scans.append(Scan(name, stamp, awaited[stamp.id], content))
        ScanReader(self._store, self._writer, self._progress).read(scans)

    def _fail_to_update(self, name: str, error: RenvoiError, known: Stamp | None) -> None:
        remark = ""
        if known and known.entry.state != "retired":
            remark = (_NOT_CITED if known.entry.stat else _NOT_REPLACED)(self._lang)
        self._writer.fail(name, error, remark)


def _fields(document: Mapping[str, object]) -> tuple[str, str, str]:
    title, url, text = parse_given_text(document, "documents")
    return as_title(title), one_line(url), text


def _is_up_to_date(known: Stamp, digest: str) -> bool:
    """For a page or a given text, which only a new addition can have read again."""
    entry = known.entry
    return entry.digest == digest and entry.state != "retired" and entry.reader >= READER_VERSION


def entry_of(
    key: str, url: str, reading: ReadResult, digest: str, stat: str | None = None
) -> Entry:
    """The entry of a document that has just been read."""
    fields = key, url, reading.title, reading.lang, reading.date, digest, stat
    return with_card(Entry(*fields, reader=READER_VERSION, read_at=time.time()), reading.excerpts)
