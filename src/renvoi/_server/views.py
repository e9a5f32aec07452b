"""The engine's results as a client may see them: a document goes by its id, never by its path."""

import re
from dataclasses import replace
from typing import TypeVar

from fastapi import Request

from renvoi._core.errors import NotFoundError
from renvoi._core.events import AnswerEvent, NoticeEvent, SourcesEvent
from renvoi._core.types import Answer, Document, Failure, Notice, Source
from renvoi._engine.workspace import Workspace

_Shown = TypeVar("_Shown")

ATTACHMENTS = "attachment:///"

_WEB_URL = re.compile(r"https?://", re.IGNORECASE)
# A folder's name may hold spaces, as in `Application Support`.
_FOLDERS = re.compile(
    r"""(?<![\w/\\:.\]])(?:file://|[A-Za-z]:|~|\\)?[/\\]
        (?:[^/\\\s]++(?:[ ][^/\\\s:]++){0,3}[/\\]++)++""",
    re.VERBOSE,
)


def for_client(value: _Shown, base: str = "") -> _Shown:
    """A copy of an event, a result or a list of them. `base` starts the links to documents."""
    changes: dict[str, object]
    match value:
        case list():
            return [for_client(item, base) for item in value]  # type: ignore[return-value]
        case Source():
            changes = {"url": _link(value.url, value.document, base, value.version)}
        case Document():
            changes = {"url": _link(value.url, value.id, base)}
        case Notice():
            changes = {"message": without_paths(value.message)}
        case Failure():
            changes = {"path": without_paths(value.path), "message": without_paths(value.message)}
        case Answer():
            changes = {
                "sources": for_client(value.sources, base),
                "notices": for_client(value.notices),
            }
        case SourcesEvent():
            changes = {"sources": for_client(value.sources, base)}
        case NoticeEvent():
            changes = {"notice": for_client(value.notice)}
        case AnswerEvent():
            changes = {"answer": for_client(value.answer, base)}
        case _:
            return value
    return replace(value, **changes)  # type: ignore[type-var]


def base_of(request: Request) -> str:
    """The server's address, as the client wrote it."""
    return str(request.base_url).rstrip("/")


def without_paths(message: str) -> str:
    """The message with each path cut down to its last name."""
    return _FOLDERS.sub("", message)


def documents_by_id(workspace: Workspace, ids: list[str]) -> list[Document]:
    """Call it before giving a client's ids to the engine, which would also take them for paths."""
    known = {document.id: document for document in workspace.documents(ids)}
    for name in ids:
        if name not in known:
            raise NotFoundError("document_not_found", name=name)
    return [known[name] for name in ids]


def _link(url: str, document: str | None, base: str, version: str | None = None) -> str:
    """With a `version`, the link opens the file only while it is the one that was cited."""
    if _WEB_URL.match(url) or url.startswith(ATTACHMENTS):
        return url
    _, mark, fragment = url.partition("#")
    query = f"?version={version}" if version else ""
    return f"{base}/api/documents/{document}/file{query}{mark}{fragment}" if document else ""
