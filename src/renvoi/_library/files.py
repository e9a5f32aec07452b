"""Files on disk, with the system's refusals turned into errors that name them."""

import math
import os
from pathlib import Path
from stat import S_ISREG

from .._errors import ReadError
from .._read.limits import MAX_FILE_MB, check


def status_of(file: Path) -> os.stat_result:
    try:
        status = file.stat()
    except OSError as error:
        raise ReadError("unreadable_file", cause=error.strerror) from error
    # Opening a pipe or a device could wait for ever.
    if not S_ISREG(status.st_mode):
        raise ReadError("unsupported_format")
    check(math.ceil(status.st_size / 10**6), MAX_FILE_MB, "MB")
    return status


def content_of(file: Path, *, checked: bool = False) -> bytes:
    """`checked` says that `status_of` has just accepted the file."""
    if not checked:
        status_of(file)
    try:
        return file.read_bytes()
    except OSError as error:
        raise ReadError("unreadable_file", cause=error.strerror) from error


def is_deleted(file: Path) -> bool:
    """A file in a folder that cannot be listed just now is not deleted."""
    try:
        file.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
