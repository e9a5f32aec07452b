"""The copies of uploaded files.

A copy lies in a folder whose name is a digest of the file's. It keeps its own last name, made
harmless, since a document is titled and found by it.
"""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal
from urllib.parse import unquote

from ..._engine import Engine
from ..._errors import ReadError, StoreError, UsageError
from ..._library.adding import Addition, Progress
from ..._library.places import to_path
from ..._read import is_document
from ..._store import Stamp
from ..._text.language import Lang, Wording
from ..._text.spelling import one_line
from ..._types import Document, Failure
from .errors import LibraryError

IfExists = Literal["refuse", "replace", "keep_both"]
Outcome = Literal["added", "updated", "unchanged", "failed"]

_SUCCESSES: tuple[Outcome, ...] = ("added", "updated", "unchanged")
_LONGEST_STEM_BYTES = 200
_A_NAME = Wording("un nom de fichier", "a file's name")


@dataclass(frozen=True)
class Stored:
    outcome: Outcome
    url: str
    failures: list[Failure]


def file_name(given: str) -> str:
    """The last name of what a client gave, if it is that of a format that is read."""
    last = re.split(r"[/\\]", one_line(given))[-1]
    # On Windows, a colon names a drive or a stream.
    name = PurePosixPath(last.replace(":", "-").strip(". "))
    if not name.stem:
        raise UsageError("bad_argument", name="name", expected=_A_NAME)
    if name.suffix and not is_document(name.name):
        raise ReadError("unsupported_format")
    stem = name.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return (stem + name.suffix).rstrip()


class Uploads:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._root = to_path(engine._settings.home / "uploads")

    @contextmanager
    def landing(self) -> Iterator[Path]:
        """Where to write a file while it arrives. What is left there is deleted."""
        try:
            self._root.mkdir(mode=0o700, exist_ok=True)
            with TemporaryDirectory(dir=self._root, prefix=".") as folder:
                yield Path(folder, "new")
        except OSError as error:
            raise StoreError("store_unavailable", path=self._root, cause=error.strerror) from error

    def store(
        self, arrived: Path, name: str, if_exists: IfExists, lang: Lang, progress: Progress
    ) -> Stored:
        """Index a file that has landed. If it cannot be read, the version before it stays."""
        with arrived.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if not arrived.stat().st_size:
            raise ReadError("empty_file")
        place = self._choose(name, digest, if_exists)
        place.parent.mkdir(exist_ok=True)
        previous = place.replace(arrived.with_name("old")) if place.exists() else None
        addition = Addition(self._engine._store, self._engine._owner, lang, progress)
        try:
            addition.add_paths([arrived.replace(place)])
        finally:
            stamp = self._stamp(place)
            if not (stamp and stamp.digest == digest):
                self._discard(place)
            if stamp and stamp.digest != digest and previous:
                place.parent.mkdir(exist_ok=True)
                previous.replace(place)
        report = addition.report
        outcome: Outcome = next((one for one in _SUCCESSES if getattr(report, one)), "failed")
        folder = len(str(place)) - len(place.name)
        failures = [replace(failure, path=failure.path[folder:]) for failure in report.failed]
        return Stored(outcome, place.as_uri(), failures)

    def holds(self, document: Document) -> bool:
        """Whether a document's file is a copy of ours, and not one of the user's own."""
        return document.url == self._place(name_of(document)).as_uri()

    def remove(self, document: Document) -> None:
        if self.holds(document):
            self._discard(self._place(name_of(document)))

    def _choose(self, name: str, digest: str, if_exists: IfExists) -> Path:
        first, place, numbers = PurePosixPath(name), self._place(name), count(2)
        while (known := self._stamp(place)) and known.digest != digest and if_exists != "replace":
            if if_exists == "refuse":
                raise LibraryError("name_taken", name=name)
            place = self._place(f"{first.stem} ({next(numbers)}){first.suffix}")
        return place

    def _place(self, name: str) -> Path:
        return self._root / hashlib.sha256(name.encode()).hexdigest()[:24] / name

    def _stamp(self, place: Path) -> Stamp | None:
        return self._engine._store.documents.stamp(self._engine._owner, place.as_uri())

    def _discard(self, place: Path) -> None:
        shutil.rmtree(place.parent, ignore_errors=True)


def name_of(document: Document) -> str:
    """The last name of a document's file, or nothing if it does not come from one."""
    is_file = document.url.startswith("file:")
    return one_line(unquote(document.url.rpartition("/")[2])) if is_file else ""
