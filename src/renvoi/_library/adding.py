"""Add files, pages and texts. Each document is one transaction, so a kill loses nothing stored."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from .._errors import ReadError, RenvoiError, explain
from .._given import title_url_text
from .._read import is_document, ocr, read
from .._read.outline import Outline, as_title
from .._store import Entry, Stamp, Store
from .._text.language import Lang, Wording
from .._text.spelling import one_line
from .._types import AddReport, Failure
from .excerpts import cut, language_of
from .files import content_of, is_deleted, status_of
from .places import is_under, to_path

# Called with the step (`read` or `ocr`), the units done and their total.
Progress = Callable[[str, int, int], None]
# From a URL to a file name that gives the format, and the content.
Download = Callable[[str], tuple[str, bytes]]

_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
_LOGIN = re.compile(r"//[^/]*@")
_KEPT = Wording(" Sa version précédente reste indexée.", " Its previous version stays indexed.")


class _Origin(NamedTuple):
    name: str
    url: str
    content: Callable[[], bytes]


class Addition:
    """One call to add, and its report."""

    def __init__(self, store: Store, owner: str, lang: Lang, progress: Progress | None) -> None:
        self.report = AddReport()
        self._documents = store.documents
        self._owner = owner
        self._lang = lang
        self._progress = progress or (lambda step, done, total: None)

    def add_paths(self, roots: list[Path]) -> None:
        urls = [root.as_uri() for root in roots]
        for url in urls:
            self._documents.begin_addition(self._owner, url)
        files = list(dict.fromkeys(file for root in roots for file in self._files(root)))
        for done, file in enumerate(files, 1):
            self._add_file(file)
            self._progress("read", done, len(files))
        self._drop_deleted(urls, {file.as_uri() for file in files})
        for unfinished in self._documents.unfinished_additions(self._owner):
            if any(is_under(unfinished, url) for url in urls):
                self._documents.end_addition(self._owner, unfinished)
        self._read_scans(_Origin(str(f), f.as_uri(), partial(content_of, f)) for f in files)

    def add_urls(self, urls: list[str], download: Download) -> None:
        for done, url in enumerate(urls, 1):
            self._add_url(url, download)
            self._progress("read", done, len(urls))

    def add_texts(self, documents: Iterable[Mapping[str, object]]) -> None:
        """Texts that share a URL are parts of one document."""
        by_key: dict[str, list[tuple[str, str, str]]] = {}
        for title, url, text in map(_fields, documents):
            key = url or f"text:{_digest(json.dumps([title, text]).encode())}"
            by_key.setdefault(key, []).append((title, url, text))
        for key, parts in by_key.items():
            self._add_text(key, list(dict.fromkeys(parts)))

    def _files(self, root: Path) -> Iterator[Path]:
        if not root.is_dir():
            yield root
            return
        for folder, folders, names in os.walk(root, onerror=self._fail_to_list):
            folders[:] = sorted(
                name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS
            )
            # Office's lock files start with `~$`.
            for name in sorted(name for name in names if not name.startswith((".", "~$"))):
                if is_document(name):
                    yield Path(folder, name)
                else:
                    self.report.ignored.append(os.path.join(folder, name))

    def _add_file(self, file: Path) -> None:
        url = file.as_uri()
        known = self._documents.stamp(self._owner, url)
        try:
            status = status_of(file)
            stat = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
            if known and known.stat == stat:
                self.report.unchanged.append(str(file))
                return
            data = content_of(file)
            digest = _digest(data)
            if known and known.digest == digest:
                self._documents.restamp(self._owner, known.id, stat)
                self.report.unchanged.append(str(file))
                return
            outline = read(file.name, data)
        except ReadError as error:
            emptied = known and error.code == "empty_file"
            if known and emptied:
                self._documents.delete(self._owner, [known.id])
            self._fail(str(file), error, _KEPT(self._lang) if known and not emptied else "")
            return
        title = as_title(outline.title) or as_title(file.name)
        entry = Entry(url, url, title, language_of(outline.blocks), outline.date, digest, stat)
        self._put(str(file), entry, outline, known)
        for name, failure in outline.failed_attachments:
            self._fail(f"{file} › {name}", failure)

    def _add_url(self, url: str, download: Download) -> None:
        known = self._documents.stamp(self._owner, url)
        try:
            file_name, data = download(url)
            outline = read(file_name, data)
        except RenvoiError as error:
            self._fail(_LOGIN.sub("//", url), error, _KEPT(self._lang) if known else "")
            return
        # A page's bytes change at each visit, with its scripts and its adverts.
        said = json.dumps([outline.title, outline.date, outline.blocks]).encode()
        digest = _digest(data if outline.scanned_pages else said)
        if known and known.digest == digest:
            self.report.unchanged.append(url)
        else:
            title = as_title(outline.title) or as_title(unquote(url.rstrip("/").rpartition("/")[2]))
            entry = Entry(url, url, title, language_of(outline.blocks), outline.date, digest, None)
            self._put(url, entry, outline, known)
        self._read_scans([_Origin(url, url, lambda: data)])

    def _add_text(self, key: str, parts: list[tuple[str, str, str]]) -> None:
        from .._read.plain import add_text

        title, url, _ = parts[0]
        name = url or title
        digest = _digest(json.dumps(parts).encode())
        known = self._documents.stamp(self._owner, key)
        if known and known.digest == digest:
            self.report.unchanged.append(name)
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
            self._fail(name, error)
            return
        entry = Entry(key, url, title, language_of(outline.blocks), None, digest, None)
        self._put(name, entry, outline, known)

    def _put(self, name: str, entry: Entry, outline: Outline, known: Stamp | None) -> None:
        excerpts = cut(outline.blocks, entry.lang, entry.title)
        self._documents.put(self._owner, entry, excerpts, outline.scanned_pages)
        (self.report.updated if known else self.report.added).append(name)

    def _drop_deleted(self, roots: list[str], seen: set[str]) -> None:
        gone = []
        for document in self._documents.all(self._owner):
            if document.url not in seen and any(is_under(document.url, root) for root in roots):
                stamp = self._documents.stamp(self._owner, document.url)
                if stamp and stamp.stat and is_deleted(path := to_path(document.url)):
                    gone.append(document.id)
                    self.report.removed.append(str(path))
        self._documents.delete(self._owner, gone)

    def _read_scans(self, origins: Iterable[_Origin]) -> None:
        awaited = self._documents.scanned_pages(self._owner)
        if not awaited:
            return
        stamps = ((origin, self._documents.stamp(self._owner, origin.url)) for origin in origins)
        scans = [(origin, stamp) for origin, stamp in stamps if stamp and stamp.id in awaited]
        total = sum(len(awaited[stamp.id]) for _, stamp in scans)
        langs = ocr.languages() if scans else []
        done = 0
        for origin, stamp in scans:
            try:
                if not langs:
                    raise ReadError("needs_ocr", count=len(awaited[stamp.id]))
                data = origin.content()
                for page in awaited[stamp.id] if _digest(data) == stamp.digest else []:
                    blocks = ocr.read_page(data, page, langs).blocks
                    excerpts = cut(blocks, language_of(blocks))
                    self._documents.put_page(self._owner, stamp, page, excerpts)
                    done += 1
                    self._progress("ocr", done, total)
            except ReadError as error:
                self._fail(origin.name, error)

    def _fail(self, name: str, error: RenvoiError, remark: str = "") -> None:
        self.report.failed.append(Failure(name, error.code, explain(error, self._lang) + remark))

    def _fail_to_list(self, error: OSError) -> None:
        self._fail(str(error.filename), ReadError("unreadable_file", cause=error.strerror))


def _fields(document: Mapping[str, object]) -> tuple[str, str, str]:
    title, url, text = title_url_text(document, "documents")
    return as_title(title), one_line(url), text


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
