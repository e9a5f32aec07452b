"""Read by OCR the scanned pages that stored documents await."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from renvoi._core.errors import ReadError
from renvoi._core.passage import Excerpt
from renvoi._read import ocr, workers
from renvoi._read.limits import picture_allowance
from renvoi._read.omissions import pages_without_text
from renvoi._read.picture_errors import PictureError
from renvoi._store import Stamp, Store

from .backlog import Backlog
from .cards import update_card
from .missing import retire
from .reading import digest_of, read_scan
from .report import ReportWriter
from .versions import passages_of


class Scan(NamedTuple):
    """A stored document whose `pages` await OCR. `name` is for the report."""

    name: str
    stamp: Stamp
    pages: list[int]
    content: Callable[[], bytes]


class ScanReader:
    """The OCR of one addition. Each page is stored as soon as it is read."""

    def __init__(
        self, store: Store, writer: ReportWriter, progress: Callable[[str, int, int], None]
    ) -> None:
        self._store = store
        self._writer = writer
        self._progress = progress
        self._done = self._total = 0
        self._failed: set[str] = set()
        self._empty_pages: dict[str, list[int]] = defaultdict(list)

    def read(self, scans: Sequence[Scan]) -> None:
        """Read these scans. One that has no text at all is reported, and is not kept."""
        self._total = sum(len(scan.pages) for scan in scans)
        langs = ocr.languages() if scans else []
        with Backlog() as backlog:
            for scan in scans:
                self._start(scan, langs, backlog)

    def _start(self, scan: Scan, langs: list[str], backlog: Backlog) -> None:
        try:
            if not langs:
                raise ReadError("needs_ocr", count=len(scan.pages))
            data = scan.content()
        except ReadError as error:
            backlog.then(self._writer.fail, scan.name, error)
            return
        if digest_of(data) != scan.stamp.entry.digest:
            return
        for page in scan.pages:
            if scan.name in self._failed:
                return
            call = partial(read_scan, data, page, langs, dict(os.environ))
            step = partial(self._store_page, scan, page)
            backlog.start(call, picture_allowance(len(data)), len(data) // len(scan.pages), step)
        backlog.then(self._update_card, scan)
        backlog.then(self._report_empty_pages, scan)

    def _update_card(self, scan: Scan) -> None:
        stamp = self._store.documents.stamp(scan.stamp.owner, scan.stamp.entry.key)
        if stamp and stamp.passages:
            update_card(self._store, stamp)

    def _store_page(self, scan: Scan, page: int, outcome: Future[list[Excerpt]]) -> None:
        if scan.name in self._failed:
            return
        try:
            excerpts = outcome.result()
        except ReadError as error:
            self._failed.add(scan.name)
            self._writer.fail(scan.name, error)
            return
        self._store.documents.put_page(scan.stamp.owner, scan.stamp, page, excerpts)
        if not excerpts:
            self._empty_pages[scan.name].append(page)
        self._done += 1
        self._progress("ocr", self._done, self._total)

    def _report_empty_pages(self, scan: Scan) -> None:
        if scan.name in self._failed or scan.name not in self._empty_pages:
            return
        stamp = self._store.documents.stamp(scan.stamp.owner, scan.stamp.entry.key)
        if not stamp or stamp.entry.digest != scan.stamp.entry.digest:
            return
        if not stamp.passages:
            # Past answers keep what they quote of an earlier version.
            retire(self._store, stamp)
            self._store.documents.forget(stamp.owner, [stamp.id])
            self._writer.fail_after_all(scan.name, PictureError("no_text_in_scan"))
            return
        # A page may have text of its own beside a picture that has none.
        with_text = {passage.page for passage in passages_of(self._store, stamp)}
        if pages := [page for page in self._empty_pages[scan.name] if page not in with_text]:
            self._writer.leave_out(scan.name, [pages_without_text(pages)])


def check_has_text(pdf: bytes, pages: Sequence[int]) -> None:
    """Raise a `ReadError` unless OCR finds text on one of these pages. It stops at the first."""
    if not (langs := ocr.languages()):
        raise ReadError("needs_ocr", count=len(pages))
    for page in pages:
        call = partial(read_scan, pdf, page, langs, dict(os.environ))
        if workers.run(call, picture_allowance(len(pdf))):
            return
    raise PictureError("no_text_in_scan")
