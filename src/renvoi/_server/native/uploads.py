"""Uploaded files: their names, and their way into the store."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Literal

from renvoi._core.errors import ReadError, StoreError, UsageError
from renvoi._core.types import Failure, LeftOut
from renvoi._library.indexer import Progress
from renvoi._library.reading import digest_of
from renvoi._library.uploads import Uploads, upload_url
from renvoi._read import is_document
from renvoi._read.causes import system_cause
from renvoi._text.language import Bilingual, Lang
from renvoi._text.spelling import one_line

from .errors import LibraryError

IfExists = Literal["refuse", "replace", "keep_both"]
Outcome = Literal["added", "updated", "unchanged", "failed"]

_SUCCESSES: tuple[Outcome, ...] = ("added", "updated", "unchanged")
_MAX_STEM_BYTES_LENGTH = 200
_A_NAME = Bilingual("un nom de fichier", "a file's name")


@dataclass(frozen=True)
class Stored:
    """What became of an upload."""

    outcome: Outcome
    url: str
    failures: list[Failure]
    left_out: list[LeftOut]


def file_name(given: str) -> str:
    """The last name of what a client gave, if it is that of a format that is read."""
    last = re.split(r"[/\\]", one_line(given))[-1]
    # On Windows, where it may be saved again, a colon names a drive or a stream.
    name = PurePosixPath(last.replace(":", "-").strip(". "))
    if not name.stem:
        raise UsageError("bad_argument", name="name", expected=_A_NAME)
    if name.suffix and not is_document(name.name):
        raise ReadError("unsupported_format")
    stem = name.stem.encode()[:_MAX_STEM_BYTES_LENGTH].decode(errors="ignore")
    return (stem + name.suffix).rstrip()


def folder_path(given: str) -> str:
    """The folders that a client named, each followed by a slash. They are on no disk."""
    names = (name.replace(":", "-").strip(". ") for name in re.split(r"[/\\]", one_line(given)))
    return "".join(f"{name}/" for name in names if name)


@contextmanager
def landing() -> Iterator[IO[bytes]]:
    """Where a file waits its turn. It has no name, so not even a kill leaves it behind."""
    try:
        with TemporaryFile() as file:
            yield file
    except OSError as error:
        raise StoreError("store_unavailable", path="TMPDIR", cause=system_cause(error)) from error


def store(
    holdings: Uploads, data: bytes, name: str, if_exists: IfExists, lang: Lang, progress: Progress
) -> Stored:
    """Index a file. If it cannot be read, the version before it stays."""
    if not data:
        raise ReadError("empty_file")
    if if_exists != "replace":
        name = _free_name(holdings, name, digest_of(data), if_exists)
    report = holdings.upload(name, data, lang, progress)
    outcome: Outcome = next((kind for kind in _SUCCESSES if getattr(report, kind)), "failed")
    return Stored(outcome, upload_url(name), report.failed, report.left_out)


def _free_name(holdings: Uploads, name: str, digest: str, if_exists: IfExists) -> str:
    """The name that this content already has among the numbered copies, or else a free one."""
    first, numbers, candidate = PurePosixPath(name), count(2), name
    while (taken_by := holdings.uploaded_digest(candidate)) not in (None, digest):
        candidate = str(first.with_name(f"{first.stem} ({next(numbers)}){first.suffix}"))
    if if_exists == "refuse" and taken_by is None and candidate != name:
        raise LibraryError("name_taken", name=name)
    return candidate
