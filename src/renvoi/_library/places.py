"""Paths and URLs, and the documents that they name."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from .._errors import NotFoundError, UsageError
from .._types import Document

Location = str | os.PathLike[str]


def to_path(location: Location) -> Path:
    """The absolute path of a location, which may be a `file:` URL."""
    name = os.fspath(location) if isinstance(location, str | os.PathLike) else ""
    if not name or "\0" in name:
        raise UsageError("bad_argument", name="path", expected="str, Path")
    if name.startswith("file://"):
        name = url2pathname(urlsplit(name).path)
    return Path(os.path.realpath(os.path.expanduser(name)))


def web_url(location: Location) -> str | None:
    """The page that a location names, if it is on the web."""
    is_url = isinstance(location, str) and re.match(r"https?://", location, re.IGNORECASE)
    return str(location).strip().partition("#")[0] if is_url else None


def existing_path(location: Location) -> Path:
    if web_url(location):
        raise UsageError("web_unavailable")
    path = to_path(location)
    if not os.path.exists(path):
        raise NotFoundError("path_not_found", path=location)
    return path


def is_under(url: str, root: str) -> bool:
    return url == root or url.startswith(root.rstrip("/") + "/")


def named(documents: Iterable[Document], name: Location) -> list[Document]:
    """The documents that an id, a URL, a file or a folder stands for."""
    root = to_path(name).as_uri()
    # A file that is a link is stored under the link's own name.
    link = (to_path(Path(name).parent) / Path(name).name).as_uri()
    urls = (name, link, web_url(name))
    return [
        document
        for document in documents
        if name == document.id or document.url in urls or is_under(document.url, root)
    ]
