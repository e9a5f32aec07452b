"""Which files of a folder are documents."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from renvoi._core.errors import ReadError
from renvoi._read import LOCK_FILE_PREFIX, is_document
from renvoi._read.causes import system_cause
from renvoi._store import Store

from . import READER_VERSION
from .reading import digest_of
from .report import ReportWriter

_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
# A kind of record.
_PICTURES_WITHOUT_TEXT = "pictures_without_text"
_REMEMBERED_S = 365 * 24 * 3600


def is_skipped_folder(name: str) -> bool:
    """Whether a subfolder of this name is left out: it is hidden, or a program's own."""
    return name.startswith(".") or name in _SKIPPED_FOLDERS


def documents_under(root: Path, writer: ReportWriter) -> Iterator[Path]:
    """The files to read under a folder, or else the file itself. The others are reported."""
    if not root.is_dir():
        yield root
        return

    def fail(error: OSError) -> None:
        writer.fail(str(error.filename), ReadError("unreadable_file", cause=system_cause(error)))

    for folder, folders, names in os.walk(root, onerror=fail):
        folders[:] = sorted(name for name in folders if not is_skipped_folder(name))
        # A link may lead anywhere, so it is named and not followed.
        for link in filter(Path.is_symlink, (Path(folder, name) for name in folders)):
            if not link.resolve().is_relative_to(root):
                writer.ignore(str(link), "linked_folder")
        for name in sorted(name for name in names if not name.startswith(".")):
            if name.startswith(LOCK_FILE_PREFIX):
                writer.ignore(os.path.join(folder, name), "lock_file")
            elif is_document(name):
                yield Path(folder, name)
            else:
                writer.ignore(os.path.join(folder, name), "unsupported_format")


class PicturesWithoutText:
    """The pictures in which no text was found, so that each is only read once.

    The store keeps a digest of a file's place, size and times, and not its name.
    """

    def __init__(self, store: Store) -> None:
        self._records = store.records

    def add(self, url: str, stat: str) -> None:
        """Remember a picture for as long as its file does not change."""
        self._records.put(_PICTURES_WITHOUT_TEXT, _key(url, stat), {}, _REMEMBERED_S)

    def has(self, url: str, stat: str) -> bool:
        """Whether today's readers found no text in this very file."""
        return self._records.get(_PICTURES_WITHOUT_TEXT, _key(url, stat)) is not None


def _key(url: str, stat: str) -> str:
    return digest_of(json.dumps([url, stat, READER_VERSION]).encode())
